"""Tells the application's log what a run did."""

import logging

from ._report import Report, printable

_log = logging.getLogger("paths_align")


def log_report(action: str, report: Report) -> None:
    for problem in report.problems + report.warnings:
        # Where logging is not set up, Python prints the bare message.
        _log.warning("paths_align: %s", problem)
    for note in report.notes:
        _log.info("%s", printable(note))
    if action in ("align", "migrate"):
        _log_leftovers(report)
    for application in report.applications:
        _log.info("%s", printable(f"{application.name}: {application.summary}"))
    if not report.files_changed:
        _log.debug("no file to change among %d read", report.files_scanned)
        return
    _log.info(
        "%s %d path(s) in %d file(s): %s",
        "would rewrite" if report.dry_run else "rewrote",
        report.replacements,
        report.files_changed,
        printable(", ".join(f"{rule.old} -> {rule.new}" for rule in report.rules)),
    )


def _log_leftovers(report: Report) -> None:
    paths_by_remedy: dict[str, list[str]] = {}
    for leftover in report.leftovers:
        paths_by_remedy.setdefault(leftover.remedy, []).append(leftover.path)
    for remedy, (first, *rest) in paths_by_remedy.items():
        where = f"{first} and {len(rest)} more" if rest else first
        message = f"the old folder is still named in {where}. Remedy: {remedy}"
        _log.warning("paths_align: %s", printable(message))
