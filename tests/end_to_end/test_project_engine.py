"""Several projects of one user, with runs that are killed, held up, repeated and undone."""

import json
import os
import sys
from pathlib import Path

import pytest
from applications import contents, read, write
from harness import needs_program, needs_root
from owner import Owner
from projects import git
from test_faults import mounted

needs_strace = needs_program("strace")


@pytest.fixture
def user(home):
    return Owner(home)


@pytest.fixture
def shop(user):
    return user.open("shop")


@pytest.fixture
def store(home):
    return home / "store"


@pytest.mark.threads
def test_many_projects_move_and_come_back_on_several_threads(user, home):
    names = [f"p{number}" for number in range(20)]
    for name in names:
        user.work(user.open(f"code/{name}"), "second")
    write(user.home / ".claude.json", {"projects": {f"{home}/code/{name}": {} for name in names}})
    before = contents(user.home), contents(home / "code")
    user.rename(home / "code", home / "work", "-j4")
    for name in names:
        user.assert_at(home / "work" / name, "second")
    user.migrate("--undo", "--all", "-j4")
    assert (contents(user.home), contents(home / "code")) == before


def test_memory_does_not_grow_by_a_buffer_for_each_project(user, home):
    def peak_kilobytes(count):
        for number in range(count):
            user.open(f"code/p{number}")
        measure = (
            "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
            "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
        )
        arguments = home / "code", home / "work", "--all", "--move", "-nq", "-j2"
        return int(user.run(*arguments, wrapper=(sys.executable, "-c", measure)).stdout)

    user.environment["ASAN_OPTIONS"] = "quarantine_size_mb=0"  # it would keep what was freed
    few = peak_kilobytes(10)
    assert peak_kilobytes(210) - few < 200 * 100


def test_a_link_stands_only_for_what_a_pattern_expects_there(user, shop, store, home):
    profiles = user.project("home/.config/Code/User/profiles")
    diary = write(home / "diary.txt", f"{shop}/a")
    settings = write(home / "elsewhere/settings.json", [f"{shop}/a"])
    (profiles / "notes").symlink_to(diary)
    (profiles / "work").symlink_to(settings.parent)
    user.migrate(shop, store, "--profile", "vscode", "--move")
    assert diary.read_text() == f"{shop}/a"
    assert read(settings) == [f"{store}/a"]


def test_a_copy_of_shared_memory_is_reported_as_in_the_preview(user, store):
    user.open("shop/api")
    twin = user.open("shop-api")
    write(user.sessions(twin) / "memory/MEMORY.md", f"See {twin}/a")
    preview = user.rename(twin, store, "--dry-run")
    report = user.rename(twin, store)
    assert (report["files"], report["notes"]) == (preview["files"], preview["notes"])
    assert "paths_align-copy" not in str(report)
    assert (user.sessions(store) / "memory/MEMORY.md").read_text() == f"See {store}/a"


@needs_strace
def test_the_lock_of_a_killed_run_is_gone_once_the_run_is_finished(user, shop, store):
    write(user.home / ".claude.json", {"projects": {str(shop): {}}})
    assert user.kill_rename(shop, store, "renameat2", 3)
    assert (user.home / ".claude.json.lock").is_dir()
    user.rename(shop, store)
    user.assert_at(store)
    assert list(user.home.glob(".claude.json.*")) == []


def test_a_busy_file_is_retried_at_the_next_start(user, shop, store):
    write(shop / ".paths_align.json", {"profiles": ["project"]})
    user.start(shop)
    shop.rename(store)
    with (store / "first.txt").open("a"):
        user.start(store, code=None)
    assert (store / "first.txt").read_text() == f"{shop}/a\n"
    user.start(store)
    assert (store / "first.txt").read_text() == f"{store}/a\n"


def test_the_preview_counts_what_an_alias_replaces(user, shop, store, home):
    folder = "workspace/agents/a/d1"
    write(shop / ".paths_align.json", {"profiles": ["project"]})
    write(shop / folder / "dialogue.json", {"path": shop / folder})
    user.start(shop)
    shop.rename(store)
    write(store / folder / "plan.json", [shop / "a", home / "pictures/a"])
    alias = {"old": home / "pictures", "new": user.project("photos")}
    write(store / "workspace/path_aliases.json", {"version": 1, "aliases": [alias]})
    preview = json.loads(user.start(store, "--json", "--dry-run").stdout)
    report = json.loads(user.start(store, "--json").stdout)
    assert preview["replacements"] == report["replacements"]
    assert read(store / folder / "plan.json") == [f"{store}/a", f"{home}/photos/a"]


