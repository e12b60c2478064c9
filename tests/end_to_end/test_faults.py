"""Real processes that are killed, starved of space, raced and cut off from power."""

import contextlib
import fcntl
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from harness import BIN, DIALOGUES, Repo, history, kinds, needs_program, needs_root, snapshot

OLD = "/old/shop"
STEP = f"{DIALOGUES}/0000/turn_001/step_001.json"


@pytest.fixture
def inject(monkeypatch):
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")  # it cannot work under strace
    return lambda *faults: ("strace", "-fo/dev/null", *(f"-einject={one}" for one in faults))


@contextlib.contextmanager
def mounted(folder, *arguments):
    folder.mkdir(exist_ok=True)
    done = subprocess.run(
        ["mount", *arguments, folder], capture_output=True, text=True, check=False
    )
    if done.returncode:
        pytest.skip(f"cannot mount here: {done.stderr}")
    try:
        yield folder
    finally:
        subprocess.run(["umount", folder], check=True)


def assert_each_is_whole(repo, *size):
    old, new, files = history(OLD, *size), history(repo.root, *size), repo.files()
    assert files.keys() == old.keys()
    assert [path for path, content in files.items() if content not in (old[path], new[path])] == []


@pytest.mark.threads
def test_sigkill_at_random_moments(repo):
    size = 30, 5
    repo.fill(history(OLD, *size))
    repo.align()
    chance = random.Random(1)
    half_done = 0
    for attempt in range(40):
        repo.migrate("--undo")
        assert repo.files() == history(OLD, *size)
        for _ in range(2):  # the second kill may hit the recovery
            # Waiting for one file to be replaced aims the kill at the commit.
            watched = repo.workspace / chance.choice(list(history(OLD, *size)))
            identity = watched.stat().st_ino
            with repo.start("paths_align", "-q") as process:
                while process.poll() is None and watched.stat().st_ino == identity:
                    pass
                process.kill()
            assert_each_is_whole(repo, *size)
            half_done += repo.files() not in (history(OLD, *size), history(repo.root, *size))
        repo.align()
        assert repo.files() == history(repo.root, *size)
        if attempt >= 3 and half_done >= 3:
            break
    assert half_done >= 3, "too few kills landed inside the commit"


@needs_program("strace")
def test_a_killed_run_is_reported_by_a_preview_and_finished_after_another_move(repo, inject):
    repo.fill(history(OLD))
    repo.run("paths_align", wrapper=inject("renameat2:signal=KILL:when=4"), code=-signal.SIGKILL)
    assert repo.files() not in (history(OLD), history(repo.root))
    repo.fill(history(OLD, 1, 2))  # the application saves over a dialogue and adds a step
    repo.move("store")
    untouched = snapshot(repo.root)
    assert kinds(repo.align("--dry-run", code=2)) == ["interrupted"]
    assert snapshot(repo.root) == untouched
    assert repo.align()["notes"] == ["Finished an interrupted run."]
    assert repo.files() == history(repo.root) | history(repo.root, 1, 2)


@needs_program("strace")
def test_repeating_a_killed_undo_goes_back_only_one_run(repo, inject):
    repo.fill(history("/older/shop"))
    repo.migrate("/older/shop", OLD)
    repo.align()
    repo.run(
        "paths_migrate",
        "--undo",
        wrapper=inject("renameat2:signal=KILL:when=3"),
        code=-signal.SIGKILL,
    )
    repo.migrate("--undo")
    assert repo.files() == history(OLD)


