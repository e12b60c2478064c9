"""Worktrees and submodules, made and then used with the real git."""

import os

import pytest
from harness import needs_program, run, snapshot
from projects import AWKWARD, align, changed, contents, copy, git, make_repository, migrate, write

pytestmark = needs_program("git")


@pytest.fixture
def shop(home):
    """It has a worktree inside, one outside, and a submodule that is checked out in both."""
    shop = make_repository(home / "code/shop")
    git(shop, "submodule", "--quiet", "add", make_repository(home / "library"), "vendor/library")
    git(shop, "commit", "--quiet", "--message=Borrow")
    git(shop, "worktree", "add", "--quiet", "trees/inner")
    git(shop, "worktree", "add", "--quiet", home / "outer")
    git(home / "outer", "submodule", "--quiet", "update", "--init")
    return shop


def worktrees(folder):
    lines = git(folder, "worktree", "list", "--porcelain").splitlines()
    assert not [line for line in lines if line.startswith("prunable")]
    return {line.removeprefix("worktree ") for line in lines if line.startswith("worktree ")}


def assert_belongs(tree, repository):
    git(tree, "commit", "--quiet", "--allow-empty", "--message=Work")
    assert git(tree, "rev-parse", "--show-toplevel") == str(tree)
    assert git(tree, "rev-parse", "--absolute-git-dir").startswith(f"{repository}/.git")


@pytest.mark.parametrize("move", [False, True], ids=["moved by hand", "--move"])
@pytest.mark.parametrize("name", ["code/store", f"far/away/{AWKWARD}"])
def test_worktrees_and_submodules_follow_and_undo_takes_them_back(shop, home, name, move):
    new = home / name
    if not move:
        os.renames(shop, new)
    before = contents(home)
    migrate(shop, new, "--all", *["--move"] * move)
    migrate("--undo", "--all")
    assert contents(home) == before

    migrate(shop, new, "--all", *["--move"] * move)
    trees = [new, new / "trees/inner", home / "outer"]
    assert worktrees(new) == set(map(str, trees))
    for tree in [*trees, new / "vendor/library", home / "outer/vendor/library"]:
        assert_belongs(tree, new)
    assert migrate(shop, new, "--all")["files"] == []


def test_a_worktree_that_moves_by_itself_stays_known_to_its_repository(shop, home):
    new = home / "trees" / AWKWARD
    migrate(home / "outer", new, "--all", "--move")
    assert worktrees(shop) == {str(shop), str(shop / "trees/inner"), str(new)}
    assert_belongs(new, shop)
    assert_belongs(new / "vendor/library", shop)


def test_a_copy_is_cut_loose_and_takes_no_outside_worktree(shop, home):
    twin = copy(shop, shop.with_name("twin"))
    original, as_copied = (snapshot(shop), snapshot(home / "outer")), contents(twin)
    migrate(shop, twin, "--all")
    migrate("--undo", "--all")
    assert contents(twin) == as_copied

    migrate(shop, twin, "--all")
    assert worktrees(twin) == {str(twin), str(twin / "trees/inner")}
    assert_belongs(twin / "trees/inner", twin)
    git(twin, "worktree", "repair")  # it would take the outer one, if the copy still listed it
    assert (snapshot(shop), snapshot(home / "outer")) == original


def test_a_copy_of_a_worktree_is_named_as_sharing_its_original(shop, home):
    twin, before = copy(home / "outer", home / "twin"), snapshot(shop)
    report = migrate(home / "outer", twin, "--all")
    assert ".git" in [leftover["path"] for leftover in report["leftovers"]]
    assert snapshot(shop) == before


def test_renaming_a_parent_mends_bare_and_shared_repositories(home):
    old, new = home / "code", home / 'work #1; "a"'
    library = make_repository(old / "library")
    git(old, "clone", "--quiet", "--bare", "library", "bare.git")
    git(old / "bare.git", "worktree", "add", "--quiet", old / "tree")
    git(old, "clone", "--quiet", "--shared", "library", "shared")
    git(old / "shared", "submodule", "--quiet", "add", library, "inner")
    report = migrate(old, new, "--all", "--move")

    assert worktrees(new / "bare.git") == {str(new / "bare.git"), str(new / "tree")}
    assert git(new / "shared", "log", "--format=%s") == "Open"
    assert git(new / "shared", "config", "submodule.inner.url") == str(new / "library")
    git(new / "shared/inner", "fetch")
    assert report["leftovers"] == []
    git(new / "shared", "fetch")


def test_only_settings_and_hooks_change_in_the_rest_of_git(home):
    old = make_repository(home / "shop")
    git(old, "commit", "--quiet", "--allow-empty", f"--message=Built in {old}/build")
    git(old, "config", "core.hooksPath", old / "hooks")
    write(old, {".git/hooks/pre-commit": f"#!/bin/sh\nexec {old}/.venv/bin/lint\n"})
    new = old.rename(home / "store")
    before = contents(new)
    report = migrate(old, new, "--all")
    differing = [name for name, content in contents(new).items() if content != before[name]]
    assert sorted(differing) == changed(report) == [".git/config", ".git/hooks/pre-commit"]


def test_a_clone_keeps_fetching_from_its_original(home):
    original = make_repository(home / "shop")
    git(home, "clone", "--quiet", "--shared", "shop", "clone")
    report = migrate(original, home / "clone", "--all")
    assert (report["files"], report["leftovers"]) == ([], [])


def test_paths_align_changes_an_outside_worktree_only_for_a_project_that_it_recorded(shop, home):
    store = shop.rename(shop.with_name("store"))
    before = snapshot(home / "outer")
    shown = run("paths_align", "--all", cwd=store).stdout
    assert f"paths_migrate {shop} {store} --all" in shown
    assert snapshot(home / "outer") == before
    assert_belongs(store / "trees/inner", store)

    migrate(shop, store, "--all")
    mall = store.rename(shop.with_name("mall"))
    assert str(home / "outer/.git") in changed(align(mall, "--all"))
    assert_belongs(home / "outer", mall)
