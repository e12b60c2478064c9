"""Data files, read back by parsers that are not ours."""

import csv
import io
import json
import random
import subprocess
from xml.etree import ElementTree

import pytest
import tomllib
import yaml
from applications import write
from harness import kinds, needs_program, run
from kinds import OLD, awkward_names, migrate, rewrite

NAMES = awkward_names(seed=1, count=6)


def moved(data, old, new):
    """The data with the folder `old` renamed, in keys too. Only `-api` marks a look-alike."""
    if isinstance(data, str):
        return data if "-api" in data else data.replace(old, new)
    if isinstance(data, dict):
        return {moved(key, old, new): moved(value, old, new) for key, value in data.items()}
    return [moved(each, old, new) for each in data] if isinstance(data, list) else data


def check_moves(folder, name, texts, read):
    """Moves through every awkward name in turn, so that each result is also read as an old path."""
    files = {folder / f"{number}{name}": text for number, text in enumerate(texts)}
    for file, text in files.items():
        file.write_bytes(text.encode())
    wanted = {file: read(text) for file, text in files.items()}
    old = OLD
    for number, new in enumerate(f"/srv/{each}" for each in NAMES):
        migrate(folder, old, new)
        wanted = {file: moved(data, old, new) for file, data in wanted.items()}
        for file, data in wanted.items():
            assert read(file.read_bytes().decode()) == data, (number, file.read_text())
        old = new


def random_data(rng, depth=0):
    if depth < 3 and rng.random() < 0.7:
        if depth > 0 and rng.random() < 0.4:
            return [random_data(rng, depth + 1) for _ in range(rng.randint(1, 3))]
        keys = rng.sample(["a", "é b", OLD, f"{OLD}/k", "0", f"{OLD}-api"], 3)
        return {key: random_data(rng, depth + 1) for key in keys}
    prose = f"新 words, {'and more ' * rng.randint(0, 9)}in {OLD}/a\n\nthen\t{OLD}/b\n"
    return rng.choice([OLD, f"{OLD}/x y", prose, prose.strip(), f"{OLD}-api", 1.5, True, "it's"])


TOML = f"""# 注释 it's "odd
root = "{OLD}"  # after
'{OLD}/k'.a = ['{OLD}/1', ["{OLD}/2"], {{ "{OLD}" = '{OLD}/3', n = 1 }},]
"{OLD}/k" . b = 1979-05-27 07:32:00Z
escaped = "\\u002Fhome/kim/\\U00000073hop/é"
basic = \"""
"quoted" /home/kim/\\
   shop/a
{OLD}/b""\"""
literal = '''
{OLD}/c
'' {OLD}/d'''
[projects."{OLD}"]
other = "{OLD}-api"
[projects.'{OLD}'.sub]
[[runs."{OLD}"]]
dir = '{OLD}/1'
[[runs."{OLD}"]]
dir = '{OLD}/2'
"""

YAML = f"""# 注释
anchored: &a !!str {OLD}/a
again: *a
flow: [{OLD}/b, {{{OLD}: {OLD}/c}}]
{OLD}/key: 'it''s in {OLD}/d'
folded: >-  # note
  see
  {OLD}/e

    and {OLD}/f
literal: |
  {OLD}/g
plain: two lines
  {OLD}/h
split: "/home/kim/\\
  shop/i
  \\x2Fhome/kim/shop/j"
---
- ? {OLD}/k
  : {OLD}-api
"""

XML = f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE list [<!ENTITY root "{OLD}/entity">]>
<list a="{OLD}" b = '{OLD}/b' c="x > y">注释 {OLD}/text<!-- it's --><empty d="{OLD}/d"/>{OLD}/tail
  <e>&#47;home&#x2F;kim/shop/e &lt; {OLD}/f</e><e><![CDATA[<{OLD}/g>
  & more]]></e><e>&root;</e><e>{OLD}-api</e>
