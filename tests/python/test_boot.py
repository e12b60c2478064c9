"""What only a fresh interpreter can show."""

import hashlib
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from harness import PROJECT, Repo, history

import paths_align

BRIDGE = PROJECT / "tests/package/bridge.py"


def python(*arguments, **options):
    command = [sys.executable, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True, **options)


def test_the_root_is_found_from_the_callers_file(repo, tmp_path):
    other = Repo(tmp_path / "other")
    other.fill(history("/home/old/other"))
    result = python(shutil.copy(BRIDGE, repo.root), cwd=other.root)
    assert (json.loads(result.stdout), result.stderr) == ({"ok": True, "found": 1}, "")
    assert other.files() == history("/home/old/other")


def test_a_worker_thread_starts_from_the_main_script(repo):
    script = repo.root / "main.py"
    script.write_text(
        "import asyncio, paths_align\nasyncio.run(asyncio.to_thread(paths_align.align_all_paths))"
    )
    python(script)
    assert repo.files() == history(repo.root, 1)


def test_files_that_the_caller_has_open_hold_up_no_others(repo):
    script = (
        "import paths_align, sqlite3\n"
        "database = sqlite3.connect('workspace/manifest.db')\n"
        "database.execute('CREATE TABLE t (a)')\n"
        "log = open('workspace/log.txt', 'w')\n"
        "paths_align.align_all_paths(strict=True)"
    )
    python("-c", script, cwd=repo.root)
    healed = history(repo.root, 1)
    assert {name: repo.files()[name] for name in healed} == healed


def test_a_json_list_counts_while_the_caller_has_it_open(repo):
    content = b'["/home/old/app/a"]'
    listing = {"agents/plan.json": hashlib.sha256(content).hexdigest()}
    repo.fill({"agents/plan.json": content, "manifest.json": json.dumps(listing).encode()})
    script = (
        "import paths_align\n"
        "manifest = open('workspace/manifest.json')\n"
        "paths_align.align_all_paths(strict=True)"
    )
    python("-c", script, cwd=repo.root)
    assert repo.files() == history(repo.root, 1) | {
        "agents/plan.json": content,
        "manifest.json": json.dumps(listing).encode(),
    }


def test_no_thread_outlives_a_call(repo):
    repo.fill({f"agents/{number}/a.json": b"[]" for number in range(200)})
    script = (
        "import os, paths_align, time\n"
        "paths_align.align_all_paths(strict=True, jobs=4)\n"
        "for _ in range(100):  # the kernel lists a thread for a moment after it was joined\n"
        "    if len(os.listdir('/proc/self/task')) == 1: print('alone'); break\n"
        "    time.sleep(0.05)"
    )
    assert python("-c", script, cwd=repo.root).stdout == "alone\n"


def test_without_a_file_the_start_is_the_current_folder(repo):
    python("-c", "import paths_align; paths_align.align_all_paths(strict=True)", cwd=repo.root)
    assert repo.files() == history(repo.root, 1)


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"not a library")])
def test_the_boot_goes_on_without_the_native_library(repo, damage):
    copy = shutil.copytree(Path(paths_align.__file__).parent, repo.root / "paths_align")
    damage(copy / "libpaths_align.so")
    result = python(shutil.copy(BRIDGE, repo.root))
    assert json.loads(result.stdout) == {"ok": False, "found": 0}
    assert "libpaths_align.so" in result.stderr


def test_importing_loads_nothing_heavy():
    script = (
        "import os, sys; before = set(sys.modules); import paths_align;"
        "print(*sorted(set(sys.modules) - before))"
    )
    loaded = python("-S", "-c", script, cwd=Path(paths_align.__file__).parents[1]).stdout.split()
    assert loaded == ["__future__", "paths_align", "paths_align._report"]
