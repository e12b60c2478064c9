#!/usr/bin/env python3
"""Times the commands against other tools, and against the least that the work can cost.

Whole processes run in turns on generated workspaces, and each figure is a median. A missed target
is only reported; the exit code is 1 if a command fails or our output is not exact. Needs Linux.
"""

from __future__ import annotations

import argparse
import os
import platform
import shutil
import sys
import tempfile
from pathlib import Path

from chart import chart
from results import Results
from runner import BenchError, Runner
from sections import SECTIONS
from setting import Bench

PROJECT = Path(__file__).resolve().parents[2]


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    listing = "\n".join(f"  {name:9} {run.__doc__}" for name, run in SECTIONS.items())
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog=f"sections:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("sections", nargs="*", metavar="SECTION", help="default: all of them")
    add("--rounds", type=positive, default=3, help="for rewrites; quick work gets 5 times as many")
    add("--dialogues", type=positive, default=400, help="49 files each; sizes the large files too")
    add("--bin", type=Path, default=PROJECT / "build/bin", help="folder with the two commands")
    add("--scratch", type=Path, help="folder on the disk to measure (default: the temporary one)")
    add("--tmpfs", type=Path, default=Path("/dev/shm"), help="folder in memory (default: /dev/shm)")
    add("--chart", type=Path, metavar="FILE", help="write the ratios as an SVG bar chart")
    arguments = parser.parse_args()
    for name in arguments.sections:
        if name not in SECTIONS:
            parser.error(f"there is no section {name}; choose from {', '.join(SECTIONS)}")
    return arguments


def check_tools(commands: Path) -> None:
    if sys.platform != "linux":
        raise BenchError("the floors and the memory figures use Linux system calls")
    for name in ("paths_align", "paths_migrate"):
        if not (commands / name).is_file():
            raise BenchError(f"{commands / name} is missing. Run ./dev build, or pass --bin")
    for tool in ("rg", "sd", "sed", "xargs", "sync"):
        if shutil.which(tool) is None:
            raise BenchError(f"{tool} is not on PATH. Install it, or run ./dev bench")


def describe_machine(runner: Runner) -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    models = [line.partition(": ")[2] for line in lines if line.startswith("model name")]
    processor = f"{len(os.sched_getaffinity(0))} cores of {(models or [platform.machine()])[0]}"
    disk = runner.file_system_of(runner.scratch)
    tools = [runner.output([tool, "--version"]).splitlines()[0] for tool in ("rg", "sd")]
    python = f"Python {platform.python_version()}"
    return ", ".join([processor, f"Linux {platform.release()}", disk, *tools, python])


def main() -> int:
    arguments = parse_arguments()
    results = Results()
    try:
        check_tools(arguments.bin)
        with tempfile.TemporaryDirectory(prefix="bench-", dir=arguments.scratch) as scratch:
            runner = Runner(Path(scratch).resolve())
            print(describe_machine(runner))
            commands = arguments.bin.resolve()
            bench = Bench(
                runner, results, commands, arguments.dialogues, arguments.rounds, arguments.tmpfs
            )
            for name in arguments.sections or SECTIONS:
                print(f"\n== {name}: {SECTIONS[name].__doc__}", flush=True)
                SECTIONS[name](bench)
            results.print_summary()
            if arguments.chart:
                arguments.chart.write_text(chart(results.ratios), encoding="utf-8")
            print(f"\nDeleting {scratch}; some disks take minutes for that.", flush=True)
    except (BenchError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
