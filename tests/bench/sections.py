"""What is measured, and the target for each figure."""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import peers
from agent_start import start
from generator import Files, generate
from long_logs import database, log, logs, varied
from other_projects import agents
from project import project
from real_disks import home, media, projects
from runner import BenchError, Contender
from setting import DISK, LIBRARY, NEW, OLD, Bench
from trees import LargeFile, Tree

DROP_CACHES = Path("/proc/sys/vm/drop_caches")
RUNS_KEPT_FOR_UNDO = 3


def rewrite(bench: Bench) -> None:
    """rewrite and flush, against sd, sed and Python"""
    tree = bench.moved
    ours = bench.our_rewrite("paths_migrate", tree, tree.restore)
    sd = bench.sd_rewrite(tree, tree.restore)
    floor = Contender(
        "floor: stage, flush, exchange, flush",
        [bench.runner.floor, tree.workspace, OLD, tree.root / "staging"],
        tree.restore,
    )
    sed, python = (
        Contender(name, peer(tree.workspace, OLD, NEW), tree.restore, tree.count_wrong, once=True)
        for name, peer in [
            ("rg | xargs sed -i; sync -f", peers.replace_with_sed),
            ("Python load and dump; sync", peers.replace_with_python),
        ]
    )
    bench.race([ours, sd, floor, sed, python])
    bench.results.ratio("Rewrite / sd", ours, sd, 0.5, 0.3)
    bench.results.ratio("Rewrite / sed", ours, sed)
    bench.results.ratio("Rewrite / Python", ours, python)
    bench.results.ratio("Rewrite / its floor", ours, floor)


def steady(bench: Bench) -> None:
    """a rewrite that also prunes the oldest undo"""
    for medium, folder in bench.media():
        tree = bench.moved if medium == DISK else replace(bench.moved, root=folder / "moved")
        tree.restore()
        for _ in range(RUNS_KEPT_FOR_UNDO):
            bench.runner.time(bench.our_rewrite("", tree, tree.restore_files))
        ours = bench.our_rewrite(f"paths_migrate, pruning, {medium}", tree, tree.restore_files)
        sd = bench.sd_rewrite(tree, tree.restore_files)
        bench.race([ours, sd])
        bounds = (0.8, 0.5) if medium == DISK else ()
        bench.results.ratio(f"Rewrite that prunes an undo, {medium} / sd", ours, sd, *bounds)


def preview(bench: Bench) -> None:
    """--dry-run, against ripgrep"""
    ours = bench.our_preview("paths_migrate --dry-run", bench.moved)
    rg = bench.rg_preview()
    floor = Contender("floor: list and read", [bench.runner.floor, bench.moved.workspace, OLD])
    bench.race([ours, rg, floor], quick=True)
    bench.results.ratio("Preview / rg", ours, rg, 1.2, 0.9)
    bench.results.ratio("Preview / its floor", ours, floor)


def boot(bench: Bench) -> None:
    """nothing to heal, against Python loading each dialogue"""
    ours, python = bench.our_boot("paths_align"), bench.python_boot()
    floor = Contender("floor: an empty process", ["true"])
    bench.race([ours, python, floor], quick=True)
    bench.results.ratio("Boot / Python", ours, python, 0.1, 0.04)
    bench.results.ratio("Boot / its floor", ours, floor)


def aliases(bench: Bench) -> None:
    """boot and preview with 50 recorded aliases"""
    tops = [str(bench.runner.scratch), "/home/ana", "/mnt/disk", "/Volumes/Work", "D:/Users/ana"]
    idle = [(f"{tops[n % 5]}/project {n}/data", f"/srv/archive/{n}") for n in range(50)]
    none, many = bench.our_boot("boot, no alias"), bench.our_boot("boot, 50 aliases", idle)

    used = (str(bench.old_library), str(bench.new_library))
    command = bench.align("--dry-run", "--full")
    one = Contender("preview, 1 alias", command, lambda: bench.record([used]))
    fifty = Contender("preview, 50 aliases", command, lambda: bench.record([*idle[1:], used]))
    affected = sum(used[0].encode() in content for content in bench.settled.before.values())
    for contender in (one, fifty):
        contender.prepare()
        bench.expect_changes(command, affected)
    bench.race([none, many, one, fifty], quick=True)
    bench.results.ratio("Boot with 50 aliases / with none", many, none, 1.5)
    bench.results.ratio("Preview with 50 aliases / with one", fifty, one, 1.5)


