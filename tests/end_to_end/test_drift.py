"""Each point of root drift, on folders that really move."""

import shutil

import pytest
from harness import DIALOGUES, Repo, dialogue_files, history, kinds, run, snapshot, stored

FIRST = f"{DIALOGUES}/0000"
STEP = f"{FIRST}/turn_001/step_001.json"


@pytest.mark.threads
def test_a_moved_repository_heals_to_exactly_its_new_place(repo):
    repo.fill(history(repo.root, 40, 4))
    old = repo.move("my store")
    untouched = snapshot(repo.root)
    preview = repo.align("--dry-run")
    assert snapshot(repo.root) == untouched

    report = repo.align("-j", 4)
    assert repo.files() == history(repo.root, 40, 4)
    assert report["rules"] == [{"old": str(old), "new": str(repo.root), "source": "drift"}]
    assert [file["path"] for file in report["files"]] == sorted(repo.files())
    assert (report["files_scanned"], report["files_changed"]) == (240, 240)
    assert preview == report | {"dry_run": True}
    assert repo.align("--full")["replacements"] == 0


@pytest.mark.parametrize("root", [r"D:\Users\ana\项目 x", r"\\nas\team\shop", "/Users/ana/shop"])
def test_a_workspace_from_another_system_heals_at_its_first_boot(repo, root):
    repo.fill(history(root))
    repo.align()
    assert repo.files() == history(repo.root)


@pytest.mark.parametrize("name", ["shop/inner", "up"])
def test_a_move_into_or_out_of_the_old_root(home, name):
    repo = Repo(home / name)
    repo.fill(history(home / ("shop" if name != "up" else "up/v2")))
    repo.align()
    assert repo.align("--full")["replacements"] == 0
    assert repo.files() == history(repo.root)


def test_path_may_be_nested_name_the_file_and_lie_at_any_depth(repo):
    repo.write("a/dialogue.json", {"dialogue": {"path": "/old/x/workspace/a/dialogue.json"}})
    repo.write("b/c/d/e/f/Dialogue.JSON", {"path": r"C:\y\Workspace\B\c\d\e\f"})
    repo.align()
    assert repo.read("a/dialogue.json")["dialogue"]["path"] == f"{repo.workspace}/a/dialogue.json"
    assert repo.read("b/c/d/e/f/Dialogue.JSON")["path"].startswith(f"{repo.root}/")


@pytest.mark.parametrize(
    "document",
    [
        {},
        {"path": "agents/a"},
        {"path": 7},
        {"path": ["/a"]},
        [],
        {"x": {"path": "/o/p/workspace/a"}},
    ],
)
def test_a_missing_or_relative_path_says_nothing(repo, document):
    repo.write("a/dialogue.json", document)
    report = repo.align()
    assert (report["rules"], report["warnings"]) == ([], [])


def test_the_top_level_path_goes_before_a_nested_one(repo):
    nested = {"path": "/other/y/workspace/a"}
    repo.write("a/dialogue.json", {"path": "/old/x/workspace/a", "dialogue": nested})
    assert [rule["old"] for rule in repo.align()["rules"]] == ["/old/x"]


def test_a_path_that_ends_otherwise_is_a_warning_and_under_check_a_problem(repo):
    repo.fill(history(repo.root))
    repo.write("a/dialogue.json", {"path": "/old/x/workspace/b"})
    for _ in range(2):
        assert kinds(repo.align(), "warnings") == ["drift"]
    assert kinds(repo.align("--check", code=2)) == ["drift"]


def test_a_workspace_outside_the_root_maps_with_the_root(repo, home):
    repo.write("a/dialogue.json", {"path": "/old/x/workspace/a", "source": "/old/x/src/a.py"})
    outside = repo.workspace.rename(home / "data")
    repo.align("--root", repo.root, "--workspace", outside)
    text = (outside / "a/dialogue.json").read_text()
    assert f'"{outside}/a"' in text and f'"{repo.root}/src/a.py"' in text


def test_a_workspace_that_stays_while_the_root_moves_keeps_its_paths(repo, home):
    repo.write("a/dialogue.json", {"path": repo.workspace / "a", "source": repo.root / "src"})
    repo.align()
    other = Repo(home / "other")
    other.align("--workspace", repo.workspace)
    assert repo.read("a/dialogue.json") == {
        "path": f"{repo.workspace}/a",
        "source": f"{other.root}/src",
    }


