"""paths_align works out where a project was, says what it did not cover, and configures itself."""

import json
import sqlite3
from contextlib import closing

import pytest
from harness import history, kinds, needs_program, run, snapshot
from projects import AWKWARD, align, changed, copy, git, make_repository, make_venv, migrate, write

pytestmark = needs_program("git")


@pytest.fixture
def shop(home):
    shop = make_repository(home / "shop")
    return write(shop, {"notes.txt": f"{shop}/src"})


def cmake_cache(root):
    return {"build/CMakeCache.txt": f"CMAKE_CACHEFILE_DIR:INTERNAL={root}/build\n"}


WITNESSES = {
    "venv": make_venv,
    "venv in a package": lambda root: make_venv(root, "packages/api/.venv"),
    "CMake cache": lambda root: write(root, cmake_cache(root)),
    "worktree inside": lambda root: git(root, "worktree", "add", "-q", ".claude/worktrees/fix"),
    "worktree outside": lambda root: git(root, "worktree", "add", "-q", "../fix"),
    "dialogues": lambda root: write(root / "workspace", history(root)),
    "an earlier run": lambda root: align(root, "--all"),
}


@pytest.mark.parametrize("witness", WITNESSES)
def test_all_finds_the_old_place_from_anywhere_in_the_project(home, witness):
    old = make_repository(home / "Kim's shop")
    write(old, {"src/paths.json": [f"{old}/src"]})
    WITNESSES[witness](old)
    new = old.rename(home / AWKWARD)
    before = snapshot(home)
    stale = align(new / "src", "--all", "--check", code=1)
    assert snapshot(home) == before
    report = align(new / "src", "--all")
    assert report["rules"] == [{"old": str(old), "new": str(new), "source": "drift"}]
    assert report["files"] == stale["files"]
    assert json.loads((new / "src/paths.json").read_text()) == [f"{new}/src"]
    assert align(new, "--all")["files"] == []


def test_witnesses_that_disagree_are_named_and_nothing_changes(shop, home):
    make_venv(shop)
    write(shop, cmake_cache("/srv/elsewhere"))
    new = shop.rename(home / "store")
    before = snapshot(new)
    said = run("paths_align", "--all", cwd=new, code=2).stderr
    assert f"paths_migrate {shop} {new} --all" in said and "/srv/elsewhere" in said
    assert snapshot(new) == before


def test_the_home_folder_is_never_taken_for_the_project(home):
    make_repository(home)
    (home / "plain").mkdir()
    assert kinds(align(home / "plain", "--all", code=2)) == ["config"]


def test_all_says_so_when_nothing_shows_a_move(shop, home):
    assert "OLD NEW --all" in run("paths_align", "--all", cwd=shop.rename(home / "store")).stdout


def test_a_heal_names_what_it_did_not_cover_and_all_then_repairs_it(repo):
    first = repo.root
    repo.fill(history(first) | {"tools.json": [f"{first}/bin"]})
    make_venv(first)
    write(first, {".vscode/settings.json": {"python": f"{first}/.venv"}, ".env": "A=1\n"})
    repo.move("store")
    report = repo.align()
    assert {leftover["path"] for leftover in report["leftovers"]} == {
        *("tools.json", "../.venv", "../.vscode/settings.json")
    }
    assert {each["remedy"] for each in report["leftovers"]} == {
        f"paths_migrate {first} {repo.root} --all"
    }
    assert repo.align()["leftovers"] == []  # a quiet start looks for nothing

    repo.move("mall")  # now the dialogues name one place, and the rest another
    repo.align("--all")
    assert repo.read("tools.json") == [f"{repo.root}/bin"]
    assert repo.files().items() >= history(repo.root).items()


def test_a_heal_that_covered_everything_adds_nothing(repo):
    repo.fill(history(repo.root))
    repo.move("store")
    assert repo.align()["leftovers"] == []


def test_a_migration_that_selected_no_file_says_why(repo):
    repo.write("notes.txt", b"/old/photos")
    shown = repo.run("paths_migrate", "/old/photos", repo.root).stdout
    assert "holds 1 file, and none matches dialogue.json" in shown and "--include" in shown


