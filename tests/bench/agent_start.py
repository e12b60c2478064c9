"""What `alias claude='paths_align --all -- claude'` adds to each start."""

from __future__ import annotations

from runner import BenchError, Contender
from setting import Bench

LIMIT_MILLISECONDS = 10


def start(bench: Bench) -> None:
    """paths_align --all -- CMD with nothing to do, in a project and outside one"""
    home = bench.runner.scratch / "home"
    project = home / "code/shop"
    (project / ".git").mkdir(parents=True)
    for number in range(bench.dialogues):
        (project / f"src/part{number}").mkdir(parents=True)
    gate = [bench.commands / "paths_align", "--all", "--", "true"]
    contenders = [
        Contender(name, ["sh", "-c", 'cd "$0" && exec "$@" 2>&1', folder, *command])
        for name, folder, command in [
            ("in a project", project / "src", gate),
            ("outside a project", home, gate),
            ("floor: the command alone", home, ["true"]),
        ]
    ]
    for contender in contenders:
        if said := bench.runner.output(contender.command):
            raise BenchError(f"a start {contender.name} should be silent, and says: {said}")
    bench.race(contenders, quick=True)
    for contender in contenders[:2]:
        bench.results.milliseconds(f"A start {contender.name}", contender, LIMIT_MILLISECONDS)
