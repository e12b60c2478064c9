"""Databases, settings outside the workspace, and links."""

import contextlib
import json
import os
import sqlite3
import subprocess

import pytest
from harness import encode, history, kinds, snapshot


def query(path, sql, *values):
    with contextlib.closing(sqlite3.connect(path)) as database, database:
        return database.execute(sql, values).fetchall()


@pytest.fixture
def whole(repo):
    repo.configure(
        include=["dialogue.json", "plan.json", "step_*.json", "familiars.db*"],
        also=[".claude/*.json"],
        links=True,
    )
    repo.fill(history(repo.root))
    hook = repo.root / "src/hook.sh"
    hook.write_text('#!/bin/sh\necho ran with $# "$1"\n')
    hook.chmod(0o755)
    command = {"command": f"{hook} {repo.root}/src"}
    repo.write("plan.json", command)
    (repo.root / ".claude").mkdir()
    (repo.root / ".claude/settings.json").write_bytes(encode({"hooks": [command]}))
    (repo.workspace / "latest").symlink_to(repo.workspace / "agents")
    database = repo.workspace / "familiars.db"
    query(database, "PRAGMA journal_mode=WAL")
    query(database, "CREATE TABLE files(path TEXT UNIQUE, raw BLOB)")
    query(database, "INSERT INTO files VALUES(?, ?)", str(hook), b"\x89PNG")
    return repo


def test_everything_heals_into_a_folder_with_a_space_and_is_undone(whole):
    settings = (whole.root / ".claude/settings.json").read_bytes()
    old = whole.move("my shop")
    database = whole.workspace / "familiars.db"
    inode, untouched = database.stat().st_ino, snapshot(whole.root)
    preview = whole.align("--dry-run")
    assert snapshot(whole.root) == untouched
    report = whole.align()
    assert preview == report | {"dry_run": True}
    assert (report["files"][0]["path"], report["warnings"]) == ("../.claude/settings.json", [])

    assert query(database, "PRAGMA integrity_check") == [("ok",)]
    assert query(database, "SELECT * FROM files") == [(f"{whole.root}/src/hook.sh", b"\x89PNG")]
    assert database.stat().st_ino == inode
    (hook,) = json.loads((whole.root / ".claude/settings.json").read_text())["hooks"]
    assert (
        subprocess.check_output(["sh", "-c", hook["command"]], text=True)
        == f"ran with 1 {whole.root}/src\n"
    )
    assert whole.read("plan.json")["command"] == f"{whole.root}/src/hook.sh {whole.root}/src"
    assert (whole.workspace / "latest").resolve(strict=True) == whole.workspace / "agents"
    assert whole.align("--full")["replacements"] == 0

    whole.migrate("--undo")
    assert query(database, "SELECT path FROM files") == [(f"{old}/src/hook.sh",)]
    assert (whole.root / ".claude/settings.json").read_bytes() == settings
    assert os.readlink(whole.workspace / "latest") == f"{old}/workspace/agents"
    assert history(old).items() <= whole.files().items()


def test_none_of_these_stores_is_touched_by_default(whole):
    (whole.root / ".paths_align.json").unlink()
    whole.move("store")
    assert whole.align()["files_changed"] == 7


def test_a_locked_database_is_left_and_retried(whole):
    whole.move("store")
    database = whole.workspace / "familiars.db"
    with contextlib.closing(sqlite3.connect(database)) as holder:
        holder.execute("BEGIN IMMEDIATE")
        assert kinds(whole.align(code=2)) == ["busy"]
    assert [file["path"] for file in whole.align()["files"]] == ["familiars.db"]


def test_a_database_that_cannot_be_written_holds_back_every_file(whole):
    database = whole.workspace / "familiars.db"
    query(database, "CREATE TABLE log AS SELECT path, zeroblob(3000) FROM files")
    for _ in range(7):
        query(database, "INSERT INTO log SELECT * FROM log")
    old = whole.move("a much longer name")
    assert kinds(whole.align(wrapper=("prlimit", "--fsize=200000"), code=2)) == ["io"]
    assert history(old).items() <= whole.files().items()
    whole.align()
    assert history(whole.root).items() <= whole.files().items()
    database = whole.workspace / "familiars.db"
    assert query(database, "SELECT DISTINCT path FROM log") == [(f"{whole.root}/src/hook.sh",)]


