"""Each command and option that the package reaches besides a plain heal."""

import json
import sqlite3
from contextlib import closing

import pytest
from harness import history, kinds, snapshot

import paths_align
from paths_align import align_all_paths, migrate_paths

OLD = "/home/old/app"


def changed(report):
    assert report.ok, report.problems
    return [file.path for file in report.files]


def test_history_undo_and_prune(repo):
    align_all_paths(repo.root)
    (run,) = paths_align.history(repo.root).history
    assert (run.files, run.rules[0].old) == (3, OLD)
    preview = paths_align.undo(repo.root, dry_run=True, diff=True)
    assert preview.changes and repo.files() == history(repo.root, 1)
    assert paths_align.undo(repo.root).files_changed == 3
    assert repo.files() == history(OLD, 1)

    align_all_paths(repo.root)
    assert paths_align.prune(repo.root).ok
    assert paths_align.history(repo.root).history == []


def test_aliases_are_listed_and_forgotten(repo, tmp_path):
    migrate_paths("/x/photos", tmp_path, repo.root)
    assert paths_align.forget_alias("/x/photos", repo.root, dry_run=True).aliases_changed
    (alias,) = paths_align.list_aliases(repo.root).aliases
    assert (alias.old, alias.new, alias.state) == ("/x/photos", str(tmp_path), "active")
    assert paths_align.forget_alias("/x/photos", repo.root).ok
    assert repo.aliases() == []


def test_the_doctor_finds_a_renamed_folder(repo, tmp_path):
    align_all_paths(repo.root)
    (tmp_path / "Pictures").mkdir()
    for name in ["a.png", "b.png"]:
        (tmp_path / "Pictures" / name).touch()
    repo.write("plan.json", [tmp_path / "Photos/a.png", tmp_path / "Photos/b.png"])
    report = paths_align.doctor(repo.root)
    found = {missing.folder: missing.suggestion for missing in report.missing}
    assert found[str(tmp_path / "Photos")] == str(tmp_path / "Pictures")
    assert report == repo.align("--doctor", "--root", repo.root, code=1)


@pytest.mark.parametrize("profiles", [{"all": True}, {"profiles": ["project"]}])
def test_a_project_is_moved_and_moved_back(repo, tmp_path, profiles):
    old, new = tmp_path / "old", tmp_path / "new"
    old.mkdir()
    (old / "notes.txt").write_text(f"see {old}/src\n")
    report = migrate_paths(old, new, move=True, **profiles)
    assert (changed(report), report.folder_moved) == (["notes.txt"], True)
    assert (new / "notes.txt").read_text() == f"see {new}/src\n"
    assert report.undo_commands and len(paths_align.history(all=True).history) == 1
    assert paths_align.undo(all=True).folder_moved
    assert (old / "notes.txt").read_text() == f"see {old}/src\n"


def test_a_heal_logs_what_it_did_not_cover_and_profiles_cover_it(repo, caplog):
    (repo.root / "notes.txt").write_text(f"{OLD}/src\n")
    assert "../notes.txt" in [leftover.path for leftover in align_all_paths(repo.root).leftovers]
    assert "notes.txt" in caplog.text and "--all" in caplog.text
    assert changed(align_all_paths(repo.root, profiles=["project"])) == ["notes.txt"]


def test_profiles_are_listed_and_a_configuration_is_written(repo):
    assert {"project", "codex"} < {profile.name for profile in paths_align.list_profiles().profiles}
    assert paths_align.init_config(repo.root).ok
    assert json.loads((repo.root / ".paths_align.json").read_text())["version"] == 1


def test_options_select_files_and_keys(repo):
    for name in ["a 100%41.log", "b.log"]:
        repo.write(name, {"audit": "/x/a", "path": "/x/a"})
    selection = {"include": "*.log", "exclude": iter(["b.*"]), "skip_keys": ("audit",)}
    report = migrate_paths("/x/a", "/x/b", repo.root, jobs=1, **selection)
    assert changed(report) == ["a 100%41.log"]
    assert repo.read("a 100%41.log") == {"audit": "/x/a", "path": "/x/b"}


def test_links_and_blobs_are_rewritten_on_request(repo):
    (repo.workspace / "link").symlink_to("/x/a/file")
    with closing(sqlite3.connect(repo.workspace / "data.db")) as database:
        database.executescript("CREATE TABLE t(v); INSERT INTO t VALUES (CAST('/x/a' AS BLOB))")
    move = "/x/a", "/x/b", repo.root, False
    assert changed(migrate_paths(*move, include=["*.db"], links=True)) == ["link"]
    assert changed(migrate_paths(*move, include=["*.db"], blobs=True)) == ["data.db"]


def test_a_check_without_drift_previews_only_the_aliases(repo):
    repo.write("plan.json", ["/x/a/1", "/x/a-old"])
    repo.set_aliases(("/x/a", "/x/b"))
    before = snapshot(repo.root)
    report = align_all_paths(repo.root, check=True, drift=False, diff=True)
    assert changed(report) == ["plan.json"] and snapshot(repo.root) == before
    change, near_miss = report.changes
    assert (change.after, change.near_miss) == ("/x/b/1", None)
    assert near_miss.near_miss and near_miss.after is None


@pytest.mark.parametrize(
    "option", [{"jobs": -1}, {"jobs": "2"}, {"include": [""]}, {"exclude": 7}, {"profiles": [None]}]
)
def test_a_bad_option_is_a_usage_problem(repo, option):
    assert kinds(align_all_paths(repo.root, **option)) == ["usage"]
    assert repo.files() == history(OLD, 1)


def test_a_failed_listing_is_empty(repo):
    report = paths_align.doctor("")
    assert (report.ok, report.missing, report.leftovers) == (False, [], [])
