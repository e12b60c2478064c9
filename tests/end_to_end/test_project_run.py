"""paths_migrate --all as one run: what it takes, --move, recovery, undo, and nested workspaces."""

import fcntl
import json
import os
import signal
import sqlite3
import stat
import subprocess
import time
from contextlib import closing

import pytest
from harness import Repo, history, kinds, needs_program, needs_root, run, snapshot
from projects import AWKWARD, changed, contents, migrate, write


@pytest.fixture
def old(home):
    old = home / "code/shop"
    return write(old, {"notes.txt": f"see {old}/src\n", "src/a.json": {"输出": f"{old}/out"}})


@pytest.fixture
def new(home):
    return home / "work/2026" / AWKWARD


def as_moved(before, old, new):
    return {
        name: content and content.replace(bytes(old), bytes(new))
        for name, content in before.items()
    }


def test_it_takes_every_text_file_database_and_link_but_no_secret(old, new):
    text = f"{old}/x\n"
    spared = ["SECRET.json", "_playwright/a.txt", ".git/description", "private/a.txt"]
    write(old, dict.fromkeys([*spared, "node_modules/p/index.js", ".hidden/a"], text))
    write(old, {"src/b.json": {"thinking": text}})
    (old / "link").symlink_to(old / "src")
    os.mkfifo(old / "pipe")
    with closing(sqlite3.connect(old / "app.db")) as database, database:
        database.execute("create table t as select ? as path", [text])
    os.renames(old, new)
    report = migrate(old, new, "--all", "--exclude", "private")
    assert changed(report) == [
        *(".hidden/a", "app.db", "link", "node_modules/p/index.js", "notes.txt", "src/a.json")
    ]
    assert (report["root"], report["warnings"]) == (str(new), [])
    assert [(new / name).read_text() for name in spared] == [text] * len(spared)


def test_a_configuration_still_excludes_and_skips(old, new):
    settings = {"workspace": f"{old}/data", "exclude": ["archive"], "skip_keys": ["quote"]}
    write(old, {".paths_align.json": settings, "data/archive/a.txt": str(old)})
    write(old, {"data/a.json": {"quote": old, "cwd": old}})
    migrate(old, new, "--all", "--move")
    assert json.loads((new / "data/a.json").read_text()) == {"quote": str(old), "cwd": str(new)}
    assert (new / "data/archive/a.txt").read_text() == str(old)
    assert json.loads((new / ".paths_align.json").read_text())["workspace"] == f"{new}/data"


def test_a_short_old_path_is_taken_only_before_a_name_that_the_project_has(home):
    new = write(home / "shop", {"src/routes.txt": "/app/src/main.py /app/login\n"})
    migrate("/app", new, "--all")
    assert (new / "src/routes.txt").read_text() == f"{new}/src/main.py /app/login\n"


def test_both_spellings_follow_when_the_folders_are_reached_through_a_link(old, home):
    (home / "shortcut").symlink_to(home / "code")
    write(old, {"typed.txt": f"{home}/shortcut/shop/src"})
    migrate(home / "shortcut/shop", home / "shortcut/store", "--all", "--move")
    assert (home / "code/store/typed.txt").read_text() == f"{home}/shortcut/store/src"
    assert (home / "code/store/notes.txt").read_text() == f"see {home}/code/store/src\n"


def test_leftovers_are_summed_up_and_do_not_fail_the_run(old, new):
    binary = b"\0\1\2" + bytes(old) + b"/src\0"
    names = ["art/raw/a.bin", "art/raw/deep/b.bin", "c.bin", "src/__pycache__/a.pyc"]
    write(old, dict.fromkeys(names, binary))
    os.renames(old, new)
    report = migrate(old, new, "--all", "--dry-run")
    assert [leftover["path"] for leftover in report["leftovers"]] == ["art/raw", "c.bin"]
    shown = run("paths_migrate", old, new, "--all").stdout
    assert shown.count(report["leftovers"][0]["remedy"]) == 1
    assert f"To undo: paths_migrate --undo --all --root '{new}'\n" in shown
    assert shown.endswith(f"2 leftovers still point at {old}; see above.\n")


def test_a_broken_file_that_a_workspace_selects_stops_a_move_but_not_a_repair(old, new):
    write(old, {"workspace/agents/plan.json": f'{{"a": "{old}/x", '})
    before = contents(old)
    report = migrate(old, new, "--all", "--move", code=2)
    assert (kinds(report), report["files"], report["folder_moved"]) == (["invalid_json"], [], False)
    assert contents(old) == before and not new.parent.exists()

    os.renames(old, new)
    assert changed(migrate(old, new, "--all", code=2)) == ["notes.txt", "src/a.json"]


