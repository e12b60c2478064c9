"""A user with several projects, which an agent has worked in."""

import shlex
import signal

from applications import User, read, slug, write
from harness import run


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
