"""The workspaces that the sections share, and the contenders that several of them enter."""

from __future__ import annotations

import json
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import peers
from generator import SCANS, SOURCES, generate
from results import Results
from runner import BenchError, Contender, Runner
from trees import Tree

OLD, NEW = "/home/ana/projects/familiars", "/srv/agents/familiars-2026"
LIBRARY = "/mnt/library/photos"
TMPFS, DISK = "tmpfs", "disk"


@dataclass
class Bench:
    runner: Runner
    results: Results
    commands: Path
    dialogues: int
    rounds: int
    tmpfs: Path

    def media(self) -> Iterator[tuple[str, Path]]:
        """A folder in memory, if there is room for one, and then one on the disk."""
        needed = self.dialogues * 5_000_000
        is_tmpfs = self.tmpfs.is_dir() and self.runner.file_system_of(self.tmpfs) == TMPFS
        if is_tmpfs and shutil.disk_usage(self.tmpfs).free >= needed:
            with tempfile.TemporaryDirectory(prefix="bench-", dir=self.tmpfs) as folder:
                yield TMPFS, Path(folder).resolve()
        else:
            self.results.skip(
                f"{self.tmpfs} is no tmpfs with {needed / 1e9:g} GB free; see --tmpfs"
            )
        yield DISK, self.runner.scratch

    def make_tree(self, name: str, old: str, new: str, library: str) -> Tree:
        before, after = (generate(self.dialogues, root, library, old) for root in (old, new))
        tree = Tree(self.runner.scratch / name, before, after)
        size = sum(map(len, before.values())) / 1e6
        print(f"({name}: {len(before):,} files, {size:.0f} MB, {tree.affected:,} affected)")
        return tree

    @cached_property
    def moved(self) -> Tree:
        """Its files name OLD."""
        return self.make_tree("moved", OLD, NEW, LIBRARY)

    @cached_property
    def settled(self) -> Tree:
        """Its files name its real root. Only the library outside has been renamed."""
        root = self.runner.scratch / "settled"
        files = generate(self.dialogues, str(root), str(self.old_library), str(root))
        for path in [*(root / name for name in SOURCES), *(self.new_library / s for s in SCANS)]:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
        return Tree(root, files, files)

    @property
    def old_library(self) -> Path:
        return self.runner.scratch / "library/photos"

    @property
    def new_library(self) -> Path:
        return self.runner.scratch / "library/pictures"

    def align(self, *arguments: str) -> list[str | Path]:
        return [self.commands / "paths_align", "--root", self.settled.root, *arguments]

    def migrate(self, root: Path, *arguments: str) -> list[str | Path]:
        return [self.commands / "paths_migrate", "--root", root, *arguments]

    def report(self, command: Sequence[str | Path], exit_code: int = 0) -> Any:
        return json.loads(self.runner.output([*command, "--json"], exit_code))

    def expect_changes(self, command: Sequence[str | Path], files: int) -> None:
        reported = self.report(command)["files_changed"]
        if reported != files:
            raise BenchError(f"{command} reports {reported} changed files and not {files}")

    def race(self, contenders: Sequence[Contender], quick: bool = False) -> None:
        self.runner.race(contenders, self.rounds * 5 if quick else self.rounds, warm_up=quick)
        self.results.print_times(contenders)

    def our_preview(self, name: str, tree: Tree, old: str = OLD, new: str = NEW) -> Contender:
        tree.restore()
        command = self.migrate(tree.root, "--dry-run", old, new)
        self.expect_changes(command, tree.affected)
        return Contender(name, command)

    def our_rewrite(self, name: str, tree: Tree, prepare: Callable[[], None]) -> Contender:
        return Contender(name, self.migrate(tree.root, OLD, NEW), prepare, tree.require_exact)

    def our_boot(self, name: str, aliases: Sequence[tuple[str, str]] = ()) -> Contender:
        def settle() -> None:
            self.record(aliases)
            self.expect_changes(self.align(), 0)

        return Contender(name, self.align(), settle)

    def record(self, aliases: Sequence[tuple[str, str]]) -> None:
        table = self.settled.workspace / "path_aliases.json"
        table.unlink(missing_ok=True)
        if aliases:
            entries = [{"old": old, "new": new} for old, new in aliases]
            table.write_text(json.dumps({"version": 1, "aliases": entries}))

    def rg_preview(self) -> Contender:
        return Contender("rg -cF", peers.count_with_rg(self.moved.workspace, OLD))

    def sd_rewrite(self, tree: Tree, prepare: Callable[[], None]) -> Contender:
        command = peers.replace_with_sd(tree.workspace, OLD, NEW)
        return Contender("rg | xargs sd; sync -f", command, prepare, tree.count_wrong)

    def python_boot(self) -> Contender:
        command = peers.load_dialogues(self.settled.workspace)
        return Contender("Python loading each dialogue.json", command)
