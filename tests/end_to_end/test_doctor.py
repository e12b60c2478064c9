"""paths_align --doctor, and the commands that it prints."""

import json
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest
from harness import BIN, history, kinds, needs_program, run, snapshot

PHOTOS = ["a.jpg", "b.jpg", "2025/c.jpg"]


@pytest.fixture
def disk(home):
    """Where the folders outside the repository are. No search gets from here to another test's."""
    return home / "disk" / "data"


def make(folder, names=PHOTOS):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def under(folder, names=PHOTOS):
    return [f"{folder}/{name}" for name in names]


def findings(repo, *arguments):
    done = repo.run("paths_align", "--doctor", "--json", *arguments, code=None)
    missing = json.loads(done.stdout)["missing"]
    assert done.returncode == (1 if missing else 0), done.stderr
    return [(each["folder"], each["references"], each["suggestion"]) for each in missing]


def output(repo, code=0):
    return repo.run("paths_align", "--doctor", code=code).stdout


def leftovers(repo, *arguments):
    done = repo.run("paths_align", "--doctor", "--json", *arguments, code=None)
    report = json.loads(done.stdout)
    assert done.returncode == (1 if report["leftovers"] else 0), done.stdout
    return [(each["path"], each["kind"], each["remedy"]) for each in report["leftovers"]]


def put(repo, path, content):
    (repo.root / path).parent.mkdir(parents=True, exist_ok=True)
    (repo.root / path).write_text(content)


def follow_advice(*arguments, cwd):
    """Paste each printed command into a shell. The doctor must then be content."""
    lines = run("paths_align", "--doctor", *arguments, cwd=cwd, code=1).stdout.split("\n")
    commands = [line.strip() for line in lines if line.startswith("  paths_")]
    assert commands
    environment = {**os.environ, "PATH": f"{BIN}:{os.environ['PATH']}"}
    for command in commands:
        subprocess.run(["sh", "-c", command], cwd=cwd, env=environment, check=True)
    run("paths_align", "--doctor", *arguments, cwd=cwd)
    return commands


def test_a_renamed_folder_is_found_by_its_files_and_nothing_is_touched(repo, disk, home):
    make(disk / "pictures")
    make(disk / "photos-old", ["a.jpg", "other.jpg"])
    repo.fill(history(repo.root))
    repo.write("plan.json", under(disk / "photos", [*PHOTOS, "deleted.jpg"]))
    before = snapshot(home)
    assert findings(repo) == [(f"{disk}/photos", 4, f"{disk}/pictures")]
    assert "3 of 4 files are there" in output(repo, code=1)
    assert snapshot(home) == before
    assert follow_advice(cwd=repo.root) == [f"paths_migrate {disk}/photos {disk}/pictures --record"]
    assert repo.aliases() == [(f"{disk}/photos", f"{disk}/pictures")]


@pytest.mark.parametrize(
    "name",
    [
        "two words",
        'it\'s "new"',
        "$(touch x) `touch x`; a&b",
        "a*b [1] {c} ~!#",
        "照片 é",
        "tab\tand\x1b[1m\u202e%s",
    ],
)
def test_the_command_survives_a_shell(repo, disk, name):
    make(disk / f"new {name}")
    repo.write("plan.json", under(disk / f"old {name}"))
    follow_advice(cwd=repo.root)
    assert repo.read("plan.json") == under(disk / f"new {name}")
    assert not (repo.root / "x").exists()


def test_the_command_carries_the_options(repo, disk, home):
    make(disk / "pictures")
    paths = under(disk / "photos")
    (repo.root / "my store").mkdir()
    for name in ("-a.json", "-b.json"):
        (repo.root / "my store" / name).write_text(json.dumps({"in": paths, "raw": paths}))
    options = ["--root", "shop", "--workspace", "shop/my store", "--include=-*.json"]
    follow_advice(*options, "--exclude=-b.json", "--skip-key", "raw", cwd=home)
    healed = json.loads((repo.root / "my store/-a.json").read_text())
    assert healed == {"in": under(disk / "pictures"), "raw": paths}
    assert "pictures" not in (repo.root / "my store/-b.json").read_text()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("photos", "archive/photos"),
        ("photos", "../photos"),
        ("gone/2025/photos", "photos"),
        ("gone/photos", "pictures"),
    ],
)
def test_a_folder_that_moved_up_down_or_out_of_a_deleted_one(repo, disk, old, new):
    disk.mkdir(parents=True)
    place = (disk / new).resolve()
    make(place)
    repo.write("plan.json", under(disk / old))
    assert findings(repo) == [(f"{disk}/{old}", 3, str(place))]
    follow_advice(cwd=repo.root)


