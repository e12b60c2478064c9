"""Several projects of one user, with runs that are killed, held up, repeated and undone."""

import shlex
import signal
import sys

import pytest
from applications import User, contents, read, slug, write
from harness import needs_program, run

needs_strace = needs_program("strace")


class Owner(User):
    """A user whose projects each have a note and a session that name them."""

    def open(self, name):
        folder = self.project(name)
        self.work(folder, "first")
        return folder

    def work(self, folder, name):
        write(folder / f"{name}.txt", f"{folder}/a\n")
        write(self.sessions(folder) / f"{name}.jsonl", ({"type": "user", "cwd": folder},))

    def sessions(self, folder):
        return self.home / ".claude/projects" / slug(folder)

    def assert_at(self, folder, *names):
        for name in "first", *names:
            assert (folder / f"{name}.txt").read_text() == f"{folder}/a\n"
            assert read(self.sessions(folder) / f"{name}.jsonl")[0]["cwd"] == str(folder)

    def start(self, folder, *arguments, **options):
        environment = {name: str(value) for name, value in self.environment.items()}
        return run("paths_align", "--root", folder, *arguments, env=environment, **options)

    def rename(self, old, new, *arguments, **options):
        return self.migrate(old, new, "--all", "--move", *arguments, **options)

    def kill_rename(self, old, new, call, count):
        """Returns whether the command got as far as that call."""
        self.environment["ASAN_OPTIONS"] = "detect_leaks=0"  # it cannot work under strace
        killer = "strace", "-fo/dev/null", f"-einject={call}:signal=KILL:when={count}"
        done = self.run(old, new, "--all", "--move", "-j1", wrapper=killer, code=None)
        assert done.returncode in (0, -signal.SIGKILL), done.stderr
        return done.returncode != 0

    def kill_before_any_change(self, old, new):
        """Stops a move whose journal is written, at the first file that it would replace."""
        assert self.kill_rename(old, new, "renameat2", 1)

    def run_printed(self, commands):
        assert commands
        for command in commands:
            program, *arguments = shlex.split(command)
            assert program == "paths_migrate"
            self.run(*arguments)


@pytest.fixture
def user(home):
    return Owner(home)


@pytest.fixture
def shop(user):
    return user.open("shop")


@pytest.fixture
def store(home):
    return home / "store"


@pytest.mark.threads
def test_many_projects_move_and_come_back_on_several_threads(user, home):
    names = [f"p{number}" for number in range(20)]
    for name in names:
        user.work(user.open(f"code/{name}"), "second")
    write(user.home / ".claude.json", {"projects": {f"{home}/code/{name}": {} for name in names}})
    before = contents(user.home), contents(home / "code")
    user.rename(home / "code", home / "work", "-j4")
    for name in names:
        user.assert_at(home / "work" / name, "second")
    user.migrate("--undo", "--all", "-j4")
    assert (contents(user.home), contents(home / "code")) == before


def test_memory_does_not_grow_by_a_buffer_for_each_project(user, home):
    def peak_kilobytes(count):
        for number in range(count):
            user.open(f"code/p{number}")
        measure = (
            "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
            "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
        )
        arguments = home / "code", home / "work", "--all", "--move", "-nq", "-j2"
        return int(user.run(*arguments, wrapper=(sys.executable, "-c", measure)).stdout)

    user.environment["ASAN_OPTIONS"] = "quarantine_size_mb=0"  # it would keep what was freed
    few = peak_kilobytes(10)
    assert peak_kilobytes(210) - few < 200 * 100


def test_a_link_stands_only_for_what_a_pattern_expects_there(user, shop, store, home):
    profiles = user.project("home/.config/Code/User/profiles")
    diary = write(home / "diary.txt", f"{shop}/a")
    settings = write(home / "elsewhere/settings.json", [f"{shop}/a"])
    (profiles / "notes").symlink_to(diary)
    (profiles / "work").symlink_to(settings.parent)
    user.migrate(shop, store, "--profile", "vscode", "--move")
    assert diary.read_text() == f"{shop}/a"
    assert read(settings) == [f"{store}/a"]


def test_a_copy_of_shared_memory_is_reported_as_in_the_preview(user, store):
    user.open("shop/api")
    twin = user.open("shop-api")
    write(user.sessions(twin) / "memory/MEMORY.md", f"See {twin}/a")
    preview = user.rename(twin, store, "--dry-run")
    report = user.rename(twin, store)
    assert (report["files"], report["notes"]) == (preview["files"], preview["notes"])
    assert "paths_align-copy" not in str(report)
    assert (user.sessions(store) / "memory/MEMORY.md").read_text() == f"See {store}/a"


@needs_strace
def test_the_lock_of_a_killed_run_is_gone_once_the_run_is_finished(user, shop, store):
    write(user.home / ".claude.json", {"projects": {str(shop): {}}})
    assert user.kill_rename(shop, store, "renameat2", 3)
    assert (user.home / ".claude.json.lock").is_dir()
    user.rename(shop, store)
    user.assert_at(store)
    assert list(user.home.glob(".claude.json.*")) == []
