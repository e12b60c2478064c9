"""Runs whole processes in turns, and measures their time and memory."""

from __future__ import annotations

import os
import shlex
import statistics
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent


class BenchError(Exception):
    pass


@dataclass
class Contender:
    name: str
    command: Sequence[str | Path]
    # Neither of these is timed. What the check returns is printed beside the figures.
    prepare: Callable[[], None] = lambda: None
    check: Callable[[], str] = lambda: ""
    exit_code: int = 0
    once: bool = False  # too slow for every round, and no target depends on it
    seconds: list[float] = field(default_factory=list)
    peak_bytes: int = 0
    remark: str = ""

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)


class Runner:
    """Starts every process in `scratch`, which also holds its home."""

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        (scratch / "home").mkdir()
        self.environment = {
            "HOME": str(scratch / "home"),
            "PATH": os.environ.get("PATH", os.defpath),
            "LC_ALL": "C.UTF-8",
        }
        self.floor = self._compile("floor")
        self._measure = self._compile("measure")

    def _compile(self, name: str) -> Path:
        program = self.scratch / name
        compiler = shlex.split(os.environ.get("CXX", "c++"))
        options = ["-std=c++20", "-O2", "-pthread", "-Wl,--as-needed"]
        self.output([*compiler, *options, HERE / f"{name}.cpp", "-lsimdjson", "-o", program])
        return program

    def output(self, command: Sequence[str | Path], exit_code: int = 0) -> str:
        done = subprocess.run(
            command,
            cwd=self.scratch,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
        if done.returncode != exit_code:
            line = shlex.join(map(str, command))
            raise BenchError(f"{line} exited with {done.returncode}:\n{done.stderr[-2000:]}")
        return done.stdout

    def file_system_of(self, folder: Path) -> str:
        return self.output(["df", "--output=fstype", folder.resolve()]).split()[-1]

    def time(self, contender: Contender) -> None:
        contender.prepare()
        figures = self.output([self._measure, *contender.command], contender.exit_code)
        seconds, kibibytes = figures.split()
        contender.seconds.append(float(seconds))
        contender.peak_bytes = max(contender.peak_bytes, int(kibibytes) * 1024)
        contender.remark = contender.check()

    def race(self, contenders: Sequence[Contender], rounds: int, warm_up: bool = False) -> None:
        """Each round starts one contender further on, so that none always follows the same one."""
        if warm_up:
            for contender in contenders:
                self.time(contender)
                contender.seconds.clear()
        for number in range(rounds):
            first = number % len(contenders)
            for contender in [*contenders[first:], *contenders[:first]]:
                if not (contender.once and contender.seconds):
                    self.time(contender)