def test_one_reference_is_enough(repo, disk):
    make(disk / "pictures", ["a.jpg"])
    repo.write("plan.json", {"input": f"{disk}/photos/a.jpg"})
    assert findings(repo) == [(f"{disk}/photos", 1, f"{disk}/pictures")]


def test_positions_and_arguments_are_not_part_of_a_name(repo, disk):
    make(disk / "new", ["a.py", "Rakefile", "run"])
    names = ["a.py:12", "a.py:40:2: error in x/y", "a.py::test", "Rakefile:3", "run --in x/y"]
    repo.write("plan.json", under(disk / "old", names))
    assert "3 of 3 files" in output(repo, code=1)
    follow_advice(cwd=repo.root)


def test_a_name_alone_is_no_evidence(repo, disk):
    make(disk / "archive/photos", ["other.jpg"])
    make(disk / "another project", ["README.md"])
    repo.write("plan.json", [*under(disk / "photos"), f"{disk}/project/README.md"])
    assert findings(repo) == [(f"{disk}/photos", 3, None), (f"{disk}/project", 1, None)]


def test_equal_rivals_are_named_but_not_chosen(repo, disk):
    make(disk / "pictures")
    make(disk / "backup")
    (disk / "shortcut").symlink_to(disk / "pictures")
    repo.write("plan.json", under(disk / "photos"))
    assert findings(repo) == [(f"{disk}/photos", 3, None)]
    assert f"{disk}/backup and {disk}/pictures each hold 3 of 3" in output(repo, code=1)
    (disk / "backup/a.jpg").unlink()
    assert findings(repo) == [(f"{disk}/photos", 3, f"{disk}/pictures")]


def test_a_deleted_dialogue_has_not_become_its_neighbour(repo):
    repo.fill(history(repo.root, dialogues=1))
    dialogues = repo.workspace / "agents/kim/dialogues"
    make(dialogues / "0000", ["answer.md"])
    repo.write("plan.json", [f"{dialogues}/0007/answer.md"])
    assert findings(repo) == [(f"{dialogues}/0007", 1, None)]


def test_findings_are_grouped_by_topmost_folder_most_referenced_first(repo, disk):
    disk.mkdir(parents=True)
    nested = json.dumps({"path": f"{disk}/b/x/1.txt"})
    document = {f"{disk}/b/y/z/2.txt": nested, "link": f"file://{disk}/b/3%20.txt"}
    repo.write("plan.json", [document, f"{disk}/a/1.txt", {"thinking": f"{disk}/c/1.txt"}])
    repo.write("step_1.json", ["/no-such-top/photos/a.jpg", "/no-such-top/photos"])
    expected = [(f"{disk}/b", 3, None), ("/no-such-top", 2, None), (f"{disk}/a", 1, None)]
    assert findings(repo) == expected


def test_what_only_looks_like_a_dead_folder_is_no_finding(repo, disk):
    make(disk, ["tool", "bin/x"])
    texts = [
        *under(disk, ["deleted.txt", "deleted", "*/a.py", "{id}/a.py", "tool x/y.py", "tool/x"]),
        f"{disk}/bin:/usr/bin:/bin",
        f"{disk}/deleted-tool /etc/hosts.txt",
        f"see {disk}/gone/a.txt",
        f"{disk}/gone/a.txt\nand more",
        f"{disk}/{'x' * 300}/a.txt",
        *["/", "/api/user", "/api/v1/files/a.jpg", "/v1/chat/completions", "/users/42/profile"],
        *["/static/js/app.js", "/blog/2025/post.html", "/help me with src/a.py", "/^a/b.c"],
        *["https://example.com/a/b.jpg", "// a/b.c", "/* a/b.c */", "/proc/0/fd/a.txt"],
    ]
    repo.write("plan.json", texts)
    assert findings(repo) == []


def test_paths_of_another_os_are_summed_up(repo):
    paths = [r"D:\Photos\2025\a.jpg", "d:/photos/b.jpg", "file:///D:/Photos/c.jpg", r"E:\x\y.txt"]
    repo.write("plan.json", paths)
    assert "4 paths of another OS (Windows), under D:\\Photos (3), E:\\x (1)" in output(repo)


