"""Files that something else vouches for, or that record the past, stay as they are."""

import base64
import hashlib
import json
import os
import sqlite3
import zlib
from contextlib import closing

import pytest
from harness import needs_program, run
from projects import changed, contents, copy, git, make_repository, migrate, tool, write


@pytest.fixture
def old(home):
    return home / "shop"


@pytest.fixture
def new(home):
    return home / "corner-store"


def digest(name, text):
    return hashlib.new(name, text.encode()).hexdigest()


def named_by_digest(text):
    md5, sha1, sha256, sha512 = (digest(name, text) for name in ("md5", "sha1", "sha256", "sha512"))
    return [
        f"a/{md5}",
        f"b/{sha1[:2]}/{sha1}.base",
        f"c/{sha256[:2]}/{sha256[2:]}",
        f"d/{sha512[:2]}/{sha512[2:4]}/{sha512[4:]}-exec",
        f"e/{sha256}/data.txt",
        f"f/SHA256E-s9--{sha256.upper()}.txt",
        f"g/sha384-{digest('sha384', text)}.json",
        f"h/{digest('sha1', f'blob {len(text)}' + chr(0) + text)}",
        f"i/report.{sha256[:20]}.txt",
    ]


def assert_kept(old, new, names, kind):
    """Moves the project. Exactly these files stay, are named, and fail no check."""
    write(old, {"notes.txt": f"dir={old}/a\n"})
    before = contents(old)
    preview = migrate(old, new, "--all", "--move", "--dry-run")
    report = migrate(old, new, "--all", "--move")
    assert report["kept"] == [{"path": name, "kind": kind} for name in sorted(names)]
    assert (preview["kept"], report["leftovers"]) == (report["kept"], [])
    after = contents(new)
    assert [name for name in names if after[name] != before[name]] == []
    stale = [name for name, data in after.items() if data and bytes(old) in data]
    assert sorted(stale) == sorted(names)
    assert migrate(old, new, "--all", "--check", "--include", "**")["files"] == []


@pytest.mark.parametrize("size", [1, 300_000])
def test_a_file_named_by_its_digest_is_kept_and_one_named_by_an_id_is_not(old, new, size):
    text = f"dir={old}/a\n" + "text\n" * size
    names = named_by_digest(text)[: 9 if size == 1 else 3]
    write(old, dict.fromkeys([*names, *(f"ids/{name}" for name in named_by_digest("?"))], text))
    assert_kept(old, new, names, "named by its digest")


@pytest.mark.parametrize(
    ("name", "form", "encoding"),
    [
        ("SHA256SUMS", "{sha256}  data/a.txt\n", "utf-8"),
        ("checksums.txt", "{md5} *.\\data\\a.txt\r\n", "utf-16"),
        ("B2SUMS", "{blake2b}  ./data/a.txt", "utf-8-sig"),
        ("CHECKSUM", "SHA1 (data/a.txt) = {sha1}\n", "utf-8"),
        (".cargo-checksum.json", '{{"files":{{"data/a.txt":"{sha256}"}}}}', "utf-8"),
        ("index.json", '[{{"name":"data/a.txt","sha256":"{sha256}"}}]', "utf-8"),
        ("manifest-sha512.txt", "{sha512} data/a.txt\n", "utf-8"),
        ("data/a.txt.sha256", "{sha256}\n", "utf-8"),
        ("disc.SFV", "; data/b.txt is left out\r\ndata\\a.txt  {crc32:08X}\r\n", "utf-8"),
        ("index.html", '<script src="/data/a.txt" integrity="sha384-{sha384_64}">', "utf-8"),
        ("manifest.yml", "- url: data/a.txt\n  sha512: {sha512_64}\n", "utf-8"),
        ("data/.a.txt.crc", "crc\0\0\0\2\0", "utf-8"),
        ("DEBIAN/md5sums", "{md5}  data/a.txt\n", "utf-8"),
        ("META-INF/MANIFEST.MF", "Name: data/a.txt\r\nSHA-256-Digest: {sha256_64}\r\n", "utf-8"),
        ("_CodeSignature/CodeResources", "<key>data/a.txt</key><data>\n{sha1_64}</data>", "utf-8"),
    ],
)
def test_a_file_in_a_checksum_list_is_kept_and_its_twin_is_not(old, new, name, form, encoding):
    text = f"dir={old}/a\n"
    digests = {"crc32": zlib.crc32(text.encode())}
    for kind in ("md5", "sha1", "sha256", "sha384", "sha512", "blake2b"):
        digests[kind] = digest(kind, text)
        digests[f"{kind}_64"] = base64.b64encode(bytes.fromhex(digests[kind])).decode()
    listing = form.format(**digests).encode(encoding)
    write(old, {"data/a.txt": text, "data/b.txt": text, name: listing})
    assert_kept(old, new, ["data/a.txt"], "listed with its checksum")