@needs_strace
def test_the_start_of_another_project_does_not_rename_a_folder(user, shop, store):
    blog = user.open("blog")
    user.start(blog, "--all")
    user.kill_before_any_change(shop, store)
    user.work(shop, "later")
    user.start(blog, "--all")
    assert not store.exists()
    user.rename(shop, store)
    user.assert_at(store, "later")


@needs_strace
@pytest.mark.parametrize("prunes", [False, True])
def test_a_move_by_hand_after_a_kill_blocks_nothing(user, shop, store, home, prunes):
    user.work(shop, "second")
    assert user.kill_rename(shop, store, "renameat2", 2)
    shop.rename(store)
    user.rename(user.open("blog"), home / "journal")
    user.assert_at(home / "journal")
    if prunes:
        user.migrate("--prune", "--all")
    user.migrate(shop, store, "--all")
    user.assert_at(store, "second")


@needs_strace
def test_recovery_moves_nothing_under_a_running_agent(user, shop, store):
    user.kill_before_any_change(shop, store)
    started = Path("/proc/self/stat").read_text().rpartition(")")[2].split()[19]
    agent = {"pid": os.getpid(), "cwd": shop, "procStart": started}
    write(user.home / f".claude/sessions/{os.getpid()}.json", agent)
    user.rename(shop, store, code=2)
    assert not store.exists()
    assert read(user.sessions(shop) / "first.jsonl")[0]["cwd"] == str(shop)


@needs_strace
def test_a_run_and_its_recovery_are_one_step_of_undo(user, shop, store):
    user.kill_before_any_change(shop, store)
    user.work(shop, "later")
    commands = user.rename(shop, store)["undo_commands"]
    user.assert_at(store, "later")
    assert len(commands) == 1
    user.run_printed(commands)
    user.assert_at(shop, "later")
    assert user.migrate("--history", "--all")["history"] == []


@needs_root
@needs_strace
@pytest.mark.parametrize("call", ["rename", "renameat2"])
@pytest.mark.parametrize("count", [1, 2, 3])
def test_git_takes_nothing_that_a_killed_run_staged(user, home, call, count):
    """The project is on another disk than the state folder, so its copies are staged there."""
    with mounted(home / "disk", "-t", "tmpfs", "none") as disk:
        shop, store = user.open("disk/shop"), disk / "store"
        git(shop, "init", "--quiet")
        write(shop / ".gitignore", ".env\n")
        write(shop / ".env", f"KEY=made-up-key\nDIR={shop}\n")
        user.kill_rename(shop, store, call, count)
        if shop.exists():
            shop.rename(store)
        for command in ([shop, store], ["--prune"]):
            user.migrate(*command, "--all")
            git(store, "add", "-A")
            git(store, "grep", "--cached", "-l", "made-up-key", code=1)
        assert [path.name for path in disk.rglob("*") if "-staging" in path.name] == []


def test_moves_of_other_projects_retire_no_undo(user, shop, store, home):
    user.rename(shop, store)
    for name in "abc":
        user.rename(user.open(name), home / f"{name}-new")
    assert len(user.migrate("--history", "--all", "--root", store)["history"]) == 1
    user.migrate("--undo", "--all", "--root", store)
    user.assert_at(shop)
    user.assert_at(home / "c-new")


def test_the_printed_undo_takes_back_its_own_project(user, shop, store, home):
    commands = user.rename(shop, store)["undo_commands"]
    user.rename(user.open("blog"), home / "journal")
    user.run_printed(commands)
    user.assert_at(shop)
    user.assert_at(home / "journal")


def test_undo_renames_no_stranger(user, shop, store, home):
    user.rename(shop, store)
    store.rename(home / "archive")
    user.work(user.project("store"), "other")
    before = contents(store), contents(user.sessions(store))
    assert user.undo(code=2)["problems"]
    assert (contents(store), contents(user.sessions(store))) == before
    assert not shop.exists()
