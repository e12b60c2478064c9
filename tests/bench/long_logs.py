"""The sections on long logs and on a large database, each in memory and on disk."""

from __future__ import annotations

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import peers
from generator import SOURCES, Files
from runner import BenchError, Contender
from setting import NEW, OLD, TMPFS, Bench
from transcripts import generate_transcripts
from trees import Tree

# The limit and the aim of each ratio, for a preview and a rewrite. They are set for tmpfs, where
# the figure is the program's and not the disk's.
MANY_LOGS = (2.0, 1.3), (1.0, 0.7)
ONE_LOG = (3.5, 2.0), (0.5, 0.3)
NO_TARGETS = (), ()
Targets = tuple[tuple[float, ...], tuple[float, ...]]


def _transcripts(bench: Bench, repeats_paths: bool = True) -> tuple[Files, Files]:
    count = max(2, bench.dialogues * 250 // 400)
    before, after = (generate_transcripts(count, root, OLD, repeats_paths) for root in (OLD, NEW))
    size = sum(map(len, before.values()))
    lines = sum(content.count(b"\n") for content in before.values())
    mentions = sum(content.count(OLD.encode()) for content in before.values())
    print(f"({size / 1e6:.0f} MB; a line has {size / lines:,.0f} bytes", end=" ")
    print(f"and {mentions / lines:.1f} mentions)")
    return before, after


def _race_on_logs(bench: Bench, medium: str, tree: Tree, what: str, targets: Targets) -> None:
    def restore() -> None:
        for spent in (tree.workspace / ".paths_align", tree.root / "staging"):
            if spent.exists():
                shutil.rmtree(spent)
        tree.restore_files()

    def compare(work: str, contenders: list[Contender], target: tuple[float, ...]) -> None:
        label = f"{work} of {what}, {medium}"
        print(label)
        bench.race(contenders, quick=work == "Preview")
        ours, peer, _, floor = contenders
        bounds = target if medium == TMPFS else ()
        bench.results.ratio(f"{label} / {'rg' if work == 'Preview' else 'sd'}", ours, peer, *bounds)
        bench.results.ratio(f"{label} / its floor", ours, floor)
        bench.results.memory(label, ours, 100e6)

    names = [tree.workspace / name for name in tree.before]
    migrate = bench.migrate(tree.root, "--include", "**/*.jsonl", OLD, NEW)
    floor, indexing = ([bench.runner.floor, way, tree.workspace] for way in ("--large", "--index"))
    bench.expect_changes([*migrate, "--dry-run"], tree.affected)
    # ripgrep is at its fastest on one file if it is given that file's name.
    searched = tree.workspace if len(names) > 1 else names[0]
    previews = [
        Contender("paths_migrate --dry-run", [*migrate, "--dry-run"]),
        Contender("rg -cF", peers.count_with_rg(searched, OLD)),
        Contender("floor: read", floor),
        Contender("floor: the same with simdjson's index", indexing),
    ]
    compare("Preview", previews, targets[0])

    if len(names) > 1:
        name, sd = "rg | xargs sd; sync -f", peers.replace_with_sd(tree.workspace, OLD, NEW)
    else:
        name, sd = "sd -s; sync -f", peers.replace_in_file_with_sd(names[0], OLD, NEW)
    rewrites = [
        Contender("paths_migrate", migrate, restore, tree.require_exact),
        Contender(name, sd, restore, tree.count_wrong),
        Contender("floor: copy, flush, exchange, flush", [*floor, tree.root / "staging"], restore),
        Contender(
            "floor: the same with simdjson's index", [*indexing, tree.root / "staging"], restore
        ),
    ]
    compare("Rewrite", rewrites, targets[1])
    shutil.rmtree(tree.root)


def logs(bench: Bench) -> None:
    """500 MB of transcripts in 250 files, against ripgrep and sd"""
    before, after = _transcripts(bench)
    for medium, folder in bench.media():
        tree = Tree(folder / "logs", before, after)
        _race_on_logs(bench, medium, tree, f"{len(before)} logs", MANY_LOGS)


def varied(bench: Bench) -> None:
    """the same, but no file or command is named twice"""
    before, after = _transcripts(bench, repeats_paths=False)
    for medium, folder in bench.media():
        tree = Tree(folder / "varied", before, after)
        _race_on_logs(bench, medium, tree, f"{len(before)} varied logs", NO_TARGETS)


def log(bench: Bench) -> None:
    """500 MB of transcripts in one file"""
    before, after = ({"all.jsonl": b"".join(files.values())} for files in _transcripts(bench))
    for medium, folder in bench.media():
        _race_on_logs(bench, medium, Tree(folder / "log", before, after), "one log", ONE_LOG)


def _rows(count: int, root: str) -> Iterator[tuple[int, str, str, int]]:
    for number in range(count):
        yield number, f"{root}/{SOURCES[number % len(SOURCES)]}", f"Title {number}", number * 7


def _race_on_database(bench: Bench, medium: str, root: Path) -> None:
    count = bench.dialogues * 2500
    original, path = root / "original", root / "workspace/library.db"
    root.mkdir()
    with closing(sqlite3.connect(original)) as connection, connection:
        connection.execute(
            "CREATE TABLE files(id INTEGER PRIMARY KEY, path TEXT, title TEXT, n INT)"
        )
        connection.executemany("INSERT INTO files VALUES (?, ?, ?, ?)", _rows(count, OLD))

    def restore() -> None:
        if path.parent.exists():
            shutil.rmtree(path.parent)
        path.parent.mkdir()
        shutil.copyfile(original, path)
        os.sync()

    def require_exact() -> str:
        with closing(sqlite3.connect(path)) as connection:
            stored = connection.execute("SELECT * FROM files ORDER BY id").fetchall()
        if stored != list(_rows(count, NEW)):
            raise BenchError(f"{path} is not as expected")
        return "exact"

    label = f"Rewrite of {count:,} rows, {medium}"
    print(label)
    migrate = bench.migrate(root, "--include", path.name, OLD, NEW)
    ours = Contender("paths_migrate", migrate, restore, require_exact)
    sql = Contender(
        "UPDATE … replace()", peers.replace_with_sql(path, OLD, NEW), restore, require_exact
    )
    bench.race([ours, sql])
    bench.results.ratio(f"{label} / SQL", ours, sql, *(() if medium == TMPFS else (2.5, 1.5)))
    bench.results.memory(label, ours, 200e6)
    shutil.rmtree(root)


def database(bench: Bench) -> None:
    """a million SQLite rows, against UPDATE with replace()"""
    for medium, folder in bench.media():
        _race_on_database(bench, medium, folder / "database")