@pytest.mark.parametrize(
    ("name", "maker", "checker"),
    [
        ("release.txt", ["sha256sum"], ["sha256sum", "-c"]),
        ("files.lst", ["sha1sum", "--tag"], ["sha1sum", "-c"]),
        ("a.cksum", ["cksum"], None),
        pytest.param("all.sfv", ["cksfv"], ["cksfv", "-f"], marks=needs_program("cksfv")),
    ],
)
def test_a_real_tool_still_accepts_its_list(old, new, name, maker, checker):
    write(old, {"a.ini": f"dir={old}/a\n", "b.ini": f"dir={old}/b\n"})
    listing = tool(*maker, "a.ini", cwd=old)
    write(old, {name: listing})
    assert_kept(old, new, ["a.ini"], "listed with its checksum")
    if checker:
        tool(*checker, name, cwd=new)
    else:
        assert tool(*maker, "a.ini", cwd=new) == listing


def test_a_text_that_pairs_ids_with_names_keeps_nothing(old, new):
    write(old, {"a.ini": f"dir={old}/a\n", "ids.txt": f"{digest('md5', '?')}  a.ini\n"})
    write(old, {"manifest.txt": "12 345 a.ini\n"})
    report = migrate(old, new, "--all", "--move")
    assert (changed(report), report["kept"]) == (["a.ini"], [])


@needs_program("jar", "jarsigner", "keytool")
def test_an_unpacked_signed_jar_still_verifies(old, new, home):
    keys = ["-keystore", home / "keys", "-storepass", "secret"]
    write(old, {"app/a.properties": f"dir={old}/a\n"})
    tool("keytool", "-genkeypair", "-alias", "k", "-keyalg", "EC", "-dname", "CN=t", *keys)
    tool("jar", "cf", home / "a.jar", "a.properties", cwd=old / "app")
    tool("jarsigner", *keys, home / "a.jar", "k")
    tool("jar", "xf", home / "a.jar", cwd=old / "app")
    assert_kept(old, new, ["app/a.properties"], "listed with its checksum")
    tool("jar", "cfM", home / "b.jar", "META-INF", "a.properties", cwd=new / "app")
    assert "jar verified" in tool("jarsigner", "-verify", home / "b.jar")


@needs_program("cscope")
def test_cscope_still_reads_a_database_that_is_all_text(old, new):
    write(old, {"a.c": "int f(void) { return 1; }\n"})
    tool("cscope", "-bkc", cwd=old)
    report = migrate(old, new, "--all", "--move")
    assert [one["path"] for one in report["leftovers"]] == ["cscope.out"]
    assert tool("cscope", "-dL1", "f", cwd=new).startswith("a.c f 1")


def test_mail_is_kept(old, new):
    mail = f"Received: by a\r\n\tfor b\r\nFrom: a@example.org\r\nSubject: x\r\n\r\nsee {old}/a\r\n"
    files = {"saved": mail, "inbox": "From a Mon\n" + mail, "a.eml": str(old), "M/cur/1": str(old)}
    write(old, files | {"M/new/.x": "", "M/tmp/.x": "", "job.yaml": f"From: {old}\nTo: b\n"})
    assert_kept(old, new, files, "mail")


def test_what_is_signed_is_kept(old, new):
    script = f"cd {old}\r\n# SIG # Begin signature block\r\n# x\r\n# SIG # End signature block\r\n"
    sops = {"lastmodified": "2026-01-01", "mac": "ENC[AES256_GCM,data:x]", "version": "3.9.0"}
    files = {
        "release": f"-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n{old}\n",
        "a.ps1": script,
        "a.xml": f'<a b="{old}"><Signature xmlns="http://www.w3.org/2000/09/xmldsig#">'
        "<SignatureValue>x</SignatureValue></Signature></a>",
        "notes.json": {"dir": old},
        "build.link": {"signatures": [{"keyid": "a", "sig": "b"}], "signed": {"workdir": str(old)}},
        "sops.yaml": f"dir: {old}\nsops:\n" + "".join(f"  {k}: {v}\n" for k, v in sops.items()),
        "sops.json": {"dir": str(old), "sops": sops},
        "sops.ini": f"dir = {old}\n[sops]\n" + "".join(f"{k:60} = {v}\n" for k, v in sops.items()),
        "sops.env": f"dir={old}\n" + "".join(f"sops_{k}={v}\n" for k, v in sops.items()),
    }
    files["long.yaml"] = "# a comment\n" * 500_000 + files["sops.yaml"]
    said = [files["sops.yaml"], json.dumps(sops)]
    write(old, {"dialogue.json": {"said": said, "version": 1}})
    write(old, {"letter.json": {"signed": True, "file": str(old)}})
    quote = json.dumps([json.dumps(sops), f"That is a file of SOPS, in {old}/secrets"])
    write(old, files | {"notes.json.sig": b"\x88\0", "chat.json": quote})
    assert_kept(old, new, files, "signed")


