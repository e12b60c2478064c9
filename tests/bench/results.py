"""Prints the figures, and judges them against the targets."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from runner import Contender

MEGABYTE = 1e6


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    limit: float | None = None
    aim: float | None = None

    def verdict(self) -> str:
        if self.limit is None:
            return ""
        if self.value > self.limit:
            return "MISSED"
        if self.aim is None:
            return "met"
        return "met, and the aim" if self.value <= self.aim else "met, not the aim"


def _duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.1f} ms"


def _print_figures(heading: str, figures: Sequence[Figure], digits: int) -> None:
    if figures:
        print(f"\n{heading:58}{'now':>8}{'limit':>8}{'aim':>8}")
    for figure in figures:
        bounds = "".join(f"{'' if b is None else f'{b:g}':>8}" for b in (figure.limit, figure.aim))
        print(f"  {figure.name:56}{figure.value:8.{digits}f}{bounds}  {figure.verdict()}".rstrip())


class Results:
    def __init__(self) -> None:
        self.ratios: list[Figure] = []
        self._memory: list[Figure] = []
        self._times: list[Figure] = []
        self._skipped: list[str] = []

    def print_times(self, contenders: Sequence[Contender]) -> None:
        print(f"{'':40}{'median':>10}{'fastest':>10}{'slowest':>10}{'runs':>6}{'peak':>10}")
        for each in contenders:
            times = (each.median, min(each.seconds), max(each.seconds))
            columns = "".join(f"{_duration(seconds):>10}" for seconds in times)
            columns += f"{len(each.seconds):6}{each.peak_bytes / MEGABYTE:7.1f} MB"
            print(f"  {each.name:38}{columns}  {each.remark}".rstrip(), flush=True)

    def ratio(
        self,
        name: str,
        ours: Contender,
        other: Contender,
        limit: float | None = None,
        aim: float | None = None,
    ) -> None:
        self.ratios.append(Figure(name, ours.median / other.median, limit, aim))

    def memory(self, name: str, ours: Contender, limit_bytes: float) -> None:
        limit = round(limit_bytes / MEGABYTE)
        self._memory.append(Figure(name, ours.peak_bytes / MEGABYTE, limit))

    def milliseconds(self, name: str, ours: Contender, limit: float) -> None:
        self._times.append(Figure(name, ours.median * 1000, limit))

    def skip(self, reason: str) -> None:
        self._skipped.append(reason)
        print(f"SKIPPED: {reason}")

    def print_summary(self) -> None:
        _print_figures("Ratio of median times", self.ratios, 3)
        _print_figures("Median time, ms", self._times, 1)
        _print_figures("Peak memory, MB", self._memory, 1)
        for reason in self._skipped:
            print(f"\nSKIPPED: {reason}")