</list>
"""


def read_xml(text):
    elements = ElementTree.fromstring(text.encode()).iter()
    return [[each.tag, each.attrib, each.text, each.tail] for each in elements]


def test_toml_reads_the_same_but_for_the_paths(repo):
    check_moves(repo.workspace, ".toml", [TOML, TOML.replace("\n", "\r\n")], tomllib.loads)


def test_yaml_reads_the_same_but_for_the_paths(repo):
    rng = random.Random(2)
    texts = [YAML, YAML.replace("\n", "\r\n")]
    for style in [None, None, "'", '"', "|", ">"] * 4:
        options = {"width": rng.choice([20, 80]), "allow_unicode": rng.random() < 0.5}
        data = {"data": random_data(rng)}
        flow = rng.choice([True, False, None])
        texts.append(yaml.dump(data, default_style=style, default_flow_style=flow, **options))
    check_moves(repo.workspace, ".yaml", texts, lambda text: list(yaml.safe_load_all(text)))


def test_xml_reads_the_same_but_for_the_paths(repo):
    texts = [XML, XML.replace("\n", "\r\n"), XML.replace("UTF-8", "us-ascii").replace("注释", "")]
    check_moves(repo.workspace, ".xml", texts, read_xml)


@pytest.mark.parametrize("delimiter", ",;\t")
def test_csv_reads_the_same_but_for_the_paths(repo, delimiter):
    rows = [["id", "path", "note"], ["1", OLD, f'"a"\n{OLD}/b'], ["2", f"{OLD}/c d", f"{OLD}-api"]]
    texts = []
    for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_ALL):
        csv.writer(out := io.StringIO(), delimiter=delimiter, quoting=quoting).writerows(rows)
        texts.append(out.getvalue())
    check_moves(
        repo.workspace,
        ".csv",
        texts,
        lambda t: list(csv.reader(io.StringIO(t), delimiter=delimiter)),
    )


@needs_program("git")
def test_git_reads_its_configuration_the_same_but_for_the_paths(repo):
    def read(text):
        command = ["git", "config", "--file", "-", "--list", "--null"]
        done = subprocess.run(command, input=text.encode(), capture_output=True, check=True)
        return done.stdout.decode().split("\0")

    text = f'[core]\n\tworktree = {OLD} ; note\n\tx="{OLD}/a b"\n'
    text += f'[includeIf "gitdir:{OLD}/"] path = {OLD}/i\n'
    check_moves(repo.workspace, ".gitconfig", [text], read)


@needs_program("git")
def test_git_still_runs_its_credential_helper(home):
    old, new = home / "shop", home / "my store"
    write(old / "helper", "#!/bin/sh\necho username=kim; echo password=made-up\n").chmod(0o755)
    write(home / ".gitconfig", f"[credential]\n\thelper = {old}/helper\n")
    run("paths_migrate", old, new, "--all", "--move")
    asked = "protocol=https\nhost=example.test\n"  # only the helper is asked
    ask = ["git", "-c", "core.askPass=false", "credential", "fill"]
    answer = subprocess.check_output(ask, input=asked, text=True, start_new_session=True)
    assert "username=kim" in answer


@pytest.mark.parametrize(
    ("name", "beside"),
    [
        (".mcp.json", {"args": []}),
        (".mcp.json", {"type": "stdio"}),
        ("tasks.json", {"type": "process"}),
    ],
)
def test_a_program_that_no_shell_starts_gets_no_quotes(home, name, beside):
    old, new = home / "shop", home / "my store"
    write(old / name, {"one": {"command": f"{old}/serve", **beside}})
    run("paths_migrate", old, new, "--all", "--move")
    assert json.loads((new / name).read_text()) == {"one": {"command": f"{new}/serve", **beside}}


def test_values_that_are_split_are_left_and_listed_by_line(home):
    old, new = home / "shop", home / "my store"
    files = {
        "a.yaml": f"hooks:\n- entry: {old}/check\n",
        "a.toml": f'runner = "{old}/run"\n',
        "setup.cfg": f"addopts = --rootdir={old}\n",
        "pip.conf": f"find-links = {old}/wheels\n",
        "a.json": f'{{"command": "{old}/run"}}',
    }
    for name, text in files.items():
        write(old / name, text)
    said = run("paths_migrate", old, new, "--all", "--move").stdout
    assert {name: (new / name).read_text() for name in files} == files
    assert "a.yaml (unsafe_command, line 2)" in said


PUT_INTO_A_COMMAND = {
    "a.py": 'D = "OLD/dist"\nos.system(f"rm -rf {D}")\n',
    "b.py": 'D = Path("OLD/dist")\nos.system("rm -rf " + str(D))\n',
    "c.py": 'D = "OLD/dist"\nos.system("rm -rf %s" % D)\n',
    "d.py": 'subprocess.check_call("OLD/clean", shell=True)\n',
    "a.js": 'const dist = "OLD/dist";\nexecSync(`rm -rf ${dist}`);\n',
    "a.rb": 'dist = "OLD/dist"\nsystem "rm -rf #{dist}"\n',
    "a.R": 'dist <- "OLD/dist"\nsystem(paste("rm -rf", dist))\n',
    "Taskfile.yml": "vars:\n  D: OLD/dist\ntasks:\n  a:\n    cmds:\n    - rm -rf {{.D}}\n",
    "play.yml": "- vars:\n    dist: OLD/dist\n  tasks:\n  - shell: rm -rf {{ dist }}\n",
    "tox.ini": "[a]\ndist = OLD/dist\n[testenv]\ncommands = tool --out {[a]dist}\n",
    "Snakefile": 'D = "OLD/dist"\nrule a:\n    shell: "rm -rf {D}"\n',
}
KEPT_IN_ONE_PIECE = {
    "e.py": 'D = "OLD/dist"\nsubprocess.run(["rm", "-rf", D])\n',
    "f.py": 'D = "OLD/dist"\nos.system(f"rm -rf \'{D}\'")\n',
    "g.py": 'D = "OLD/dist"\nprint(f"Written to {D}")\n',
    "b.js": 'const dist = "OLD/dist";\nfs.readFileSync(`${dist}/a`);\n',
    "b.yml": 'dist: OLD/dist\nshell: rm -rf "{{ dist }}"\n',
}


@pytest.mark.parametrize("name", ["store", "my store"])
def test_a_variable_that_goes_into_a_command_gets_no_space(home, name):
    old, new = home / "shop", home / name
    files = PUT_INTO_A_COMMAND | KEPT_IN_ONE_PIECE
    for file, text in files.items():
        write(old / file, text.replace("OLD", str(old)))
    said = run("paths_migrate", old, new, "--all", "--move", "--json").stdout
    left = PUT_INTO_A_COMMAND if " " in name else {}
    assert {file: (new / file).read_text() for file in files} == {
        file: text.replace("OLD", str(old if file in left else new)) for file, text in files.items()
    }
    assert {each["path"] for each in json.loads(said)["leftovers"]} == set(left)


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("a.toml", f'a = 1\nb = "{OLD}', "invalid_toml"),
        ("a.toml", f'a = "{OLD}"\na = 2', "invalid_toml"),
        ("a.yaml", f"a: 1\nb: [{OLD}}}", "invalid_yaml"),
        ("a.xml", f"<a>\n<b>{OLD}</a>", "invalid_xml"),
        ("a.yaml", f"{OLD}: 1\n/srv/store: 2".replace(OLD, "\n" + OLD), "key_conflict"),
    ],
)
def test_a_broken_file_is_named_with_its_line_and_stays(repo, name, text, kind):
    after, report = rewrite(repo.workspace, name, text, code=2)
    assert (after.decode(), kinds(report)) == (text, [kind])
    assert report["problems"][0]["message"].startswith("line 2")
    assert kinds(migrate(repo.workspace, "/home/kim/shop2", "/srv/store")) == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "café\r\n{}/a\r\n"),
        ("a.md", '["café"]({}/a)'),
        ("a.csv", "café;{}\r\n"),
        ("a.xml", "<a b='café'>{}</a>"),
        ("a.ps1", "cd {} # café"),
    ],
)
def test_a_file_keeps_its_encoding(repo, name, text, encoding):
    after, _ = rewrite(repo.workspace, name, text.format(OLD).encode(encoding))
    assert after == text.format("/srv/store").encode(encoding)


@pytest.mark.parametrize(
    ("before", "old", "new"),
    [
        (f"café {OLD}".encode("latin-1"), OLD, "/srv/新"),
        ("in C:\\项目\\a".encode("gbk"), "C:\\项目", "D:\\new"),
        (f"in {OLD}".encode("utf-16-le"), OLD, "/srv/store"),
        (f"in {OLD}".encode("utf-32"), OLD, "/srv/store"),
    ],
)
def test_an_encoding_that_cannot_hold_the_path_is_named(repo, before, old, new):
    after, report = rewrite(repo.workspace, "a.txt", before, old, new, code=2)
    assert (after, kinds(report)) == (before, ["encoding"])


def test_a_log_of_json_records_is_json_under_any_name(repo):
    text = (json.dumps({"p": OLD}) + "\n") * 2
    after, _ = rewrite(repo.workspace, "app.log", text, new="D:\\new")
    assert [json.loads(line) for line in after.splitlines()] == [{"p": "D:\\new"}] * 2


@needs_program("zstd")
def test_compressed_lines_are_the_same_stream_compressed_again(repo):
    def zstd(data, *flags):
        return subprocess.run(["zstd", *flags], input=data, capture_output=True, check=True).stdout

    rng = random.Random(3)
    lines = "".join(
        json.dumps({"cwd": OLD, "n": rng.randbytes(99).hex()}) + "\n" for _ in range(2000)
    )
    before = zstd(lines.encode()) + zstd(b'{"last": 1}')
    after, report = rewrite(repo.workspace, "a.jsonl.zst", before)
    assert zstd(after, "-d").decode() == lines.replace(OLD, "/srv/store") + '{"last": 1}'
    assert report["replacements"] == 2000
    run("paths_migrate", "--undo", "--workspace", repo.workspace)
    assert (repo.workspace / "a.jsonl.zst").read_bytes() == before

    after, report = rewrite(repo.workspace, "a.jsonl.zst", before[:-99], code=2)
    assert (after, kinds(report)) == (before[:-99], ["invalid_zstd"])
