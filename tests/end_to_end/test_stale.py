"""Ways in which a workspace could stay stale, or be rewritten wrongly, with nothing said."""

import json
import shutil
import sqlite3
import unicodedata

import pytest
from harness import DIALOGUES, Repo, dialogue_files, history, kinds

STEP = f"{DIALOGUES}/0000/turn_001/step_001.json"


def messages(report):
    return " ".join(warning["message"] for warning in report["warnings"])


def test_a_left_file_gets_what_it_missed_first_and_once(repo, home):
    file = repo.write("plan.json", [home / "photos/1", home / "incoming/2"])
    with file.open("a"):
        repo.migrate(home / "photos", home / "archive", code=2)
    (home / "photos").mkdir()
    repo.migrate(home / "incoming", home / "photos")
    assert repo.align("--full")["replacements"] == 0
    assert repo.read("plan.json") == [f"{home}/archive/1", f"{home}/photos/2"]


def test_a_retry_leaves_paths_that_may_be_new_and_says_so(repo, home):
    repo.fill(history(repo.root))
    old, new = home / "photos", home / "archive"
    with repo.write(STEP, [old / "1"]).open("a"):
        repo.migrate(old, new, code=2)
    old.mkdir()
    repo.write(STEP, [old / "1", old / "today"])
    assert f"paths_migrate {old} {new} --include /{STEP}" in messages(repo.align())
    assert repo.read(STEP) == [f"{old}/1", f"{old}/today"]
    assert repo.align()["warnings"] == []
    assert kinds(repo.align("--check", code=2)) == ["retry"]
    repo.migrate("--forget", old)
    repo.align("--check")


@pytest.mark.parametrize("has_memory", [True, False])
def test_a_migration_into_the_unhealed_root_waits_for_the_heal(repo, home, has_memory):
    repo.fill(history(repo.root))
    repo.write("plan.json", [home / "data/1", repo.root / "src"])
    if has_memory:
        repo.align()
    old = repo.move("store")
    old.mkdir()
    assert kinds(repo.migrate(home / "data", old, code=2)) == ["drift"]
    repo.align()
    repo.migrate(home / "data", old)
    repo.align("--full")
    assert repo.read("plan.json") == [f"{old}/1", f"{repo.root}/src"]


def test_a_migration_out_of_the_unhealed_root_finds_the_old_spelling(repo, home):
    repo.fill(history(repo.root))
    repo.write("plan.json", [repo.root / "media/1"])
    repo.move("store")
    repo.migrate(repo.root / "media", home / "media")
    repo.align()
    assert repo.read("plan.json") == [f"{home}/media/1"]


@pytest.mark.parametrize("narrowed", [[], ["--include", "dialogue.json"]])
@pytest.mark.parametrize("has_memory", [True, False])
def test_a_root_that_was_migrated_by_hand_is_followed_on(repo, has_memory, narrowed):
    repo.fill(history(repo.root))
    repo.write("plan.json", [repo.root])
    repo.set_aliases(("/x/a", repo.root / "a"))
    if has_memory:
        repo.align()
    repo.migrate(repo.move("second"), repo.root, *narrowed)
    repo.move("third")
    repo.align()
    assert repo.read("plan.json") == [str(repo.root)]
    assert repo.aliases() == [("/x/a", f"{repo.root}/a")]


def test_undo_does_not_forget_where_the_root_has_been(repo):
    repo.fill(history(repo.root))
    repo.align()
    first = repo.move("store")
    repo.align()
    repo.write("plan.json", [repo.root])
    repo.migrate("--undo")
    repo.move(first.name)
    repo.align()
    assert repo.read("plan.json") == [str(first)]


@pytest.mark.parametrize("other", ["{root}", "/home/bob/shop"])
def test_with_no_memory_most_dialogues_tell_the_previous_root(repo, other):
    repo.fill(history("/old/shop") | dialogue_files(other.format(root=repo.root), "other"))
    repo.write("plan.json", ["/old/shop"])
    assert repo.align()["warnings"] == []
    assert repo.read("plan.json") == [str(repo.root)]


def test_a_root_in_doubt_is_named_with_its_command_until_that_is_run(repo):
    repo.fill(history("/old/one", 1) | dialogue_files("/old/two", "other"))
    repo.write("plan.json", ["/old/two/src"])
    assert f"paths_migrate /old/two {repo.root} " in messages(repo.align())
    assert repo.align()["warnings"] == []
    repo.move("store")
    repo.align()
    (warning,) = repo.align("--check")["warnings"]
    assert f"paths_migrate /old/two {repo.root} " in warning["message"]
    repo.migrate("/old/two", repo.root)
    assert repo.align("--check")["warnings"] == []


def test_a_restored_backup_is_healed_whole(repo):
    repo.fill(history(repo.root))
    repo.write("plan.json", [repo.root])
    backup = repo.files()
    repo.align()
    repo.move("store")
    repo.align()
    repo.write("plan.json", backup["plan.json"])
    assert "paths_align --full" in messages(repo.align())
    repo.fill(backup)
    assert repo.align()["warnings"] == []
    assert repo.read("plan.json") == [str(repo.root)]