def test_the_profiles_setting_repairs_at_each_start_and_needs_no_workspace(shop, home):
    write(shop, {".paths_align.json": {"profiles": ["project"]}})
    align(shop)
    before = snapshot(home)
    assert align(shop)["files_scanned"] == 0 and snapshot(home) == before

    new = shop.rename(home / AWKWARD)
    assert run("paths_align", "--", "cat", "notes.txt", cwd=new).stdout == f"{new}/src"
    assert git(new, "status", "--short").splitlines() == ["?? .paths_align.json", "?? notes.txt"]
    migrate("--undo", "--all")
    assert changed(align(new)) == ["notes.txt"]


def test_aliases_apply_in_the_same_command_and_one_undo_takes_both_back(repo):
    repo.configure(profiles=["project"])
    repo.align()
    old = repo.root
    repo.write("plan.json", [f"{old}/src", "/gone/photos/a"])
    repo.set_aliases(("/gone/photos", "/srv/photos"))
    repo.move("store")
    report = repo.align()
    assert repo.read("plan.json") == [f"{repo.root}/src", "/srv/photos/a"]
    [command] = report["undo_commands"]
    run(*command.split())
    assert repo.read("plan.json") == [f"{old}/src", "/gone/photos/a"]


def test_a_copy_does_not_inherit_the_proof_when_its_original_goes(shop, home):
    git(shop, "worktree", "add", "-q", "../fix")
    align(shop, "--all")
    twin = copy(shop, home / "twin")
    align(twin, "--all")
    store = shop.rename(home / "store")
    align(twin, "--all")
    align(store, "--all")
    assert git(home / "fix", "rev-parse", "--absolute-git-dir").startswith(f"{store}/")


def test_init_selects_what_it_finds_and_the_next_move_heals_it(repo):
    old = repo.root
    logs = {f"logs/{day}.log": f"{old}/src\n".encode() for day in range(5)}
    repo.fill(history(old) | logs | {"README.md": b"No path here."})
    with closing(sqlite3.connect(repo.workspace / "familiars.db")) as database, database:
        database.execute("create table t as select ? as path", [f"{old}/src"])
    write(old, {"tools.json": [f"{old}/bin"], "src/[a].txt": f"{old}/src"})
    before = snapshot(old)
    preview = repo.run("paths_align", "--init", "--dry-run").stdout
    assert snapshot(old) == before

    shown = repo.run("paths_align", "--init").stdout
    assert shown == preview.replace("Would write", "Wrote")
    assert "familiars.db" in shown and "tools.json" in shown
    assert json.loads((old / ".paths_align.json").read_text()) == {
        "version": 1,
        "include": ["dialogue.json", "plan.json", "step_*.json", "familiars.db", "*.log"],
        "also": ["/src/\\[a].txt", "/tools.json"],
    }
    repo.move("store")
    report = repo.align()
    assert {"familiars.db", "logs/0.log", "../tools.json", "../src/[a].txt"} < {*changed(report)}
    assert report["leftovers"] == []
    assert kinds(repo.align("--init", code=2)) == ["config"]


def test_init_names_the_command_for_what_a_heal_had_to_leave(shop, home):
    git(shop, "worktree", "add", "-q", "../fix")
    store = shop.rename(home / "store")
    align(store, "--all", code=None)
    assert f"paths_migrate {shop} {store} --all" in run("paths_align", "--init", cwd=store).stdout


@pytest.mark.parametrize("moved_first", [False, True])
def test_init_gives_a_plain_repository_the_project_profile(shop, home, moved_first):
    make_venv(shop)
    if not moved_first:
        align(shop, "--init")
    new = shop.rename(home / "store")
    if moved_first:
        assert str(shop) in run("paths_align", "--init", cwd=new).stdout
    assert json.loads((new / ".paths_align.json").read_text())["profiles"] == ["project"]
    assert {"notes.txt", ".venv/bin/activate"} < {*changed(align(new))}
