"""The section on moving one project while the agents hold many other projects' sessions."""

from __future__ import annotations

import json
import re
import shutil
from pathlib import Path
from typing import Any

import peers
from runner import BenchError, Contender
from setting import Bench

SESSION_BYTES = 1_000_000


def _line(record: dict[str, Any]) -> str:
    return json.dumps(record, separators=(",", ":")) + "\n"


def _transcript(home: Path, project: Path, number: int) -> Path:
    slug = re.sub("[^A-Za-z0-9]", "-", str(project))
    return home / f".claude/projects/{slug}/{number}.jsonl"


def _rollout(home: Path, number: int) -> Path:
    return home / f".codex/sessions/2026/01/{number % 28 + 1:02}/rollout-{number}.jsonl"


def _write_sessions(home: Path, project: Path, number: int) -> None:
    """One for Claude Code and one for Codex. Without its index, Codex's must be read whole."""
    output = "".join(f'{project}/src/file_{n}.py:{n}:\tprint("line {n}")\n' for n in range(50))
    count = SESSION_BYTES // len(_line({"output": output}))
    turn = _line({"type": "user", "message": {"content": output}, "cwd": str(project)})
    header = {"id": str(number), "cwd": str(project), "base_instructions": "Be helpful. " * 1800}
    records = [("session_meta", header)] + [("response_item", {"output": output})] * count
    rollout = "".join(
        _line({"ordinal": ordinal, "type": kind, "payload": payload})
        for ordinal, (kind, payload) in enumerate(records)
    )
    files = {_transcript(home, project, number): turn * count, _rollout(home, number): rollout}
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)


def agents(bench: Bench) -> None:
    """--all --move beside 2 GB of other projects' sessions, against ripgrep"""
    home, code = bench.runner.scratch / "home", bench.runner.scratch / "code"
    old, new = code / "shop", code / "store"
    old.mkdir(parents=True)
    ours = range(5)
    for number in ours:
        _write_sessions(home, old, number)
    for number in range(len(ours), len(ours) + bench.dialogues * 5 // 2):
        _write_sessions(home, code / f"project-{number % 50}", number)
    folders = [home / ".claude", home / ".codex"]
    size = sum(path.stat().st_size for folder in folders for path in folder.rglob("*.jsonl"))
    print(f"({size / 1e6:,.0f} MB of sessions)")
    migrate = bench.commands / "paths_migrate"

    def undo() -> None:
        if new.exists():
            bench.runner.output([migrate, "--undo", "--all"])

    def require_moved() -> str:
        for number in ours:
            for path in (_transcript(home, new, number), _rollout(home, number)):
                if not path.exists() or f'"cwd":"{new}"' not in path.read_text():
                    raise BenchError(f"{path} does not name the new folder")
        return "moved"

    move = Contender(
        "paths_migrate --all --move", [migrate, old, new, "--all", "--move"], undo, require_moved
    )
    rg = Contender("rg -lF", [*peers.RG.split(), "-lF", old, *folders])
    bench.runner.output(["sync", "-f", home])
    bench.race([move, rg])
    limit = round((rg.median + 1) / rg.median, 2)  # one second more than ripgrep
    bench.results.ratio("Move beside other projects' sessions / rg", move, rg, limit)
    for folder in (*folders, code):
        shutil.rmtree(folder)
