"""Repair the absolute paths that are stored in files, after a folder has moved.

Each function does what one command does, and its keyword arguments are that command's options. A
failure is logged as a warning and gives a report whose `ok` is false.
"""

from __future__ import annotations

import os
import sys

from ._report import AlignError, Report

__all__ = [
    "AlignError",
    "Report",
    "align_all_paths",
    "doctor",
    "forget_alias",
    "history",
    "init_config",
    "list_aliases",
    "list_profiles",
    "migrate_paths",
    "prune",
    "undo",
]

TYPE_CHECKING = False  # importing typing would take longer than a run with nothing to heal
if TYPE_CHECKING:
    from collections.abc import Iterable
    from types import FrameType

    from _typeshed import StrOrBytesPath


def align_all_paths(
    root: StrOrBytesPath | None = None,
    *,
    workspace: StrOrBytesPath | None = None,
    dry_run: bool = False,
    full: bool = False,
    strict: bool = False,
    drift: bool = True,
    all: bool = False,
    profiles: Iterable[str] = (),
    also: Iterable[StrOrBytesPath] = (),
    include: Iterable[str] = (),
    exclude: Iterable[str] = (),
    skip_keys: Iterable[str] = (),
    links: bool = False,
    blobs: bool = False,
    check: bool = False,
    diff: bool = False,
    jobs: int | None = None,
    at_start: bool = False,
) -> Report:
    """Heal root drift and apply the recorded aliases. Call it before anything reads the workspace.

    Without `root`, the root is PATHS_ALIGN_ROOT, or is found at or above the caller's file. With
    `strict`, a failure raises AlignError.
    """
    report = _run("align", **locals())
    if strict and not report.ok:
        raise AlignError(report)
    return report


def migrate_paths(
    old: StrOrBytesPath,
    new: StrOrBytesPath,
    root: StrOrBytesPath | None = None,
    record: bool = True,
    *,
    workspace: StrOrBytesPath | None = None,
    dry_run: bool = False,
    all: bool = False,
    profiles: Iterable[str] = (),
    also: Iterable[StrOrBytesPath] = (),
    move: bool = False,
    force: bool = False,
    include: Iterable[str] = (),
    exclude: Iterable[str] = (),
    skip_keys: Iterable[str] = (),
    links: bool = False,
    blobs: bool = False,
    check: bool = False,
    diff: bool = False,
    jobs: int | None = None,
) -> Report:
    """Rewrite the folder `old` to `new`, and with `record` keep the move as an alias.

    With `all` or `profiles` it repairs the project at `new` and the applications that remember it,
    and records no alias. `move` then also renames the folder, and `force` takes `old` and `new` as
    given, even if they look like a slip or a copy. Each folder in `also` is repaired as well.
    """
    return _run("migrate", **locals())


def undo(
    root: StrOrBytesPath | None = None,
    *,
    workspace: StrOrBytesPath | None = None,
    all: bool = False,
    dry_run: bool = False,
    diff: bool = False,
    jobs: int | None = None,
) -> Report:
    """Take back the last run that changed something; with `all`, the last run with profiles."""
    return _run("undo", **locals())


def history(
    root: StrOrBytesPath | None = None,
    *,
    workspace: StrOrBytesPath | None = None,
    all: bool = False,
) -> Report:
    """List the runs that can be undone in the report's `history`, the newest first."""
    return _run("history", **locals())


def prune(
    root: StrOrBytesPath | None = None,
    *,
    workspace: StrOrBytesPath | None = None,
    all: bool = False,
    dry_run: bool = False,
) -> Report:
    """Delete all copies of replaced files. No earlier run can be undone afterwards."""
    return _run("prune", **locals())


def doctor(
    root: StrOrBytesPath | None = None,
    *,
    workspace: StrOrBytesPath | None = None,
    include: Iterable[str] = (),
    exclude: Iterable[str] = (),
    skip_keys: Iterable[str] = (),
    links: bool = False,
    blobs: bool = False,
    jobs: int | None = None,
    all: bool = False,
    profiles: Iterable[str] = (),
) -> Report:
    """List stored folders that no longer exist in the report's `missing`. Changes nothing.

    With `all` or `profiles`, list the projects that applications remember and that are gone.
    """
    return _run("doctor", **locals())


def list_aliases(
    root: StrOrBytesPath | None = None,
    *,
    workspace: StrOrBytesPath | None = None,
) -> Report:
    """List the recorded aliases in the report's `aliases`."""
    return _run("list_aliases", **locals())


def forget_alias(
    old: StrOrBytesPath,
    root: StrOrBytesPath | None = None,
    *,
    workspace: StrOrBytesPath | None = None,
    dry_run: bool = False,
) -> Report:
    """Remove the alias for the folder `old`."""
    return _run("forget_alias", **locals())


def init_config(
    root: StrOrBytesPath | None = None,
    *,
    workspace: StrOrBytesPath | None = None,
    dry_run: bool = False,
) -> Report:
    """Write .paths_align.json for what is found in the project. The notes say what was chosen."""
    return _run("init_config", **locals())


def list_profiles() -> Report:
    """List the profiles, and where each was found, in the report's `profiles`."""
    return _run("list_profiles")


def _run(action: str, **arguments: object) -> Report:
    from ._logging import log_report

    try:
        from ._native import call

        report = Report.from_json(call(action, {"start": _callers_file(), **arguments}))
    except Exception as error:  # a boot goes on, even without the native library
        dry_run = bool(arguments.get("dry_run") or arguments.get("check"))
        report = Report.from_error(error, dry_run=dry_run)
    log_report(action, report)
    return report


def _callers_file() -> str:
    if getattr(sys, "frozen", False):  # a bundled program's modules lie in a temporary folder
        return sys.executable
    # As a thread's target we are called by the standard library, which is nobody's repository.
    skipped = (__name__, "threading", "concurrent")
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] in skipped:
        frame = frame.f_back
    module = frame.f_globals if frame else vars(sys.modules["__main__"])
    return str(module.get("__file__") or os.curdir)
