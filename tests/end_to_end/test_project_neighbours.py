"""Relative paths that cross the project's edge, and the projects next door."""

import json
import os

import pytest
from applications import contents
from harness import BIN, needs_plain_user, needs_program, run
from projects import copy, git, migrate, tool, write

CARGO = '[dependencies]\nlib = {{ path = "{}" }}\n'
MANIFESTS = {
    "Cargo.toml": CARGO,
    "package.json": '{{"dependencies": {{"lib": "file:{}"}}}}',
    "go.mod": "module app\nreplace lib => {}\n",
    "pyproject.toml": '[tool.uv.sources]\nlib = {{ path = "{}", editable = true }}\n',
    "requirements.txt": "-e {}\n",
}


@pytest.fixture
def places(home, monkeypatch):
    """The project, its neighbour, and where the project goes."""
    monkeypatch.setenv("PATH", str(BIN), prepend=":")
    write(home / "code", {"shop/src/a.txt": "sold", "till/data": "paid"})
    return home / "code/shop", home / "code/till", home / "work/clients/store"


def manifests(path):
    return {name: text.format(path) for name, text in MANIFESTS.items()}


def texts(folder):
    return {name: (folder / name).read_text() for name in MANIFESTS}


def run_remedy(report):
    (command,) = {leftover["command"] for leftover in report["leftovers"]}
    tool("sh", "-c", command, cwd="/")


def test_paths_that_lead_out_are_worked_out_again(home, places):
    old, _, new = places
    write(old, manifests("../till") | {"src/Cargo.toml": CARGO.format("../src")})
    for name, target in {"out": "../till/data", "inside": "src/a.txt", "dead": "../gone"}.items():
        (old / name).symlink_to(target)
    before = contents(home / "code")
    migrate(old, new, "--all", "--move")
    assert texts(new) == manifests("../../../code/till")
    assert (new / "src/Cargo.toml").read_text() == CARGO.format("../src")
    assert (new / "out").read_text() == "paid"
    assert [os.readlink(new / name) for name in ("inside", "dead")] == ["src/a.txt", "../gone"]
    assert migrate(old, new, "--all", "--check")["files"] == []
    migrate("--undo", "--all")
    assert contents(home / "code") == before


def test_a_neighbour_is_named_and_its_command_repairs_it(places):
    old, till, new = places
    write(till, manifests("../shop") | {"notes.txt": f"{old}/src\n"})
    (till / "link").symlink_to("../shop/src/a.txt")
    before = contents(till)
    report = migrate(old, new, "--all", "--move")
    assert contents(till) == before
    assert {leftover["path"] for leftover in report["leftovers"]} == {
        str(till / name) for name in [*MANIFESTS, "link"]
    }
    run("paths_migrate", old, new, "--all", "--check", code=1)

    run_remedy(report)
    assert texts(till) == manifests("../../work/clients/store")
    assert ((till / "link").read_text(), (till / "notes.txt").read_text()) == (
        "sold",
        f"{new}/src\n",
    )
    run("paths_migrate", old, new, "--all", "--check")


@needs_plain_user
def test_a_neighbour_that_cannot_be_written_is_named_too(places):
    old, till, new = places
    write(till, {"Cargo.toml": CARGO.format("../shop")})
    till.chmod(0o555)
    report = migrate(old, new, "--all", "--move")
    till.chmod(0o755)
    assert [leftover["path"] for leftover in report["leftovers"]] == [str(till / "Cargo.toml")]


def test_also_is_part_of_the_one_run(home, places):
    old, till, new = places
    write(till, manifests("../shop"))
    before = contents(home / "code")
    assert migrate(old, new, "--all", "--move", "--also", till)["leftovers"] == []
    assert texts(till) == manifests("../../work/clients/store")
    migrate("--undo", "--all", "--root", new)
    assert contents(home / "code") == before


def test_the_neighbours_of_a_copy_keep_its_original(places):
    old, till, _ = places
    write(till, manifests("../shop"))
    assert migrate(old, copy(old, old.with_name("store")), "--all")["leftovers"] == []


@pytest.mark.parametrize("wrong", ["code/nowhere", "code/shop/src"])
def test_also_needs_another_folder(home, places, wrong):
    old, _, new = places
    report = migrate(old, new, "--all", "--move", "--also", home / wrong, code=2)
    assert "--also" in report["problems"][0]["message"] and old.exists()


def test_a_clone_keeps_its_remote_and_its_borrowed_objects(places):
    old, till, new = places
    for words in ["init"], ["add", "."], ["commit", "-m", "first"]:
        git(old, *words)
    clone = till.with_name("clone")
    git(till, "clone", "--reference", old, f"file://{old}", clone)
    run_remedy(migrate(old, new, "--all", "--move"))
    git(clone, "fetch")
    git(clone, "fsck")


@needs_program("hg")
def test_a_share_of_mercurial(places):
    old, till, new = places
    tool("hg", "init", old)
    share = till.with_name("share")
    tool("hg", "--config", "extensions.share=", "share", old, share)
    run_remedy(migrate(old, new, "--all", "--move"))
    assert json.loads(tool("hg", "log", "-Tjson", cwd=share)) == []
