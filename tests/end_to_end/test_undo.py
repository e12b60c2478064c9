"""Undo, what is kept of a file, and the state folder."""

import datetime
import os
import shutil
import stat
import subprocess
import time

import pytest
from harness import history, kinds, needs_plain_user, needs_program, needs_root, snapshot

OLD = ["/a/old"]


@pytest.mark.threads
def test_undo_restores_files_aliases_and_memory(repo):
    repo.fill(history(repo.root, 50))
    repo.set_aliases(("/x/a", repo.root / "a"))
    repo.align()
    memory = repo.read(".paths_align/memory.json")
    old = repo.move("store")
    repo.align()
    repo.align("--full")

    untouched = snapshot(repo.root)
    preview = repo.migrate("--undo", "--dry-run")
    assert snapshot(repo.root) == untouched
    assert repo.migrate("--undo") == preview | {"dry_run": False}
    assert repo.files() == history(old, 50)
    assert repo.aliases() == [("/x/a", f"{old}/a")]
    stood_at = {"root": str(repo.root), "workspace": str(repo.workspace)}
    assert repo.read(".paths_align/memory.json") == memory | {"other_names": [stood_at]}
    assert repo.align()["files_changed"] == 150


def test_three_runs_are_kept_also_through_a_move(repo):
    repo.write("plan.json", ["/v/0"])
    for number in range(5):
        repo.migrate(f"/v/{number}", f"/v/{number + 1}")
    assert len(list((repo.state / "runs").iterdir())) == 6
    repo.move("store")
    for number in (4, 3, 2):
        repo.migrate("--undo")
        assert repo.read("plan.json") == [f"/v/{number}"]
    assert repo.run("paths_migrate", "--undo").stdout == "Nothing to undo.\n"


def test_undo_takes_back_a_record_and_a_forget(repo):
    repo.migrate("/x/a", "/x/b", "--record")
    repo.migrate("--forget", "/x/a")
    repo.migrate("--undo")
    assert repo.aliases() == [("/x/a", "/x/b")]
    repo.migrate("--undo")
    assert not (repo.workspace / "path_aliases.json").exists()


def test_undo_leaves_newer_work_as_a_problem(repo):
    for name in "abc":
        repo.write(f"{name}/plan.json", OLD)
    repo.migrate("/a/old", "/a/new")
    repo.write("a/plan.json", ["newer"])
    shutil.rmtree(repo.workspace / "b")
    assert kinds(repo.migrate("--undo", code=2)) == ["changed", "changed"]
    assert (repo.read("a/plan.json"), repo.read("c/plan.json")) == (["newer"], OLD)
    assert not (repo.workspace / "b").exists()


def test_undo_keeps_appended_lines_and_a_changed_mode(repo):
    log = repo.write("a.jsonl", b'"/a/old/1"\n"/a/old/2"\n')
    repo.migrate("/a/old", "/a/newer", "--include", "*.jsonl")
    with log.open("a") as file:
        file.write('"/a/newer/3"\n')
    log.chmod(0o600)
    repo.migrate("--undo")
    assert log.read_bytes() == b'"/a/old/1"\n"/a/old/2"\n"/a/newer/3"\n'
    assert stat.S_IMODE(log.stat().st_mode) == 0o600


def test_undo_gives_an_untouched_file_its_old_time(repo):
    file = repo.write("plan.json", OLD)
    os.utime(file, ns=(10**18, 10**18 + 5))
    repo.migrate("/a/old", "/a/new")
    repo.migrate("--undo")
    assert file.stat().st_mtime_ns == 10**18 + 5


def test_a_preview_of_undo_shows_each_change(repo):
    repo.write("a.jsonl", b'1\n["/a/old/x"]\n')
    repo.migrate("/a/old", "/a/newer", "--include", "*.jsonl")
    untouched = snapshot(repo.root)
    (change,) = repo.migrate("--undo", "-n", "--diff")["changes"]
    assert (change["line"], change["before"], change["after"]) == (
        2,
        '["/a/newer/x"]',
        '["/a/old/x"]',
    )
    assert snapshot(repo.root) == untouched