def test_move_makes_ordinary_parents_and_undo_removes_them(old, new, home):
    before = contents(home)
    migrate(old, new, "--all", "--move")
    assert stat.S_IMODE(new.parent.stat().st_mode) == stat.S_IMODE(old.parent.stat().st_mode)
    assert [entry["files"] for entry in migrate("--history", "--all")["history"]] == [2]
    assert migrate("--undo", "--all", "--dry-run")["folder_moved"] and new.exists()
    assert migrate("--undo", "--all")["folder_moved"]
    assert contents(home) == before


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["code/shop", "code", "--all", "--move"], "exists already"),
        (["code/shop", "code/shop/inner", "--all", "--move"], "into itself"),
        (["code/gone", "store", "--all", "--move"], "without --move"),
        (["code/shop", "store", "--all"], "Add --move"),
        (["code/shop", "store", "--move"], "--all"),
        (["code/shop", "store", "--profile", "projekt", "--move"], "The profiles are project"),
        (["code/shop", "store", "--all", "--move", "--record"], "--record"),
        (["code/shop", "store"], "--all"),
    ],
)
def test_a_refusal_says_what_to_do_and_touches_nothing(old, home, arguments, advice):
    before = snapshot(home)
    assert advice in run("paths_migrate", *arguments, code=2).stderr
    assert snapshot(home) == before


def test_move_refuses_to_carry_off_its_own_state(old, new, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(old / "state"))
    assert "by hand" in run("paths_migrate", old, new, "--all", "--move", code=2).stderr
    os.renames(old, new)
    monkeypatch.setenv("XDG_STATE_HOME", str(new / "state"))
    for expected in (
        ["notes.txt", "src/a.json"],
        [],
    ):  # the journal names OLD, and is no file of it
        assert changed(migrate(old, new, "--all")) == expected
    assert changed(migrate("--undo", "--all")) == ["notes.txt", "src/a.json"]


@needs_root
def test_another_disk_is_refused_by_move_and_repaired_without_it(old, home):
    disk = home / "disk"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "none", disk], check=False).returncode:
        pytest.skip("cannot mount here")
    try:
        new, before = disk / "shop", contents(old)
        assert "without --move" in run("paths_migrate", old, new, "--all", "--move", code=2).stderr
        subprocess.run(["mv", old, new], check=True)
        migrate(old, new, "--all")
        assert contents(new) == as_moved(before, old, new)
        migrate("--undo", "--all")
        assert contents(new) == before
    finally:
        subprocess.run(["umount", disk], check=True)


def test_undo_waits_until_the_old_name_is_free(old, new):
    before = contents(old)
    migrate(old, new, "--all", "--move")
    old.mkdir()
    assert "exists again" in run("paths_migrate", "--undo", "--all", code=2).stderr
    assert contents(new) == as_moved(before, old, new)
    old.rmdir()
    migrate("--undo", "--all")
    assert contents(old) == before


def test_prune_forgets_every_run(old, new):
    migrate(old, new, "--all", "--move")
    migrate("--prune", "--all")
    assert migrate("--history", "--all")["history"] == []
    assert run("paths_migrate", "--undo", "--all").stdout == "Nothing to undo.\n"
    assert new.exists()


@needs_program("strace")
@pytest.mark.parametrize("call", ["renameat2", "rename,renameat", "mkdir,mkdirat"])
@pytest.mark.parametrize("victim", ["move", "undo"])
def test_repeating_a_killed_command_succeeds(old, new, home, monkeypatch, call, victim):
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")  # it cannot work under strace
    commands = {"move": (old, new, "--all", "--move", "-j1"), "undo": ("--undo", "--all", "-j1")}
    before = contents(old)
    for count in range(1, 40):
        killer = ("strace", "-fo/dev/null", f"-einject={call}:signal=KILL:when={count}")
        for name, command in commands.items():
            if name == victim:
                code = run("paths_migrate", *command, wrapper=killer, code=None).returncode
            migrate(*command)
            assert contents(new if name == "move" else old) == (
                as_moved(before, old, new) if name == "move" else before
            )
        assert not (home / "work").exists()
        if code != -signal.SIGKILL:
            break
    assert code == 0 and count > 1


def test_a_workspace_under_new_keeps_its_memory_and_aliases_in_step(home):
    repo = Repo(home / "code/shop")
    old = repo.root
    repo.fill(history(old) | {"plan.json": [f"{old}/src"]})
    repo.set_aliases(("/gone/photos", f"{old}/photos"))
    repo.align()
    migrate(home / "code", home / "work", "--all", "--move")
    repo.root = home / "work/shop"
    assert repo.aliases() == [("/gone/photos", f"{repo.root}/photos")]
    report = repo.align()
    assert "drift" not in [rule["source"] for rule in report["rules"]] and report["files"] == []

    migrate("--undo", "--all")
    repo.root = old
    assert repo.aliases() == [("/gone/photos", f"{old}/photos")]
    assert repo.align("--check")["files"] == []


def test_after_an_undo_the_workspace_knows_again_that_it_has_moved(repo):
    repo.write("plan.json", [f"{repo.root}/src"])
    repo.align()
    old = repo.move("store")
    migrate(old, repo.root, "--all")
    migrate("--undo", "--all")
    assert changed(repo.align()) == ["plan.json"]


def test_it_waits_for_a_run_in_a_workspace_under_new(repo):
    repo.write("plan.json", [f"{repo.root}/src"])
    repo.align()
    old = repo.move("store")
    with open(repo.state / "lock", "r+") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        process = repo.start("paths_migrate", old, repo.root, "--all")
        time.sleep(0.3)
        assert process.poll() is None and repo.read("plan.json") == [f"{old}/src"]
    process.communicate()
    assert process.returncode == 0 and repo.read("plan.json") == [f"{repo.root}/src"]