@needs_program("strace")
@pytest.mark.parametrize(("moment", "is_healed"), [("utimensat", False), ("renameat2", True)])
def test_ctrl_c_ends_with_all_old_or_all_new(repo, inject, moment, is_healed):
    repo.fill(history(OLD))
    interrupt = inject(f"{moment}:signal=INT:when=3")
    repo.run(
        "paths_align",
        *("-j1", "--", "touch", "started"),
        wrapper=interrupt,
        code=-signal.SIGINT,
        # A background job starts with this signal ignored, and the command rightly keeps that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert repo.files() == history(repo.root if is_healed else OLD)
    assert not (repo.root / "started").exists()
    repo.align("--dry-run")


@needs_program("strace")
@pytest.mark.parametrize("link_error", [None, "ENOSYS", "EIO", "EMLINK"])
def test_a_file_system_without_exchange_or_hard_links(repo, inject, link_error):
    """A cloud folder refuses a hard link with an error of its own, so any error must do."""
    faults = ["renameat2:error=EINVAL"] + ([f"linkat:error={link_error}"] if link_error else [])
    repo.fill(history(OLD))
    repo.align(wrapper=inject(*faults))
    assert repo.files() == history(repo.root)
    repo.migrate("--undo", wrapper=inject(*faults))
    assert repo.files() == history(OLD)


@needs_program("strace")
@pytest.mark.parametrize(
    ("fault", "is_rewritten"), [("EIO:when=1", False), ("EIO:when=2", False), ("ENOSYS", True)]
)
def test_a_fault_in_the_early_write_back_of_a_long_log(repo, inject, fault, is_rewritten):
    """The first call starts it and the second waits for it. A refusal is no fault of the disk."""

    def log(root):
        return (json.dumps({"cwd": root, "text": "x" * 9000}) + "\n").encode() * 1000

    repo.write("long.jsonl", log(OLD))
    arguments = "-j", "1", "--include", "long.jsonl", OLD, repo.root
    wrapper = inject(f"sync_file_range:error={fault}")
    report = repo.migrate(*arguments, wrapper=wrapper, code=0 if is_rewritten else 2)
    assert kinds(report) == ([] if is_rewritten else ["io"])
    assert repo.files() == {"long.jsonl": log(str(repo.root) if is_rewritten else OLD)}


@pytest.mark.threads
def test_eight_boots_at_once_heal_once(repo):
    repo.fill(history(OLD, 30))
    boots = [repo.start("paths_align", "--json") for _ in range(8)]
    reports = [json.loads(boot.communicate(timeout=100)[0]) for boot in boots]
    assert [boot.returncode for boot in boots] == [0] * 8
    assert sorted(report["files_changed"] for report in reports) == [0] * 7 + [90]
    assert repo.files() == history(repo.root, 30)


def test_a_second_run_waits_for_the_lock_but_a_preview_does_not(repo):
    repo.align()
    repo.fill(history(OLD))
    with (repo.state / "lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        waiting = repo.start("paths_align")
        assert repo.align("--dry-run")["files_changed"] == 6
        with pytest.raises(subprocess.TimeoutExpired):
            waiting.wait(0.3)
    waiting.communicate(timeout=30)
    assert (waiting.returncode, repo.files()) == (0, history(repo.root))


@pytest.mark.parametrize("written", [None, -3])
def test_a_file_that_is_open_for_writing_is_left_and_healed_later(repo, written):
    repo.fill(history(OLD))
    content = repo.files()[STEP]
    with (repo.workspace / STEP).open("wb", buffering=0) as writer:
        done = writer.write(content[:written])
        report = repo.align(code=2)
        assert (kinds(report), report["files_changed"]) == (["busy"], 5)
        writer.write(content[done:])
    repo.align()
    assert repo.files() == history(repo.root)


@needs_root
def test_a_full_disk_replaces_no_file(home):
    with mounted(home / "small", "-t", "tmpfs", "-o", "size=1m", "tmpfs") as disk:
        repo = Repo(disk / "shop")
        repo.fill(history(OLD, 10))
        ballast = disk / "ballast"
        for free_blocks in (0, 1, 10, 30, 31):
            ballast.write_bytes(b"")
            room = os.statvfs(disk)
            ballast.write_bytes(b"x" * (room.f_bavail - free_blocks) * room.f_bsize)
            report = repo.align(code=2)
            assert (kinds(report), report["files"]) == (["io"], [])
            assert repo.files() == history(OLD, 10)
        ballast.unlink()
        repo.align()
        assert repo.files() == history(repo.root, 10)


def test_a_limit_on_file_size_replaces_no_file(repo):
    repo.fill(history(OLD))
    repo.write("plan.json", [OLD, "x" * 100_000])
    before = repo.files()
    assert kinds(repo.align(wrapper=("prlimit", "--fsize=50000"), code=2)) == ["io"]
    assert repo.files() == before


@needs_root
def test_a_file_on_another_file_system_is_sent_to_its_own_workspace(repo):
    with mounted(repo.workspace / "volume", "-t", "tmpfs", "tmpfs") as volume:
        repo.write("volume/plan.json", ["/a/old"])
        for arguments in (["--dry-run"], []):
            (problem,) = repo.migrate("/a/old", "/a/new", *arguments, code=2)["problems"]
            assert problem["kind"] == "io" and "--workspace" in problem["message"]
        assert repo.migrate("/a/old", "/a/new", "--workspace", volume)["files_changed"] == 1


@needs_root
def test_a_bind_mount_is_a_problem_in_the_preview_too(repo):
    folder = repo.write("volume/plan.json", ["/a/old"]).parent
    with mounted(folder, "--bind", folder):
        preview = repo.migrate("/a/old", "/a/new", "-n", code=2)
        assert repo.migrate("/a/old", "/a/new", code=2) == preview | {"dry_run": False}


@needs_root
def test_also_files_may_be_on_another_disk_than_the_workspace(repo):
    repo.configure(also=["/editor.json"])
    settings = repo.root / "editor.json"
    settings.write_text('["/a/old"]')
    names = set(repo.root.iterdir())
    with mounted(repo.workspace, "-t", "tmpfs", "tmpfs"):
        repo.write("plan.json", ["/a/old"])
        assert repo.migrate("/a/old", "/a/new")["files_changed"] == 2
        assert settings.read_text() == '["/a/new"]'
        repo.migrate("--undo")
    assert settings.read_text() == '["/a/old"]'
    assert set(repo.root.iterdir()) == names


@needs_root
@pytest.mark.parametrize(("inherits", "code"), [("workspace", 0), ("workspace/agents", 2)])
def test_preview_and_run_agree_on_a_group_that_the_user_lacks(inherits, code):
    user = ("setpriv", "--reuid=1234", "--regid=1234", "--clear-groups")
    if subprocess.run([*user, "test", "-x", BIN / "paths_migrate"], check=False).returncode:
        pytest.skip("other users cannot reach the commands")
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        repo = Repo(Path(folder) / "shop")
        file = repo.write("agents/plan.json", ["/a/old"])
        for path in (repo.workspace, file.parent, file):
            os.chown(path, 1234, 4321)
        (repo.root / inherits).chmod(0o2775)
        preview = repo.migrate("/a/old", "/a/new", "-n", wrapper=user, code=code)
        report = repo.migrate("/a/old", "/a/new", wrapper=user, code=code)
        assert report == preview | {"dry_run": False}
        assert file.stat().st_gid == 4321


APPENDER = """
import os, random, sys, time
log, name, stop = sys.argv[1:]
count = 0
while not os.path.exists(stop):
    with open(log, "a") as file:
        file.write(f'["{name} {count}", "/a/0"]\\n')
    count += 1
    time.sleep(random.choice([0, 0, 0.002, 0.02, 0.2]) * random.random())
print(count)
"""


@pytest.mark.skipif(not os.path.isdir("/dev/shm"), reason="needs a tmpfs")
def test_four_live_appenders_lose_no_line():
    """PATHS_ALIGN_STRESS_SECONDS makes it longer."""
    deadline = time.monotonic() + float(os.environ.get("PATHS_ALIGN_STRESS_SECONDS", "3"))
    runs = rewrites = lines = 0
    while time.monotonic() < deadline or not rewrites:
        # Each round has a new log, since no run can overtake the appenders on a long one.
        with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
            repo = Repo(Path(folder) / "shop")
            log, stop = repo.write("a.jsonl", b""), repo.root / "stop"
            command = [sys.executable, "-c", APPENDER, log]
            appenders = {
                name: subprocess.Popen([*command, name, stop], stdout=subprocess.PIPE)
                for name in "abcd"
            }
            end = time.monotonic() + 3
            while time.monotonic() < end:
                paths = ("/a/0", "/a/one") if runs % 2 else ("/a/one", "/a/0")
                report = repo.migrate(*paths, "--include", "*.jsonl", code=None)
                assert set(kinds(report)) <= {"busy"}
                runs += 1
                rewrites += report["files_changed"]
            stop.touch()
            counts = {name: int(process.communicate()[0]) for name, process in appenders.items()}
            repo.migrate("--prune")
            found = [json.loads(line)[0] for line in log.read_text().splitlines()]
            assert sorted(found) == sorted(f"{n} {i}" for n in counts for i in range(counts[n]))
            lines += len(found)
    print(f"{runs} runs, {rewrites} of which replaced the log; {lines} lines, none lost")


@needs_root
@needs_program("strace", "mkfs.ext4", "xfs_io")
@pytest.mark.parametrize("dialogues", [2, 20], ids=["flushed one by one", "flushed at once"])
@pytest.mark.parametrize(
    "moment",
    [
        "utimensat:when=3",
        "rename:when=1",
        "renameat2:when=2",
        "renameat2:when=6",
        "rename:when=3",
        None,
    ],
)
def test_a_power_cut(home, inject, dialogues, moment):
    image = home / "disk.img"
    subprocess.run(["mkfs.ext4", "-q", image, "16M"], check=True, capture_output=True)
    options = "-o", "loop,noauto_da_alloc", image  # the default would hide a missing flush
    with mounted(home / "disk", *options) as disk:
        repo = Repo(disk / "shop")
        repo.fill(history(OLD, dialogues))
        subprocess.run(["sync", "-f", disk], check=True)
        if moment:
            repo.run(
                "paths_align", "-j1", wrapper=inject(f"{moment}:signal=KILL"), code=-signal.SIGKILL
            )
        else:
            repo.align()
        # With -f the renames reach the disk and unflushed content does not: the worst case.
        subprocess.run(
            ["xfs_io", "-x", "-c", "shutdown -f" if moment else "shutdown", disk], check=True
        )
    with mounted(home / "disk", *options):
        assert_each_is_whole(repo, dialogues)
        if moment:
            repo.align()
        assert repo.files() == history(repo.root, dialogues)
        repo.migrate("--undo")
        assert repo.files() == history(OLD, dialogues)