def windows(bench: Bench) -> None:
    """preview of a Windows root, against a POSIX one"""
    old, new = r"D:\Users\ana\projects\familiars", r"E:\Agents\familiars-2026"
    tree = bench.make_tree("windows", old, new, r"F:\Library\Photos")
    posix = bench.our_preview("POSIX root", bench.moved)
    ours = bench.our_preview("Windows root", tree, old.lower().replace("\\", "/"), new)
    bench.race([posix, ours], quick=True)
    bench.results.ratio("Preview of a Windows root / a POSIX one", ours, posix, 1.5)
    bench.runner.output(bench.migrate(tree.root, old, new))
    tree.require_exact()


def doctor(bench: Bench) -> None:
    """--doctor, against a preview"""
    bench.record([])
    ours = Contender("paths_align --doctor", bench.align("--doctor"), exit_code=1)
    found = [(m["folder"], m["suggestion"]) for m in bench.report(ours.command, 1)["missing"]]
    if found != [(str(bench.old_library), str(bench.new_library))]:
        raise BenchError(f"the doctor should find just the renamed library, and found {found}")
    other = bench.our_preview("paths_migrate --dry-run", bench.moved)
    bench.race([ours, other], quick=True)
    bench.results.ratio("Doctor / preview", ours, other, 3)


def cold(bench: Bench) -> None:
    """rewrite, preview and boot with an empty cache; needs root"""
    if not os.access(DROP_CACHES, os.W_OK):
        bench.results.skip(f"the cold cache was not measured, as {DROP_CACHES} is not writable")
        return

    def chilled(contender: Contender) -> Contender:
        def prepare() -> None:
            contender.prepare()
            os.sync()
            DROP_CACHES.write_text("3")

        return replace(contender, prepare=prepare)

    def compare(name: str, ours: Contender, peer: Contender) -> None:
        ours, peer = chilled(ours), chilled(peer)
        bench.race([ours, peer])
        bench.results.ratio(f"Cold cache: {name}", ours, peer)

    tree = bench.moved
    compare("preview / rg", bench.our_preview("paths_migrate --dry-run", tree), bench.rg_preview())
    compare("boot / Python", bench.our_boot("paths_align"), bench.python_boot())
    pair = (
        bench.our_rewrite("paths_migrate", tree, tree.restore),
        bench.sd_rewrite(tree, tree.restore),
    )
    compare("rewrite / sd", *(replace(each, once=True) for each in pair))


def scale(bench: Bench) -> None:
    """ten times the files"""

    def tenfold(files: Files) -> Files:
        return {f"part_{n}/{name}": data for n in range(10) for name, data in files.items()}

    small = bench.moved
    large = Tree(bench.runner.scratch / "large", tenfold(small.before), tenfold(small.after))
    previews = [bench.our_preview("preview", small), bench.our_preview("preview, tenfold", large)]
    bench.race(previews)
    rewrites = [
        bench.our_rewrite("rewrite", small, small.restore),
        replace(bench.our_rewrite("rewrite, tenfold", large, os.sync), once=True),
    ]
    bench.race(rewrites)
    for name, (once, tenfold_work) in (("Preview", previews), ("Rewrite", rewrites)):
        bench.results.ratio(f"{name} of ten times the files / of once", tenfold_work, once, 12)
        bench.results.memory(f"{name} of ten times the files", tenfold_work, 200e6)


def _records(root: str, separator: str) -> bytes:
    documents = generate(2, root, LIBRARY, OLD).values()
    lines = (json.dumps(json.loads(each), ensure_ascii=False) + separator for each in documents)
    return "".join(lines).encode()


def _rewrite_large_file(bench: Bench, file: LargeFile, label: str, limit_bytes: float) -> None:
    root = file.path.parents[1]
    command = bench.migrate(root, "--include", file.path.name, OLD, NEW)
    label = f"{label}, {file.size / 1e6:,.0f} MB"
    ours = Contender(label, command, file.write, file.require_exact, once=True)
    bench.race([ours])
    bench.results.memory(label, ours, limit_bytes)
    shutil.rmtree(root)


def lines(bench: Bench) -> None:
    """memory for 2 GB of JSON Lines"""
    path = bench.runner.scratch / "lines/workspace/events.jsonl"
    file = LargeFile(path, _records(OLD, "\n"), _records(NEW, "\n"), bench.dialogues * 5_000_000)
    _rewrite_large_file(bench, file, "JSON Lines", 100e6)


def document(bench: Bench) -> None:
    """memory for one document of 200 MB"""
    path = bench.runner.scratch / "document/workspace/history.json"
    size = bench.dialogues * 500_000
    file = LargeFile(path, _records(OLD, ","), _records(NEW, ","), size, b"[", b"null]")
    _rewrite_large_file(bench, file, "One document", 4 * size)


SECTIONS: dict[str, Callable[[Bench], None]] = {
    section.__name__: section
    for section in (
        *(preview, boot, aliases, start, windows, doctor, project, media, home),
        *(rewrite, steady, cold, scale, lines, document),
        *(logs, varied, log, database, agents, projects),
    )
}