def test_a_migration_is_kept_since_its_database_has_its_checksum(old, new):
    script = f"COPY t FROM '{old}/a.csv';\n"
    names = [
        "prisma/migrations/20260101_init/migration.sql",
        "migrations/0001_load.up.sql",
        "sql/V1.2__load.sql",
        "resources/db/changelog/load.sql",
    ]
    write(old, dict.fromkeys([*names, "sql/View__all.sql", "migrations/shop/a.sql"], script))
    assert_kept(old, new, names, "database migration")


def test_a_file_with_an_index_of_offsets_is_left_outside_the_workspace(old, new):
    line = json.dumps({"image": f"{old}/a.jpg"}) + "\n"
    files = {"a.fa": f">x {old}/a\nACGT\n", "data/a.jsonl": line}
    healed = ["data/b.jsonl", "workspace/agents/a.jsonl"]
    indexes = ["a.fa.fai", "data/a.jsonl.idx", "workspace/agents/a.jsonl.idx"]
    write(old, files | dict.fromkeys(healed, line) | dict.fromkeys(indexes, "0\n"))
    report = migrate(old, new, "--all", "--move")
    assert changed(report) == healed
    left = [(one["path"], one["kind"]) for one in report["leftovers"]]
    assert left == [(name, "indexed file") for name in files]
    assert {name: (new / name).read_text() for name in files} == files


def test_a_patch_is_kept_and_a_document_that_quotes_one_is_not(old, new):
    patch = f"--- a/f\n+++ b/f\n@@ -1 +1 @@\n-dir={old}/a\n+dir=.\n"
    files = {"fix.patch": "Why\n\n" + patch, "0001": patch}
    write(old, files | {"guide.md": "Apply this:\n\n" + patch})
    assert_kept(old, new, files, "patch")


def test_signed_reasoning_is_kept_outside_the_workspace(old, new):
    turn = [{"text": f"in {old}/a"}, {"thinking": "hm", "signature": "c2ln"}]
    write(old, {"logs/chat.json": turn, "workspace/agents/chat.json": turn})
    assert_kept(old, new, ["logs/chat.json"], "signed reasoning")


def test_include_does_not_unseal_in_a_workspace(repo):
    text = "dir=/srv/old/a\n"
    sealed = [".svn/entries", f"cas/{digest('md5', text)}", "lists/a.txt"]
    repo.fill(dict.fromkeys([*sealed, "a.txt"], text.encode()))
    repo.write("MD5SUMS", f"{digest('md5', text)}  lists/a.txt\n".encode())
    report = repo.migrate("/srv/old", "/srv/new", "--include", "**")
    assert (changed(report), [kept["path"] for kept in report["kept"]]) == (["a.txt"], sealed)
    shown = repo.run("paths_migrate", "/srv/old", "/srv/new", "--include", "**", "--check").stdout
    assert shown.startswith("Kept on purpose") and shown.count("\n") == 1


def test_own_state_is_kept_wherever_it_lies(home, old, new):
    write(old, {"a.txt": str(old)})
    migrate(old, new, "--all", "--move")
    copy(home / ".local/state", home / "backup")
    assert migrate(old, new, "--workspace", home, "--include", "**")["files"] == []
    migrate("--undo", "--all")
    assert (old / "a.txt").read_text() == str(old)


@needs_program("svn", "svnadmin")
def test_subversion_accepts_its_working_copy_and_its_repository(old, new):
    old.mkdir()
    tool("svnadmin", "create", old / "repository")
    tool("svn", "checkout", (old / "repository").as_uri(), old / "work")
    write(old, {"work/a.conf": f"dir={old}/a\n"})
    tool("svn", "add", "a.conf", cwd=old / "work")
    tool("svn", "commit", "--message", f"Built in {old}", cwd=old / "work")
    report = migrate(old, new, "--all", "--move")
    assert {kept["kind"] for kept in report["kept"]} == {"Subversion's store"}
    assert tool("svn", "status", cwd=new / "work").split() == ["M", "a.conf"]
    tool("svn", "commit", "--message", "Move", cwd=new / "work")
    tool("svnadmin", "verify", new / "repository")
    assert tool("svn", "cat", "-r1", "a.conf", cwd=new / "work") == f"dir={old}/a"


