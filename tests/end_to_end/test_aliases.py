"""Each point of the alias table."""

import pytest
from harness import DIALOGUES, dialogue_files, history, kinds, snapshot

STEP = f"{DIALOGUES}/0000/turn_001/step_001.json"


def states(repo):
    return [alias["state"] for alias in repo.migrate("--list")["aliases"]]


def test_record_migrates_now_and_catches_later_arrivals(repo):
    repo.fill(history(repo.root))
    repo.write(STEP, [r"D:\Photos\a.png"])
    untouched = snapshot(repo.root)
    assert repo.migrate(r"D:\Photos", r"E:\Library", "--record", "-n")["replacements"] == 1
    assert snapshot(repo.root) == untouched

    repo.migrate(r"D:\Photos", r"E:\Library", "--record")
    assert repo.read("path_aliases.json") == {
        "version": 1,
        "aliases": [{"old": r"D:\Photos", "new": r"E:\Library"}],
    }
    assert repo.read(STEP) == [r"E:\Library\a.png"]
    assert not repo.migrate(r"d:/photos/", r"E:\Library", "--record")["aliases_changed"]

    repo.align()
    repo.fill(dialogue_files(repo.root, "new"))
    repo.write(f"{DIALOGUES}/new/plan.json", [r"D:\Photos\b.png"])
    assert repo.align()["rules"] == [{"old": r"D:\Photos", "new": r"E:\Library", "source": "alias"}]
    assert repo.read(f"{DIALOGUES}/new/plan.json") == [r"E:\Library\b.png"]


def test_a_path_passes_drift_and_each_alias_and_counts_once(repo):
    repo.fill(history("/old/shop", 1))
    repo.write("plan.json", ["/x/a/1", "/x/b/2", "/old/shop/media/3"])
    repo.set_aliases(("/old/shop/media", "/x/a"), ("/x/a", "/x/b"), ("/x/b", "/x/c"))
    assert {"path": "plan.json", "replacements": 3, "tracked": False} in repo.align()["files"]
    assert repo.read("plan.json") == ["/x/c/1", "/x/c/2", "/x/c/3"]


def test_a_changed_table_means_a_full_scan(repo):
    repo.fill(history(repo.root))
    repo.write(STEP, ["/x/a"])
    repo.align()
    repo.set_aliases(("/x/a", "/x/b"))
    assert repo.align()["files_scanned"] == 6
    assert repo.read(STEP) == ["/x/b"]


def test_migrate_applies_its_arguments_and_only_those(repo, home):
    repo.fill(history("/old/shop"))
    repo.set_aliases(("/x/a", "/x/b"))
    repo.write("plan.json", ["/x/a", home / "still here"])
    (home / "still here").mkdir()
    assert repo.migrate(home / "still here", home)["replacements"] == 1
    assert repo.read("plan.json") == ["/x/a", str(home)]


@pytest.mark.parametrize("new", ["/x/a", "/x/a/sub", "/x"])
def test_a_move_to_into_or_above_an_earlier_old_retires_it(repo, new):
    repo.set_aliases(("/x/a", "/y/b"), ("/z/c", "/z/d"))
    report = repo.migrate("/y/b", new, "--record")
    assert any("retired" in warning["message"] for warning in report["warnings"])
    assert repo.aliases() == [("/z/c", "/z/d"), ("/y/b", new)]


def test_recording_the_same_old_again_replaces_the_alias(repo):
    repo.migrate("/x/a", "/x/typo", "--record")
    assert "alias" in kinds(repo.migrate("/x/a", "/x/b", "--record"), "warnings")
    assert repo.aliases() == [("/x/a", "/x/b")]


def test_a_move_into_its_own_subfolder_is_applied_but_not_recorded(repo):
    repo.write("plan.json", ["/x/a/1"])
    assert "alias" in kinds(repo.migrate("/x/a", "/x/a/v2", "--record"), "warnings")
    assert repo.read("plan.json") == ["/x/a/v2/1"]
    assert not (repo.workspace / "path_aliases.json").exists()


@pytest.mark.parametrize("tail", ["", "/sub"])
def test_an_alias_that_drift_spoils_is_dropped(repo, tail):
    repo.fill(history("/old/shop"))
    repo.set_aliases(("/old/shop/m", f"{repo.root}/m{tail}"), ("/x/a", "/x/b"))
    assert kinds(repo.align(), "warnings") == ["alias"]
    assert repo.aliases() == [("/x/a", "/x/b")]


def test_unknown_fields_are_kept(repo):
    first = {"old": "/x/a", "why": "rename", "new": "/x/b"}
    repo.write("path_aliases.json", {"id": 10**30, "version": 1, "aliases": [first]})
    repo.migrate("/y/a", "/y/b", "--record")
    second = {"old": "/y/a", "new": "/y/b"}
    assert repo.read("path_aliases.json") == {
        "id": 10**30,
        "version": 1,
        "aliases": [first, second],
    }


@pytest.mark.parametrize(
    "table",
    [
        b'{"version": 1, "aliases": [',
        b"",
        b'{"version": 1, "aliases": [{"old": "D:\\a", "new": "/b"}]}',
        b'{"version": 1, "aliases": [{"old": "D:/a\\new", "new": "/b"}]}',
        b'{"aliases": ' + b"[" * 100_000,
        {"version": 2, "aliases": []},
        {"version": 1, "aliases": [{"old": "relative", "new": "/b"}]},
        {"version": 1, "aliases": [{"old": "/a", "new": "/a/b"}]},
        {"version": 1, "aliases": [{"old": "/b", "new": "/c"}, {"old": "/a", "new": "/b"}]},
    ],
    ids=range(9),
)
def test_a_bad_table_is_never_overwritten_and_drift_is_still_healed(repo, table):
    repo.fill(history("/old/shop"))
    file = repo.write("path_aliases.json", table)
    before = file.read_bytes()
    assert kinds(repo.align(code=2)) == ["config"]
    for arguments in (["/p/a", "/p/b", "--record"], ["--forget", "/a"], ["--list"]):
        assert kinds(repo.migrate(*arguments, code=2)) == ["config"]
    assert file.read_bytes() == before
    assert repo.files() == history(repo.root)


