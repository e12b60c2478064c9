"""Usage: tidy.py BUILD-FOLDER [CLANG-TIDY-OPTION...] < FILES

clang-tidy spends nearly all its time in the standard headers, so each folder is first checked as
one translation unit. If that does not compile, as after a clash of private names, its files are
checked one by one, and those results count.
"""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def write_units(build: Path, folders: dict[Path, list[Path]]) -> dict[Path, Path]:
    """One file for each folder, compiled as its files are, or else as a unit test is."""
    entries = json.loads((build / "compile_commands.json").read_text())
    by_folder = {Path(entry["file"]).parent: entry for entry in entries}
    (build / "units").mkdir(exist_ok=True)
    units, commands = {}, []
    for folder, files in folders.items():
        unit = units[folder] = build / "units" / ("_".join(folder.parts) + ".cpp")
        unit.write_text("".join(f'#include "{file.resolve()}"  // NOLINT\n' for file in files))
        model = by_folder.get(files[0].parent.resolve()) or by_folder[Path("tests/os").resolve()]
        command = model["command"].replace(model["file"], str(unit))
        commands.append({**model, "file": str(unit), "command": command})
    (build / "units/compile_commands.json").write_text(json.dumps(commands))
    return units


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    options = ["--quiet", "--extra-arg=-Wno-error", *sys.argv[2:]]
    folders: dict[Path, list[Path]] = {}
    # Two would clash for certain, and so would a file that includes itself.
    programs: list[Path] = []
    for file in map(Path, sys.stdin.read().splitlines()):
        is_alone = re.search(
            rb"int (main|LLVMFuzzerTestOneInput)\(|foreach_target", file.read_bytes()
        )
        # The library is built a top folder at a time, so those hold no clash.
        folder = Path(*file.parts[:2]) if file.parts[0] == "paths_align" else file.parent
        (programs if is_alone else folders.setdefault(folder, [])).append(file)
    units = write_units(build, folders)

    def tidy(database: Path, file: Path, *more: str) -> subprocess.CompletedProcess[str]:
        command = ["clang-tidy", "-p", str(database), *options, *more, str(file)]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    failed_folders = []

    def doubtful_files(folder: Path) -> list[Path]:
        ours = "--header-filter=/(paths_align|paths_migrate|tests)/.*[.](h|cpp)$"
        result = tidy(build / "units", units[folder], ours)
        if clash := re.search(r".*\[clang-diagnostic-error\]", result.stdout):
            print(f"Checking {folder} file by file, after: {clash[0]}", flush=True)
            return folders[folder]
        if result.returncode != 0:
            print(result.stdout or result.stderr, flush=True)
            failed_folders.append(folder)
        return []

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        largest_first = sorted(folders, key=lambda folder: -len(folders[folder]))
        doubtful = [file for files in pool.map(doubtful_files, largest_first) for file in files]
        results = pool.map(lambda file: tidy(build, file), doubtful + programs)
        failures = [result for result in results if result.returncode != 0]
    for failure in failures:
        print(failure.stdout or failure.stderr)
    return 1 if failures or failed_folders else 0


if __name__ == "__main__":
    sys.exit(main())