@pytest.mark.parametrize("names", [("a", "a/workspace"), ("a/workspace", "a")])
def test_a_move_into_or_out_of_a_folder_called_workspace(home, names):
    repo = Repo(home / names[1])
    repo.fill(history(home / names[0]) | dialogue_files(repo.root, "saved since"))
    assert kinds(repo.align(), "warnings") == ["drift"]
    assert repo.files() == history(repo.root) | dialogue_files(repo.root, "saved since")
    assert repo.align("--full")["replacements"] == 0


def test_a_name_in_another_unicode_form_is_a_real_move(home):
    old, new = (unicodedata.normalize(form, "café") for form in ("NFD", "NFC"))
    repo = Repo(home / old)
    if (home / new).exists():
        pytest.skip("this file system takes both forms for one name")
    repo.fill(history(repo.root))
    repo.move(new)
    repo.align()
    assert repo.files() == history(repo.root)
    repo.write("plan.json", [f"/data/{old}/1"])
    repo.migrate(f"/data/{old}", f"/data/{new}")
    assert repo.read("plan.json") == [f"/data/{new}/1"]
    assert repo.migrate(f"/data/{old}", f"/data/{new}")["replacements"] == 0


def test_a_new_or_replaced_file_outside_the_dialogues_gets_the_aliases(repo):
    repo.configure(also=["settings.json"])
    repo.set_aliases(("/x/a", "/x/b"))
    repo.align()
    for name in ("plan.json", "../settings.json") * 2:
        repo.write(name, ["/x/a/1"])
        assert repo.align()["files_scanned"] == 1
        assert repo.read(name) == ["/x/b/1"]
        assert repo.align()["files_scanned"] == 0


def test_a_left_file_that_is_missing_for_one_run_is_still_retried(repo):
    file = repo.write("plan.json", ["/x/a"])
    with file.open("a"):
        repo.migrate("/x/a", "/x/b", code=2)
    aside = file.rename(repo.workspace / "plan.json~")
    repo.align()
    aside.rename(file)
    repo.align()
    assert repo.read("plan.json") == ["/x/b"]


def test_only_a_file_beside_a_database_is_taken_for_its_journal(repo):
    names = ["notes", "notes-journal", "travel-journal/a", "travel/a"]
    for name in names:
        repo.write(name, ["/x/a"])
    assert [f["path"] for f in repo.migrate("/x/a", "/x/b", "--include", "*")["files"]] == names


def test_an_also_glob_that_matches_nothing_is_named(repo):
    repo.configure(also=["settings.json", ".vscdoe/*.json", "!draft.json"])
    repo.write("../settings.json", [])
    (warning,) = repo.align()["warnings"]
    assert ".vscdoe/*.json" in warning["message"]
    assert repo.align()["warnings"] == []


def test_a_leftover_is_listed_and_fails_a_check(repo):
    database = sqlite3.connect(repo.workspace / "a.db")
    database.executescript("CREATE TABLE t(p); INSERT INTO t VALUES(CAST('/x/a/1' AS BLOB))")
    database.close()
    arguments = ("/x/a", repo.root, "--include", "a.db")
    report = repo.migrate(*arguments)
    assert [leftover["path"] for leftover in report["leftovers"]] == ["a.db"]
    assert kinds(report, "warnings") == kinds(repo.migrate(*arguments, "--check", code=2))
    assert "--blobs" in messages(report)


def test_a_link_that_is_kept_pointing_right_warns_only_if_it_hides_files(repo):
    repo.configure(links=True)
    repo.fill(history(repo.root))
    (repo.workspace / "src").symlink_to(repo.root / "src")
    repo.move("store")
    repo.align()
    assert repo.align()["warnings"] == repo.align("--check")["warnings"] == []
    shutil.copy(repo.workspace / STEP, repo.root / "src")
    assert kinds(repo.align("--check", code=2)) == ["link"]


def test_signed_reasoning_gets_one_note(repo):
    block = {"type": "thinking", "thinking": "so", "signature": "c2ln"}
    for name in ("plan.json", "step_1.json"):
        repo.write(name, {"content": [{"text": "/x/a"}, block]})
    (note,) = repo.migrate("/x/a", "/x/b")["notes"]
    assert "--skip-key" in note
    assert repo.migrate("/x/a", "/x/b")["notes"] == []


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("//nas/media", r"\\nas\media"), ("//usr/media", "/usr/media"), ("file:///a%20b", "/a b")],
)
def test_shares_and_file_urls_may_be_typed(repo, typed, meant):
    assert repo.migrate(typed, "/x/b", "-n")["rules"][0]["old"] == meant


@pytest.mark.parametrize(
    ("typed", "cause"),
    [('E:\\My Pictures" --dry-run', "trailing backslash"), ("smb://nas/media", "URL")],
)
def test_a_swallowed_quote_and_a_url_are_usage_errors(repo, typed, cause):
    repo.write("plan.json", [r"D:\Photos\a"])
    (problem,) = repo.migrate(r"D:\Photos", typed, code=2)["problems"]
    assert problem["kind"] == "usage" and cause in problem["message"]
    assert json.loads(repo.files()["plan.json"]) == [r"D:\Photos\a"]