def test_a_mended_table_catches_up_with_the_move_that_it_missed(repo):
    repo.fill(history("/old/shop"))
    repo.write("path_aliases.json", b"{")
    repo.align(code=2)
    repo.set_aliases(("/x/a", "/old/shop/a"))
    repo.align()
    assert repo.aliases() == [("/x/a", f"{repo.root}/a")]


def test_an_alias_is_skipped_while_old_exists_and_paused_when_it_comes_back(repo, home):
    old, new = home / "photos", home / "library"
    old.mkdir()
    repo.fill(history(repo.root))
    repo.write(STEP, [old])
    repo.set_aliases((old, new))
    assert repo.align()["replacements"] == 0
    assert states(repo) == ["skipped"]

    old.rename(new)
    assert repo.align()["replacements"] == 1
    assert states(repo) == ["active"]

    old.mkdir()
    repo.write(STEP, [old])
    assert kinds(repo.align(), "warnings") == ["alias"]
    old.rmdir()
    repo.move("store")
    report = repo.align("--full")
    assert (report["warnings"], repo.read(STEP)) == ([], [str(old)])
    assert "paused" in repo.run("paths_migrate", "--list").stdout

    repo.migrate(old, new, "--record")
    assert (states(repo), repo.read(STEP)) == (["active"], [str(new)])


def test_every_stored_root_is_followed_by_the_aliases(repo):
    repo.align()
    repo.set_aliases(("/x/a", "/x/b"), (repo.root / "media", "/x/c"))
    for name in "12":
        repo.fill(dialogue_files(f"/home/{name}/shop", name))
        repo.write(f"{DIALOGUES}/{name}/plan.json", ["/x/a/1", f"/home/{name}/shop/media/2"])
    repo.align()
    for name in "12":
        assert repo.read(f"{DIALOGUES}/{name}/plan.json") == ["/x/b/1", "/x/c/2"]


@pytest.mark.parametrize("reuse", ["paused", "replaced", "retired"])
@pytest.mark.parametrize(
    "moves",
    [
        [("P", "Q"), ("Q", "S")],
        [("P", "Q/in"), ("Q", "S")],
        [("P", "R"), ("R/a", "Q"), ("Q", "S")],
        [("P", "Q"), ("Q/a", "W"), ("Q", "S")],
        [("P", "Q"), ("Q/a", "S")],
    ],
    ids=range(5),
)
def test_old_paths_still_arrive_when_a_name_on_their_way_is_reused(repo, home, moves, reuse):
    def move(old, new):
        (home / new).parent.mkdir(exist_ok=True)
        (home / old).rename(home / new)
        repo.migrate(home / old, home / new, "--record")

    for name in "ab":
        (home / "P" / name).mkdir(parents=True)
    backup = [home / "P/a", home / "P/b"]
    repo.write("plan.json", backup)
    for old, new in moves:
        move(old, new)
    wanted, middle = repo.read("plan.json"), moves[-1][0]

    (home / ("other" if reuse == "retired" else middle)).mkdir()
    if reuse != "paused":
        move(*(("other", middle) if reuse == "retired" else (middle, "Z")))
    repo.write("plan.json", backup)
    repo.align()
    assert repo.read("plan.json") == wanted


def test_correcting_a_mistyped_new_corrects_the_aliases_that_lead_through_it(repo, home):
    repo.migrate("/x/a", "/x/b", "--record")
    repo.migrate("/x/b", "/x/typo", "--record")
    repo.migrate("/x/b", repo.root / "src", "--record")
    assert repo.aliases() == [("/x/a", "/x/b"), ("/x/b", f"{repo.root}/src")]


def test_forget_removes_one_alias(repo):
    repo.set_aliases((r"D:\A", r"D:\B"), ("/x/a", "/x/b"))
    repo.migrate("--forget", "d:/a/", "--dry-run")
    assert len(repo.aliases()) == 2
    repo.migrate("--forget", "d:/a/")
    assert repo.run("paths_migrate", "--list").stdout == "/x/a -> /x/b\n"
    assert kinds(repo.migrate("--forget", "d:/a/", code=2)) == ["usage"]


def test_arguments_may_be_relative_start_with_a_tilde_or_end_in_a_separator(repo, home):
    repo.write("plan.json", [home / "photos/a"])
    assert repo.migrate("~/photos/", "../shop/./src//")["warnings"] == []
    assert repo.read("plan.json") == [f"{repo.root}/src/a"]


@pytest.mark.parametrize(
    "pair",
    [("", "/b"), ("/a", ""), ("/", "/b"), ("/a", "/a/"), (r"D:\a", "d:/A"), ("/a", "D:Photos")],
)
def test_senseless_arguments_are_usage_errors(repo, pair):
    assert kinds(repo.migrate(*pair, code=2)) == ["usage"]
    assert not repo.state.exists()


def test_a_new_that_does_not_exist_is_a_warning_that_mentions_undo(repo):
    assert "--undo" in repo.run("paths_migrate", "/x/a", "/x/typo").stderr