def test_a_workspace_that_never_lay_in_the_root_is_no_drift(repo, home):
    data = Repo(home / "data")
    data.write("a/dialogue.json", {"path": data.workspace / "a", "photo": data.root / "a.png"})
    assert repo.align("--workspace", data.workspace)["rules"] == []


def test_an_import_changes_no_other_dialogue(repo):
    repo.fill(history(repo.root))
    mention = {"text": "copied from /home/ana/shop/src"}
    repo.write(STEP, mention)
    repo.write("plan.json", mention)
    for name in ("before_any_memory", "later"):
        repo.fill(dialogue_files("/home/ana/shop", name))
        repo.align()
        assert dialogue_files(repo.root, name).items() <= repo.files().items()
        assert repo.read(STEP) == repo.read("plan.json") == mention


def test_undoing_a_first_heal_gives_imports_no_vote(repo):
    repo.fill(history("/old/shop", 1))
    repo.write("plan.json", ["/old/shop/src", "/home/ana/shop/src"])
    repo.align()
    repo.migrate("--undo")
    for name in ("a", "b"):
        repo.fill(dialogue_files("/home/ana/shop", name))
    repo.align()
    assert repo.read("plan.json") == [f"{repo.root}/src", "/home/ana/shop/src"]


def test_a_dialogue_inside_another_has_its_own_root_and_is_watched(repo):
    repo.fill(history(repo.root))
    for root in ("/home/ana/shop", "/home/li/store"):
        repo.fill(dialogue_files(root, "0000/sub/1"))
        assert repo.align()["files_changed"] == 3
        assert repo.files() == history(repo.root) | dialogue_files(repo.root, "0000/sub/1")


def test_the_previous_root_applies_to_every_file_and_to_the_aliases(repo):
    repo.fill(history("/old/shop"))
    repo.write("plan.json", ["/old/shop/src"])
    repo.set_aliases(("/gone/photos", "/old/shop/photos"))
    repo.align()
    assert repo.read("plan.json") == [f"{repo.root}/src"]
    assert repo.aliases() == [("/gone/photos", f"{repo.root}/photos")]


def test_the_memory_alone_tells_of_a_move(repo):
    repo.write("plan.json", [repo.root])
    repo.align()
    repo.move("store")
    repo.align()
    assert repo.read("plan.json") == [str(repo.root)]


def test_full_applies_earlier_roots_that_are_gone(repo):
    repo.align()
    first = repo.move("second")
    repo.align()
    second = repo.move("third")
    repo.align()
    second.mkdir()
    repo.write("plan.json", [first / "a", second / "b"])
    assert repo.align()["replacements"] == 0
    repo.align("--full")
    assert repo.read("plan.json") == [f"{repo.root}/a", f"{second}/b"]


def test_a_wider_selection_catches_up_with_an_earlier_move(repo):
    repo.fill(history("/old/shop"))
    repo.align("--include", "dialogue.json")
    repo.align()
    assert repo.files() == history(repo.root)


@pytest.mark.parametrize("root", ["/app", "D:\\"])
def test_a_short_root_takes_only_itself_and_names_that_exist(repo, root):
    repo.fill(history(root))
    stays = [f"GET {stored(root, 'login')}", f"see {root} there"]
    repo.write("plan.json", [root, stored(root, "src/a.py"), *stays])
    repo.align()
    itself = f"{repo.root}/" if root.endswith("\\") else str(repo.root)
    assert repo.read("plan.json") == [itself, f"{repo.root}/src/a.py", *stays]


def test_the_root_slash_takes_only_paths_under_the_workspace(repo):
    repo.fill(history("/"))
    repo.align()
    assert repo.read(f"{FIRST}/dialogue.json")["path"] == f"{repo.workspace}/{FIRST}"
    assert '"/src/a.py"' in repo.read(STEP)["error"]


def test_another_name_for_the_root_is_drift_only_once_it_stops_leading_there(repo, home):
    link = home / "link"
    link.symlink_to(repo.root)
    repo.fill(history(link))
    repo.write("plan.json", [link])
    for arguments in ((), ("--root", link), ()):
        assert repo.align(*arguments)["rules"] == []
    link.unlink()
    repo.align()
    assert repo.read("plan.json") == [str(repo.root)]
    assert history(repo.root).items() <= repo.files().items()


def test_a_copy_heals_to_itself_and_leaves_its_original(repo, home):
    repo.fill(history(repo.root))
    repo.align()
    original, untouched = repo.root, snapshot(repo.root)
    repo.root = shutil.copytree(original, home / "copy")
    repo.align()
    assert repo.files() == history(repo.root)
    assert snapshot(original) == untouched


