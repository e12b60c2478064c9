"""What release 1.0.0 left of a move from shop to store, finished or killed. Never regenerate it.

Each archive holds the project, the home folder and the user's state folder. A journal names its
folders in full, so the archives work only in the place where they were made.
"""

import fcntl
import json
import os
import shutil
import tarfile
from pathlib import Path

import pytest
from applications import read, slug
from harness import PROJECT, run

TOP = Path("/tmp/paths_align-sample")
SHOP, STORE, HOME = TOP / "shop", TOP / "store", TOP / "home"
KILLED_BEFORE_THE_RENAME = [
    "move-killed-before-its-journal",
    "move-killed-before-any-file",
    "move-killed-among-files",
    "move-killed-among-applications",
    "move-killed-before-the-folder",
]

pytestmark = pytest.mark.skipif(TOP.resolve() != TOP, reason="/tmp is a link here")


@pytest.fixture(autouse=True)
def unpacked(sample):
    parent = os.open(TOP.parent, os.O_RDONLY)
    fcntl.flock(parent, fcntl.LOCK_EX)  # other runs of these tests need the same folder
    shutil.rmtree(TOP, ignore_errors=True)
    TOP.mkdir(mode=0o700)
    with tarfile.open(PROJECT / f"testdata/formats/2-profiles/{sample}.tar.gz") as archive:
        archive.extractall(TOP)
    # Whatever this machine's clock says, that was long ago.
    for path in HOME.glob(".claude.json.lock*"):
        os.utime(path, (1e9, 1e9))
    yield
    shutil.rmtree(TOP)
    os.close(parent)


def command(program, *arguments):
    environment = {"HOME": str(HOME), "XDG_STATE_HOME": str(TOP / "state")}
    return json.loads(run(program, "--json", *arguments, cwd=TOP, env=environment).stdout)


def assert_workspace_names(place, folder):
    assert read(folder / "workspace/plan.json") == [f"{place}/a"]
    dialogue = read(folder / "workspace/agents/d/dialogue.json")
    assert dialogue == {"path": f"{place}/workspace/agents/d"}


def assert_all_names(place, folder):
    assert [path for path in (SHOP, STORE) if path.exists()] == [folder]
    assert_workspace_names(place, folder)
    for name in "ab":
        assert (folder / f"{name}.txt").read_text() == f"{place}/{name}\n"
    assert (folder / "latest").readlink() == place / "a.txt"
    assert read(HOME / ".claude.json") == {"projects": {str(place): {"allowedTools": ["Edit"]}}}
    session = HOME / ".claude/projects" / slug(place) / "one.jsonl"
    assert list(HOME.glob(".claude/projects/*/*")) == [session]
    assert read(session) == [{"type": "user", "cwd": str(place)}]
    assert list(TOP.glob("**/*.pending")) == []


@pytest.mark.parametrize(
    "sample", [*KILLED_BEFORE_THE_RENAME, "move-killed-after-the-folder", "move-finished"]
)
def test_a_move_is_repeated_and_undone():
    command("paths_migrate", SHOP, STORE, "--all", "--move")
    assert_all_names(STORE, STORE)
    assert len(command("paths_migrate", "--history", "--all", "--root", STORE)["history"]) == 1
    command("paths_migrate", "--undo", "--all", "--root", STORE)
    assert_all_names(SHOP, SHOP)
    assert list(HOME.glob(".claude.json.*")) == []


@pytest.mark.parametrize("sample", ["move-finished", "undo-killed"])
def test_an_undo_is_done_or_finished():
    command("paths_migrate", "--undo", "--all")
    assert_all_names(SHOP, SHOP)


@pytest.mark.parametrize("sample", ["heal-finished", "heal-killed"])
def test_a_heal_is_repeated_and_undone():
    command("paths_align", "--all", "--root", STORE)
    assert_all_names(STORE, STORE)
    command("paths_migrate", "--undo", "--all")
    assert_all_names(SHOP, STORE)


@pytest.mark.parametrize("sample", ["workspace-finished", "workspace-killed"])
def test_a_heal_of_the_workspace_alone_is_repeated_and_undone():
    command("paths_align", "--root", STORE)
    assert_workspace_names(STORE, STORE)
    command("paths_migrate", "--undo", "--root", STORE)
    assert_workspace_names(SHOP, STORE)


@pytest.mark.parametrize("sample", KILLED_BEFORE_THE_RENAME)
def test_a_killed_move_is_finished_after_a_move_by_hand():
    SHOP.rename(STORE)
    command("paths_migrate", SHOP, STORE, "--all")
    assert_all_names(STORE, STORE)