def test_the_state_holds_one_copy_which_history_lists_and_prune_deletes(repo):
    def kept():
        return sum(path.stat().st_size for path in repo.state.rglob("*") if path.is_file())

    content = (b'["/v/0", "' + b"x" * 4000 + b'"]\n') * 2600
    log = repo.write("a.jsonl", content)
    repo.align()
    for number in range(3):
        report = repo.migrate(f"/v/{number}", f"/v/{number + 1}", "--include", "*.jsonl")
        assert any("10.4 MB" in note and "--prune" in note for note in report["notes"])
        assert len(content) < kept() < len(content) * 1.01

    runs = repo.migrate("--history")["history"]
    assert [(run["rules"][0]["new"], run["files"]) for run in runs] == [
        (f"/v/{n}", 1) for n in (3, 2, 1)
    ]
    assert [run["size"] > len(content) for run in runs] == [True, False, False]
    made = datetime.datetime.strptime(runs[0]["time"], "%Y-%m-%dT%H:%M:%S%z")
    assert abs(made.timestamp() - time.time()) < 600
    assert "/v/2 -> /v/3" in repo.run("paths_migrate", "--history").stdout

    repo.migrate("--undo")
    repo.migrate("--undo")
    memory = (repo.state / "memory.json").read_bytes()
    repo.migrate("--prune", "-n")
    assert len(repo.migrate("--history")["history"]) == 1
    repo.migrate("--prune")
    assert repo.migrate("--history")["history"] == []
    assert not list((repo.state / "runs").iterdir())
    assert (repo.state / "memory.json").read_bytes() == memory
    assert log.read_bytes() == content.replace(b"/v/0", b"/v/1")


def test_undo_can_be_repeated_for_a_file_that_was_busy(repo):
    file = repo.write("plan.json", OLD)
    repo.migrate("/a/old", "/a/new")
    with file.open("a"):
        assert kinds(repo.migrate("--undo", code=2)) == ["busy"]
    repo.migrate("--undo")
    assert repo.read("plan.json") == OLD


def test_undo_does_not_follow_a_damaged_record(repo):
    repo.write("plan.json", OLD)
    repo.migrate("/a/old", "/a/new")
    (repo.state / "runs/1/edits-0").write_text("junk")
    assert kinds(repo.migrate("--undo", code=2)) == ["state"]
    assert repo.read("plan.json") == ["/a/new"]


@pytest.mark.parametrize(("new", "advance"), [("/a/newer", 0), ("/a/new", 2 * 10**9)])
@pytest.mark.parametrize("mode", [0o400, 0o664])
def test_mode_and_times_stay_and_an_unmatched_file_is_not_written(repo, new, advance, mode):
    file, other = repo.write("plan.json", OLD), repo.write("a/plan.json", ["/a/other"])
    file.chmod(mode)
    os.utime(file, ns=(10**18 + 1, 10**18 + 123))
    untouched = snapshot(other.parent)
    repo.migrate("/a/old", new)
    info = file.stat()
    assert (stat.S_IMODE(info.st_mode), info.st_atime_ns) == (mode, 10**18 + 1)
    assert info.st_mtime_ns == 10**18 + 123 + advance
    assert repo.read("plan.json") == [new]
    assert snapshot(other.parent) == untouched


@needs_program("setfacl")
def test_extended_attributes_and_acls_stay_and_none_is_gained(repo):
    def attributes(path):
        return {name: os.getxattr(path, name) for name in os.listxattr(path)}

    marked, plain = repo.write("plan.json", OLD), repo.write("step_1.json", OLD)
    try:
        os.setxattr(marked, "user.tag", b"\0blue")
    except OSError as error:
        pytest.skip(f"no extended attributes here: {error}")
    subprocess.run(["setfacl", "-m", "u:4321:r,u::r", marked], check=True)
    subprocess.run(["setfacl", "-dm", "u:1234:rw", repo.workspace], check=True)
    before = attributes(marked)
    assert repo.migrate("/a/old", "/a/new")["files_changed"] == 2
    assert (attributes(marked), attributes(plain)) == (before, {})


def test_a_hard_linked_backup_stays_as_it_was(repo, home):
    file = repo.write("plan.json", OLD)
    before = file.read_bytes()
    os.link(file, home / "backup")
    os.link(file, repo.workspace / "step_1.json")
    repo.migrate("/a/old", "/a/new")
    assert repo.read("plan.json") == repo.read("step_1.json") == ["/a/new"]
    assert (home / "backup").read_bytes() == before