@needs_program("strace")
def test_network_paths_are_not_contacted_and_folders_are_looked_at_once(repo, disk, home):
    make(disk / "pictures")
    shares = [r"\\far.invalid\s\a.jpg", "//far.invalid/s/a.jpg", "file://far.invalid/s/a.jpg"]
    repo.write("plan.json", [*shares, *under(disk / "photos"), *under(disk / "lost", ["x.png"])])
    trace = ["strace", "-f", "-e", "trace=%file,%network", "-o", home / "trace"]
    done = repo.run("paths_align", "--doctor", wrapper=trace, code=1)
    assert "3 paths on a network" in done.stdout
    calls = (home / "trace").read_text()
    assert "far.invalid" not in calls
    assert calls.count(f'"{disk}/photos"') == calls.count(f'"{disk}/pictures"') == 1


def test_the_search_is_bounded(repo, disk):
    for number in range(1500):
        (disk / f"here{number}").mkdir(parents=True)
    make(disk / "pictures")
    lost = [f"{disk}/lost{number}/x.txt" for number in range(1500)]
    repo.write("plan.json", [*lost, *under(disk / "photos")])
    found = findings(repo)
    assert (len(found), found[0]) == (1501, (f"{disk}/photos", 3, f"{disk}/pictures"))
    assert "reached its limit" in output(repo, code=1)


def test_a_root_that_moved_needs_paths_align(repo):
    repo.fill(history(repo.root))
    old = repo.move("store")
    assert findings(repo) == [(str(old), 4, str(repo.root))]
    assert follow_advice(cwd=repo.root) == ["paths_align --full"]


def test_a_root_of_another_os_or_a_copy_is_not_missing_but_left_over(repo, home):
    repo.fill(history(r"D:\shop"))
    assert "Run: paths_align --full" in output(repo, code=1)
    assert leftovers(repo) == [("workspace/agents/kim/dialogues", "file", "paths_align --full")]
    repo.align()
    output(repo)
    shutil.copytree(repo.root, home / "copy")
    text = run("paths_align", "--doctor", cwd=home / "copy", code=1).stdout
    assert f"under {repo.root} should be under {home}/copy" in text


def test_a_recorded_alias_is_not_recorded_again(repo, disk):
    make(disk / "pictures")
    repo.set_aliases((f"{disk}/photos", f"{disk}/pictures"))
    repo.write("plan.json", under(disk / "photos"))
    assert follow_advice(cwd=repo.root) == ["paths_align --full"]


@pytest.mark.threads
def test_every_kind_of_store_counts(repo, disk):
    make(disk / "pictures")
    first, second, third = under(disk / "photos")
    repo.configure(include=["*.jsonl", "*.db", "*.json"], also=["hooks.json"], links=True)
    repo.fill({f"many/{number}.json": [first] for number in range(500)})
    repo.write("log.jsonl", f'{json.dumps(first)}\n{{"damaged\n'.encode())
    (repo.root / "hooks.json").write_text(json.dumps({"script": second}))
    (repo.workspace / "latest").symlink_to(second)
    with closing(sqlite3.connect(repo.workspace / "app.db")) as database:
        database.executescript("PRAGMA journal_mode = WAL; CREATE TABLE t(p)")
        database.executemany("INSERT INTO t VALUES (?)", [(third,), (json.dumps([third]),)])
        database.commit()
    before = snapshot(repo.root)
    assert findings(repo, "-j4") == [(f"{disk}/photos", 505, f"{disk}/pictures")]
    assert snapshot(repo.root) == before
    follow_advice(cwd=repo.root)


def test_unselected_files_are_named_with_a_line_that_selects_them(repo):
    mention = {"cwd": f"{repo.root}/src"}
    stores = ["agents/kim/agent[1].json", "log.jsonl", *(f"run_{n}.json" for n in range(3))]
    repo.fill({name: json.dumps(mention).encode() for name in stores})
    repo.fill({"SECRET.json": mention, "other.json": {"cwd": f"{repo.root}2"}})
    repo.write("notes.md", f"Look in {repo.root}/src".encode())
    repo.write("image.png", f"\0{repo.root}/src".encode())
    stores = sorted([*stores, "notes.md"])
    (note,) = (line for line in output(repo).splitlines() if "unselected" in line)
    assert ", ".join(stores) + "." in note
    line = note[note.index('"include"') :]
    (repo.root / ".paths_align.json").write_text(f"{{{line}}}")
    assert '"include"' not in output(repo)
    assert [file["path"] for file in repo.migrate("-n", repo.root, "/new")["files"]] == stores