@needs_program("hg")
def test_mercurial_accepts_its_store_and_its_large_files(home, old, new):
    write(home, {".hgrc": "[ui]\nusername = Test\n[extensions]\nlargefiles =\n"})
    write(old, {"a.conf": f"dir={old}/a\n", "big.csv": f"file,{old}/a\n"})
    for command in ("init", "add a.conf", "add --large big.csv", "commit --message Open"):
        tool("hg", *command.split(), cwd=old)
    with (old / ".hg/hgrc").open("a") as settings:
        settings.write(f"[paths]\nmirror = {old}/mirror\n")
    assert migrate(old, new, "--all", "--move")["leftovers"] == []
    assert tool("hg", "paths", "mirror", cwd=new) == f"{new}/mirror"
    tool("hg", "verify", "--large", "--lfc", cwd=new)
    tool("hg", "revert", "--all", "--no-backup", cwd=new)
    assert (new / "big.csv").read_text() == f"file,{old}/a\n"


@pytest.mark.parametrize("mode", ["delete", "wal"])
def test_a_hard_linked_database_gets_a_file_of_its_own(old, new, mode):
    def rows(folder):
        with closing(sqlite3.connect(folder / "a.db")) as database:
            return database.execute("select p from t").fetchall()

    old.mkdir()
    with closing(sqlite3.connect(old / "a.db")) as database:
        database.executescript(
            f"pragma journal_mode={mode}; create table t(p); insert into t values('{old}/a')"
        )
        # A copy of the open database, so that its row is still in the log.
        frozen = copy(old, old.with_name("frozen"))
    old.rename(old.with_name("closed"))
    frozen.rename(old)
    (old / "a.db").chmod(0o640)
    tool("cp", "-al", old, new)
    before = contents(old)
    migrate(old, new, "--all")
    assert contents(old) == before
    assert (rows(old), rows(new)) == ([(f"{old}/a",)], [(f"{new}/a",)])
    assert (new / "a.db").stat().st_mode == (old / "a.db").stat().st_mode
    assert set(os.listdir(new)) <= {"a.db", ".paths_align"}
    migrate("--undo", "--all")
    assert rows(new) == [(f"{old}/a",)]


@needs_program("git")
@pytest.mark.parametrize(
    "setup",
    [
        ["init"],
        ["init", "--object-format=sha256"],
        ["-c", "index.version=4"],
        ["-c", "core.splitIndex=true"],
    ],
)
def test_tracked_files_are_named_without_running_git(home, old, new, setup):
    tracked = sorted(f"docs/deep/{'n' * 150}{n}.txt" for n in range(12)) + ["é.txt"]
    write(old, dict.fromkeys([*tracked, "docs/local.txt"], str(old)))
    git(old, *(setup if setup[0] == "init" else ["init"]))
    git(old, *(setup if setup[0] == "-c" else []), "add", *tracked[:-1])
    git(old, *(setup if setup[0] == "-c" else []), "add", "--intent-to-add", tracked[-1])
    git(old, "config", "core.fsmonitor", f"touch {home}/ran")
    shown = run("paths_migrate", old, new, "--all", "--move", "--dry-run").stdout
    assert [name in shown for name in tracked] == [True] * 10 + [False] * 3
    shown = run("paths_migrate", old, new, "--all", "--move", "--dry-run", "--stat").stdout
    assert shown.count("(tracked)") == len(tracked)
    report = migrate(old, new, "--all", "--move")
    assert [file["path"] for file in report["files"] if file["tracked"]] == tracked
    assert not (home / "ran").exists()


@needs_program("git")
def test_a_file_is_tracked_by_the_nearest_work_tree(home):
    top = make_repository(home / "top")
    git(top, "worktree", "add", "--quiet", home / "side")
    old, new = home / "side/shop", home / "side/store"
    write(old, {"a.txt": str(old), "b.txt": str(old)})
    git(old, "add", "a.txt")
    report = json.loads(run("paths_migrate", old, new, "--all", "--move", "--json").stdout)
    assert [file["tracked"] for file in report["files"]] == [True, False]