@needs_root
def test_root_leaves_everything_to_the_workspaces_owner(repo):
    repo.write("plan.json", OLD)
    for path in (repo.workspace, *repo.workspace.rglob("*")):
        os.chown(path, 1234, 4321)
    repo.migrate("/a/old", "/a/new", "--record")
    repo.align()
    assert {(p.stat().st_uid, p.stat().st_gid) for p in repo.workspace.rglob("*")} == {(1234, 4321)}


@needs_plain_user
@pytest.mark.parametrize(("locked", "mode"), [("a/plan.json", 0), ("a", 0), ("a", 0o500)])
def test_what_cannot_be_read_or_written_is_named_and_retried(repo, locked, mode):
    repo.write("a/plan.json", OLD)
    repo.write("b/plan.json", OLD)
    (repo.workspace / locked).chmod(mode)
    preview = repo.migrate("/a/old", "/a/new", "-n", code=2)
    report = repo.migrate("/a/old", "/a/new", code=2)
    assert kinds(report) == ["io"] and preview == report | {"dry_run": True}
    assert kinds(repo.align(code=2)) == ["io"]
    (repo.workspace / locked).chmod(0o700)
    assert (repo.read("a/plan.json"), repo.read("b/plan.json")) == (OLD, ["/a/new"])
    repo.align()
    assert repo.read("a/plan.json") == ["/a/new"]


@needs_plain_user
def test_a_read_only_workspace_fails_only_if_it_is_stale(repo):
    repo.fill(history(repo.root))
    repo.workspace.chmod(0o500)
    assert kinds(repo.align(), "warnings") == ["io"]
    repo.move("store")
    assert repo.align(code=2)["files"] == []
    repo.workspace.chmod(0o700)


@needs_program("git")
def test_the_state_is_private_ignores_itself_and_may_be_deleted(repo):
    repo.fill(history("/old/shop"))
    repo.align()
    assert stat.S_IMODE(repo.state.stat().st_mode) == 0o700
    subprocess.run(["git", "init", "-q", repo.root], check=True)
    seen = subprocess.check_output(["git", "-C", repo.root, "status", "-suall"], text=True)
    assert "plan.json" in seen and ".paths_align" not in seen
    shutil.rmtree(repo.state)
    repo.move("store")
    repo.align()
    assert repo.files() == history(repo.root)


@pytest.mark.parametrize(
    ("name", "old", "new", "remedy"),
    [
        ("version", b"2", b"3", "Upgrade"),
        ("memory.json", b'"version": 2', b'"version": 3', "Upgrade"),
        ("runs/1.done", b"version 2", b"version 3", "newer release"),
        ("runs/1.done", b"plan.json", b"plan.jsom", "damaged"),
    ],
)
def test_newer_or_damaged_state_is_refused_and_kept(repo, name, old, new, remedy):
    repo.fill(history("/old/shop"))
    repo.align()
    file = repo.state / name
    file.write_bytes(file.read_bytes().replace(old, new))
    untouched = snapshot(repo.root)
    assert remedy in repo.migrate("--undo", code=2)["problems"][0]["message"]
    assert snapshot(repo.root) == untouched


def test_damaged_memory_is_a_warning_and_the_dialogues_still_tell(repo):
    repo.fill(history(repo.root))
    repo.align()
    for name in ("memory.json", "dialogues"):
        (repo.state / name).write_bytes(b"\0junk")
    repo.move("store")
    assert kinds(repo.align(), "warnings") == ["state"]
    assert repo.files() == history(repo.root)


@pytest.mark.parametrize("name", [".paths_align", ".paths_align/runs"])
def test_state_behind_a_link_is_refused(repo, home, name):
    (home / "elsewhere/1").mkdir(parents=True)
    (repo.workspace / name).parent.mkdir(exist_ok=True)
    (repo.workspace / name).symlink_to(home / "elsewhere")
    untouched = snapshot(home / "elsewhere")
    assert kinds(repo.align(code=2)) == ["state"]
    assert snapshot(home / "elsewhere") == untouched