def test_a_clash_loses_no_row_and_stops_only_the_first_boot(whole):
    whole.move("store")
    database = whole.workspace / "familiars.db"
    query(database, "INSERT INTO files VALUES(?, NULL)", f"{whole.root}/src/hook.sh")
    rows = query(database, "SELECT * FROM files")
    assert kinds(whole.align("--dry-run", code=2)) == kinds(whole.align(code=2)) == ["key_conflict"]
    assert kinds(whole.align(), "warnings") == ["key_conflict"]
    assert query(database, "SELECT * FROM files") == rows


def test_undo_keeps_a_value_that_changed_since(whole):
    whole.move("store")
    whole.align()
    query(whole.workspace / "familiars.db", "UPDATE files SET path = 'newer'")
    assert kinds(whole.migrate("--undo", code=2)) == ["changed"]
    assert query(whole.workspace / "familiars.db", "SELECT path FROM files") == [("newer",)]


def test_only_absolute_links_under_old_are_repointed(repo, home):
    repo.configure(links=True)
    new = str(home)
    links = {"/a/old": new, "/a/old/x/": f"{new}/x/", "/a/old/x/../y": f"{new}/x/../y"}
    links |= {stays: stays for stays in ("/a/old,x", "/a/old2", "/a/old/../z", "a/old")}
    for number, target in enumerate(links):
        (repo.workspace / str(number)).symlink_to(target)
    repo.migrate("/a/old", new)
    assert [os.readlink(repo.workspace / str(n)) for n in range(len(links))] == list(links.values())


def test_undo_will_not_leave_the_workspace_for_a_file_that_also_does_not_name(whole):
    whole.move("store")
    whole.align()
    whole.configure()
    assert kinds(whole.migrate("--undo", code=2)) == ["state"]


def test_blobs_are_rewritten_on_request_and_stay_blobs(repo, home):
    database = repo.workspace / "app.db"
    query(database, "CREATE TABLE t(p)")
    query(database, "INSERT INTO t VALUES(?)", b"/a/old/1.mp3")
    move = ("/a/old", home, "--include", "app.db")
    assert repo.migrate(*move)["replacements"] == 0
    assert repo.migrate(*move, "--blobs")["replacements"] == 1
    assert query(database, "SELECT p FROM t") == [(f"{home}/1.mp3".encode(),)]
    repo.migrate("--undo")
    assert query(database, "SELECT p FROM t") == [(b"/a/old/1.mp3",)]


def test_a_hard_linked_backup_of_a_database_stays_as_it_was(repo, home):
    database = repo.workspace / "app.db"
    query(database, "CREATE TABLE t AS SELECT '/a/old' AS p")
    os.link(database, home / "backup.db")
    repo.migrate("/a/old", home, "--include", "app.db")
    assert query(home / "backup.db", "SELECT p FROM t") == [("/a/old",)]
    assert query(database, "SELECT p FROM t") == [(str(home),)]


@pytest.fixture
def large(repo):
    """Enough rows for several threads, and for statements that each update many."""
    repo.configure(include=["large.db"])
    database = repo.workspace / "large.db"
    query(database, "CREATE TABLE files(id INTEGER PRIMARY KEY, path TEXT UNIQUE, note)")
    query(
        database,
        "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 6000) INSERT INTO files "
        "SELECT i, iif(i % 7, '/srv/old/', '/srv/older/') || i, "
        "iif(i > 5000 AND i % 3, '/srv/old', hex(zeroblob(200))) FROM n",
    )
    return database


@pytest.mark.threads
def test_many_rows_change_and_an_undo_spares_one_that_changed_since(repo, large):
    before = query(large, "SELECT * FROM files")
    repo.migrate("/srv/old", "/srv/new", "--jobs", 4)
    assert query(large, "SELECT * FROM files") == [
        (row, path.replace("/old/", "/new/"), note.replace("/old", "/new"))
        for row, path, note in before
    ]
    query(large, "UPDATE files SET path = '/mine' WHERE id = 10")
    repo.migrate("--undo", code=None)
    before[9] = (10, "/mine", before[9][2])
    assert query(large, "SELECT * FROM files") == before


def test_one_clash_among_many_rows_leaves_them_all(repo, large):
    query(large, "INSERT INTO files VALUES(9000, '/srv/new/3000', '')")
    before = query(large, "SELECT * FROM files")
    assert kinds(repo.migrate("/srv/old", "/srv/new", code=2)) == ["key_conflict"]
    assert query(large, "SELECT * FROM files") == before