def test_a_quiet_boot_reads_and_writes_nothing(repo):
    repo.fill(history("/old/shop"))
    repo.align()
    untouched = snapshot(repo.root)
    assert repo.align()["files_scanned"] == 0
    assert repo.run("paths_align").stdout == f"Nothing to heal in {repo.workspace}.\n"
    assert snapshot(repo.root) == untouched


def test_only_a_new_or_changed_dialogue_has_its_folder_scanned(repo):
    repo.fill(history(repo.root, 3))
    repo.align()
    repo.fill(dialogue_files(repo.root, "0001") | dialogue_files(repo.root, "new"))
    assert repo.align()["files_scanned"] == 6
    assert repo.align("--full")["files_scanned"] == 12
    assert repo.align("--skip-key", "audit")["files_scanned"] == 12


def test_no_drift_applies_only_aliases_and_keeps_the_evidence(repo):
    repo.fill(history(repo.root))
    repo.write("plan.json", ["/gone/a", repo.root])
    repo.align()
    old = repo.move("store")
    repo.set_aliases(("/gone", "/there"))
    repo.align("--no-drift")
    assert repo.read("plan.json") == ["/there/a", str(old)]
    repo.align()
    assert repo.read("plan.json") == ["/there/a", str(repo.root)]


def test_a_broken_file_is_a_problem_once_and_is_healed_when_mended(repo):
    repo.fill(history("/old/shop"))
    whole = repo.files()[STEP]
    repo.write(STEP, whole[:-1])
    assert kinds(repo.align(code=2)) == ["invalid_json"]
    assert kinds(repo.align(), "warnings") == ["invalid_json"]
    assert kinds(repo.align("--check", code=2)) == ["invalid_json"]
    repo.write(STEP, whole[:-2])
    assert kinds(repo.align(code=2)) == ["invalid_json"]

    repo.move("store")
    assert kinds(repo.align(), "warnings") == ["invalid_json"]
    repo.write(STEP, whole)
    assert repo.align()["warnings"] == []
    assert repo.files() == history(repo.root)
    assert repo.align()["files_scanned"] == 0


@pytest.mark.parametrize("text", [b'{"title": ', b"", b'{"path": "/o/p/workspace/a", "x": tru}'])
def test_a_broken_dialogue_is_a_problem_only_if_its_path_is_needed(repo, text):
    repo.write("a/dialogue.json", text)
    repo.align("--no-drift")
    repo.migrate("/a/old", "/a/new")
    problems = repo.align(code=2)["problems"]
    assert [(p["path"], p["kind"]) for p in problems] == [("a/dialogue.json", "invalid_json")]
    assert kinds(repo.align(), "warnings") == ["invalid_json"]


def test_the_rules_of_a_left_file_follow_later_migrations(repo):
    repo.write("plan.json", b'["/data/a/x"')
    repo.migrate("/data/a", "/data/b", code=2)
    repo.migrate("/data/b/x", "/data/c")
    repo.write("plan.json", ["/data/a/x"])
    repo.align()
    assert repo.read("plan.json") == ["/data/c"]


@pytest.mark.parametrize("cancel", [["--undo"], ["--forget", "/data/a"]])
@pytest.mark.parametrize("record", [["--record"], []])
def test_undo_and_forget_cancel_a_retry(repo, cancel, record):
    repo.write("plan.json", b'["/data/a/x"')
    repo.migrate("/data/a", "/data/b", *record, code=2)
    repo.migrate(*cancel)
    repo.write("plan.json", ["/data/a/x"])
    assert repo.align()["replacements"] == 0


def test_check_exits_1_for_stale_paths_and_2_when_it_cannot_tell(repo, home):
    assert kinds(repo.align("--check", "--no-drift", code=2)) == ["config"]
    repo.write("plan.json", ["/gone/a"])
    assert kinds(repo.align("--check", code=2)) == ["config"]
    repo.align("--check", "--no-drift")
    repo.fill(history("/old/shop"))
    repo.align("--check", code=1)
    repo.align("--check", "--no-drift")
    repo.write("step_9.json", b'["/old/shop"')
    repo.align("--check", code=2)
    assert not repo.state.exists()


def test_a_root_with_no_workspace_yet_is_fine_but_cannot_be_checked(home):
    (home / ".paths_align.json").write_text("{}")
    run("paths_align")
    run("paths_align", "--check", code=2)
    run("paths_align", "--workspace", "typo", code=2)
    assert [path.name for path in home.iterdir()] == [".paths_align.json"]