def test_what_cannot_be_read_is_reported(repo):
    repo.write("plan.json", b'{"cut off')
    assert kinds(repo.align("--doctor"), "warnings") == ["invalid_json"]
    repo.write("step_1.json", b"SQLite format 3\0" + b"x" * 500)
    assert kinds(repo.align("--doctor", code=2)) == ["database"]
    shutil.rmtree(repo.workspace)
    assert kinds(repo.align("--doctor", "--root", ".", code=2)) == ["config"]


@pytest.mark.parametrize("is_copy", [False, True])
def test_all_that_names_an_earlier_root_is_a_leftover(repo, is_copy):
    old = repo.root
    repo.fill(history(old))
    repo.align()
    for path in ("node_modules/a/x.js", "node_modules/b/y.js", "workspace/notes.md"):
        put(repo, path, f"'{old}/src'")
    for path in ("SECRET.json", "_playwright/state.json", ".git/objects/ab/cd"):
        put(repo, path, json.dumps(f"{old}/src"))
    put(repo, "src/other.txt", f"{old}2/src")
    put(repo, "src/__pycache__/a.cpython-311.pyc", f"\1\r\r\n\0\0\0\0{old}/src/a.py\0")
    put(repo, "out/tool", f"\x7fELF\2\1\1\0\0\0{old}/lib\0")
    (repo.root / "latest").symlink_to(old / "src")
    assert leftovers(repo) == []

    repo.move("store")
    if is_copy:
        shutil.copytree(repo.root, old, symlinks=True)
    repo.align()
    before = snapshot(repo.root)
    command = f"paths_migrate {old} {repo.root} --all"
    link, modules, binary, notes = leftovers(repo)
    assert (link, modules) == (("latest", "link", command), ("node_modules", "file", command))
    assert notes == ("workspace/notes.md", "file", command)
    assert binary[0] == "out/tool"
    assert "paths_migrate" not in binary[2]
    assert f"Remedy: {command}" in output(repo, code=1)
    assert snapshot(repo.root) == before
    assert leftovers(repo, "--exclude", "node_modules") == [link, binary, notes]


def test_each_leftover_is_told_its_own_earlier_root(repo):
    repo.fill(history(repo.root))
    repo.align()
    expected = []
    for name in ("a", "b"):
        put(repo, f"{name}.txt", f"see file://{repo.root}/src")
        expected.append((f"{name}.txt", "file", repo.move(f"shop_{name}")))
        repo.align()
    assert leftovers(repo) == [
        (path, kind, f"paths_migrate {old} {repo.root} --all") for path, kind, old in expected
    ]


def test_databases_that_cannot_simply_be_rewritten_are_leftovers(repo):
    repo.fill(history(repo.root))
    old = repo.move("store")
    repo.align()
    tables = {
        "blob": ("p", f"{old}/a".encode()),
        "check": ("p CHECK (p LIKE '%shop/a')", f"{old}/a"),
    }
    for name, (column, value) in tables.items():
        with closing(sqlite3.connect(repo.root / f"{name}.db")) as database, database:
            database.execute(f"CREATE TABLE t({column})")
            database.execute("INSERT INTO t VALUES (?)", (value,))
    blob, check = leftovers(repo)
    assert (blob[0], check[0]) == ("blob.db", "check.db")
    assert "--blobs" in blob[2]
    assert "CHECK" in check[2]


@needs_program("git")
def test_a_worktree_shows_the_earlier_root_of_a_project_without_a_workspace(repo):
    shutil.rmtree(repo.workspace)
    repo.configure(profiles=["project"])
    git = ["git", "-c", "user.name=Kim", "-c", "user.email=kim@example.com"]
    for words in ("init", "commit --allow-empty -m first", "worktree add side"):
        subprocess.run([*git, *words.split()], cwd=repo.root, check=True, capture_output=True)
    assert leftovers(repo) == []
    old = repo.move("store")
    command = f"paths_migrate {old} {repo.root} --all"
    assert [(path, remedy) for path, _, remedy in leftovers(repo)] == [
        (".git/worktrees/side/gitdir", command),
        ("side/.git", command),
    ]
