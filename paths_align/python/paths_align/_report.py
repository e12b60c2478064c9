"""The JSON report as objects."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Record(dict[str, "Any"]):
    """A JSON object whose fields, even those of a later version, are also attributes."""

    _optional: tuple[str, ...] = ()  # as attributes, these are None where the JSON lacks them

    if not TYPE_CHECKING:  # so that a type checker still catches a misspelt field

        def __getattr__(self, name: str) -> Any:
            try:
                return self[name]
            except KeyError:
                if name in self._optional:
                    return None
                raise AttributeError(name) from None


class Rule(_Record):
    old: str
    new: str
    source: str  # drift, alias or argument


class ChangedFile(_Record):
    path: str
    replacements: int
    tracked: bool  # by git; asked only in a run with profiles


class Problem(_Record):
    path: str  # empty if it concerns the whole run
    kind: str
    message: str

    def __str__(self) -> str:
        return printable(f"{self.path}: {self.message}" if self.path else self.message)


class Change(_Record):
    """One replacement, which has `after`, or one near miss, which has the reason in `near_miss`."""

    _optional = ("line", "after", "near_miss")
    path: str
    pointer: str
    line: int | None
    before: str
    after: str | None
    near_miss: str | None


class Leftover(_Record):
    path: str
    kind: str
    remedy: str
    command: str | None  # a shell line that mends it


class Kept(_Record):
    path: str
    kind: str


class Application(_Record):
    name: str
    summary: str


class Alias(_Record):
    old: str
    new: str
    state: str  # active, skipped or paused


class MissingFolder(_Record):
    _optional = ("evidence", "command", "applications")
    folder: str
    references: int
    suggestion: str | None
    evidence: str | None
    command: str | None
    applications: list[Application] | None  # with profiles: what each still keeps for the folder

    def __init__(self, fields: dict[str, Any]) -> None:
        super().__init__(fields)
        if "applications" in fields:
            self["applications"] = [Application(one) for one in fields["applications"]]


class Run(_Record):
    time: str
    rules: list[Rule]
    files: int
    size: int

    def __init__(self, fields: dict[str, Any]) -> None:
        super().__init__(fields, rules=[Rule(rule) for rule in fields["rules"]])


class Profile(_Record):
    name: str
    source: str | None  # None if it is built in
    homes: list[str]


_LISTS: dict[str, type[_Record]] = {
    "rules": Rule,
    "files": ChangedFile,
    "problems": Problem,
    "warnings": Problem,
    "leftovers": Leftover,
    "kept": Kept,
    "applications": Application,
}
# The JSON has these only if the run was asked for them.
_REQUESTED_LISTS: dict[str, type[_Record]] = {
    "changes": Change,
    "aliases": Alias,
    "missing": MissingFolder,
    "history": Run,
    "profiles": Profile,
}


class Report(_Record):
    """What a run did, or would do. As a dict, it is what `--json` prints."""

    version: int
    dry_run: bool
    root: str | None
    workspace: str | None
    rules: list[Rule]
    files_scanned: int
    files_changed: int
    replacements: int
    near_misses: int
    files: list[ChangedFile]
    problems: list[Problem]
    warnings: list[Problem]
    notes: list[str]
    aliases_changed: bool
    leftovers: list[Leftover]
    kept: list[Kept]
    searched: list[str]
    not_searched: dict[str, int]  # "media" and "placeholders"
    applications: list[Application]
    folder_moved: bool
    undo_commands: list[str]
    changes: list[Change]
    aliases: list[Alias]
    missing: list[MissingFolder]
    history: list[Run]
    profiles: list[Profile]

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            return self.get(name, []) if name in _REQUESTED_LISTS else super().__getattr__(name)

    @property
    def ok(self) -> bool:
        """Whether everything could be done and verified. Warnings do not count."""
        return not self.problems

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Report:
        """From a parsed JSON report, such as the output of `paths_align --json`."""
        report = cls(version=1, dry_run=False, root=None, workspace=None, files_scanned=0)
        report.update(files_changed=0, replacements=0, near_misses=0)
        report.update(notes=[], aliases_changed=False, folder_moved=False, undo_commands=[])
        report.update(searched=[], not_searched={"media": 0, "placeholders": 0})
        report.update(fields)
        for name, kind in {**_LISTS, **_REQUESTED_LISTS}.items():
            if name in _LISTS or name in fields:
                report[name] = [kind(item) for item in fields.get(name, ())]
        return report

    @classmethod
    def from_error(cls, error: Exception, *, dry_run: bool) -> Report:
        """For a run that never reached the native library, or never came back with a report."""
        if isinstance(error, (TypeError, ValueError)):
            kind, message = "usage", str(error)
        else:
            kind, message = "internal", f"could not run: {type(error).__name__}: {error}"
        problem = {"path": "", "kind": kind, "message": message}
        return cls.from_json({"dry_run": dry_run, "problems": [problem]})


class AlignError(RuntimeError):
    """A strict run had problems. `report` has them all, and what was done in spite of them."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report

    def __str__(self) -> str:
        first, *rest = self.report.problems
        return f"{first} (and {len(rest)} more)" if rest else str(first)


def printable(text: str) -> str:
    """Escape what could steer a terminal or forge a line in a log."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
