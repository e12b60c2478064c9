"""What real disks hold besides code: data sets, a home of many files, and many projects."""

from __future__ import annotations

import json
import random
import shutil
from pathlib import Path

from runner import BenchError, Contender
from setting import Bench

JPEG = b"\xff\xd8\xff\xe0\0\x10JFIF\0"
WEIGHTS = b"\x02\0\0\0\0\0\0\0{}"

# Where a home's files are, their ending, and how many of each hundred.
HOME_PARTS = [
    (".cache/pip/http", "", 14),
    (".cache/google-chrome/Default/Cache", "", 8),
    (".npm/_cacache/content-v2", "", 10),
    (".cargo/registry/src", ".rs", 12),
    (".local/share/pnpm/store/v10/files", "", 8),
    (".local/lib/python3.12/site-packages", ".py", 10),
    (".nvm/versions/node/v22/lib/node_modules", ".js", 6),
    ("code/other/node_modules", ".js", 12),
    ("Documents", ".md", 18),
    (".config/tools", ".conf", 1),
    (".local/share/tools", ".json", 1),
]


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def _preview(bench: Bench, home: Path, old: Path, new: Path) -> list[str | Path]:
    program = bench.commands / "paths_migrate"
    return ["env", f"HOME={home}", program, old, new, "--all", "--move", "--dry-run"]


def _against_rg(bench: Bench, command: list[str | Path], old: Path, top: Path) -> list[Contender]:
    contenders = [
        Contender("paths_migrate --all --move --dry-run", command),
        Contender("rg -uu -lF", ["env", "rg", "-uu", "-lF", old, top]),
    ]
    bench.runner.output(["sync", "-f", top])
    bench.race(contenders, quick=True)
    return contenders


def media(bench: Bench) -> None:
    """a preview with --all of 4 GB of weights and 20,000 pictures, against ripgrep"""
    home = bench.runner.scratch / "media"
    old = home / "code/shop"
    noise = random.Random(1).randbytes(1_000_000)
    pictures = bench.dialogues * 50
    for number in range(pictures):
        picture = JPEG + noise[number : number + 20_000 + number % 40 * 1000]
        _write(old / f"data/{number // 200}/{number}.jpg", picture)
    for number in range(8):
        _write(old / f"models/{number}.safetensors", WEIGHTS + noise * (bench.dialogues * 5 // 4))
    _write(old / "train.yaml", f"data: {old}/data\n".encode())
    command = _preview(bench, home, old, old.with_name("store"))
    report = bench.report(command)
    if (report["files_changed"], report["not_searched"]["media"]) != (1, pictures + 8):
        raise BenchError(f"{command} should change one file, and count all others")
    ours, rg = _against_rg(bench, command, old, old)
    bench.results.ratio("Preview of weights and pictures / rg", ours, rg, 1.0, 0.5)
    shutil.rmtree(home)


def home(bench: Bench) -> None:
    """a preview with --all in a home of 300,000 files, against ripgrep"""
    top = bench.runner.scratch / "full-home"
    old = top / "code/shop"
    text = json.dumps({f"setting{n}": f"/usr/share/tool/{n}" for n in range(60)}, indent=1).encode()
    for folder, ending, share in HOME_PARTS:
        for number in range(bench.dialogues * 750 * share // 100):
            _write(top / folder / f"p{number // 100}/d{number // 10 % 10}/f{number}{ending}", text)
    for name in ("code/shop/notes.md", ".bashrc", ".config/tools/p1/d1/shop.conf"):
        _write(top / name, f"folder={old}/bin\n".encode())
    command = _preview(bench, top, old, old.with_name("store"))
    bench.expect_changes(command, 3)
    ours, rg = _against_rg(bench, command, old, top)
    bench.results.ratio("Preview in a full home / rg", ours, rg, 0.25, 0.1)
    shutil.rmtree(top)


def _many_projects(bench: Bench, count: int) -> Contender:
    top = bench.runner.scratch / f"projects-{count}"
    names = {str(top / f"code/p{number}"): f"p{number}" for number in range(count)}
    for path, name in names.items():
        slug = "".join(c if c.isalnum() else "-" for c in path)
        _write(top / f".claude/projects/{slug}/1.jsonl", json.dumps({"cwd": path}).encode())
        _write(top / f".gemini/tmp/{name}/.project_root", path.encode())
        _write(Path(path, "workspace/agents/a/dialogues/1/plan.json"), json.dumps([path]).encode())
    _write(top / ".gemini/projects.json", json.dumps({"projects": names}).encode())
    command = _preview(bench, top, top / "code", top / "work")
    bench.expect_changes(command, 3 * count + 1)
    return Contender(f"{count:,} projects", command)


def projects(bench: Bench) -> None:
    """a folder of ten times the projects, each with a workspace and two agents' state"""
    few, many = (_many_projects(bench, bench.dialogues * times) for times in (1, 10))
    bench.race([few, many])
    bench.results.ratio("Preview of ten times the projects / of once", many, few, 12)
    bench.results.memory("Preview of ten times the projects", many, 12 * few.peak_bytes)
