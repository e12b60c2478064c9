"""The commands that a user might run instead of ours."""

from __future__ import annotations

import re
import sys
from pathlib import Path

# The interpreter itself: `python3` may be a version manager's shim, which is slow to start.
PYTHON = [sys.executable, "-I", "-c"]

# Like a boot check, it knows where the dialogues are and looks no deeper.
LOAD_DIALOGUES = """
import glob, json, sys
for name in glob.glob(glob.escape(sys.argv[1]) + "/agents/*/dialogues/*/dialogue.json"):
    with open(name, encoding="utf-8") as file:
        json.load(file)["path"]
"""

LOAD_AND_DUMP = """
import json, os, sys
workspace, old, new = sys.argv[1:]

def replaced(value):
    if isinstance(value, str):
        return value.replace(old, new)
    if isinstance(value, list):
        return [replaced(item) for item in value]
    if isinstance(value, dict):
        return {replaced(key): replaced(item) for key, item in value.items()}
    return value

for folder, _, names in os.walk(workspace):
    for name in names:
        path = os.path.join(folder, name)
        with open(path, encoding="utf-8") as file:
            before = json.load(file)
        after = replaced(before)
        if after != before:
            with open(path + ".tmp", "w", encoding="utf-8") as file:
                json.dump(after, file, indent=2, ensure_ascii=False)
            os.replace(path + ".tmp", path)
os.sync()
"""

UPDATE_ROWS = """
import sqlite3, sys
path, old, new = sys.argv[1:]
with sqlite3.connect(path) as connection:
    connection.execute("UPDATE files SET path = replace(path, ?, ?)", (old, new))
"""

# The scratch folder may lie in a checkout, whose ignore files must not hide it.
RG = "rg --no-ignore"


def count_with_rg(workspace: Path, old: str) -> list[str]:
    return [*RG.split(), "-cF", old, str(workspace)]


def replace_with_sd(workspace: Path, old: str, new: str) -> list[str]:
    script = f'{RG} -l0F "$2" "$1" | xargs -0 -P2 sd -s "$2" "$3" && sync -f "$1"'
    return ["sh", "-c", script, "sh", str(workspace), old, new]


def replace_in_file_with_sd(file: Path, old: str, new: str) -> list[str]:
    return ["sh", "-c", 'sd -s "$2" "$3" "$1" && sync -f "$1"', "sh", str(file), old, new]


def replace_with_sql(database: Path, old: str, new: str) -> list[str]:
    return [*PYTHON, UPDATE_ROWS, str(database), old, new]


def replace_with_sed(workspace: Path, old: str, new: str) -> list[str]:
    pattern = re.sub(r"[][\\.*^$|]", r"\\\g<0>", old)
    replacement = re.sub(r"[\\&|]", r"\\\g<0>", new)
    script = f'{RG} -l0F "$2" "$1" | xargs -0 -P2 sed -i "$3" && sync -f "$1"'
    return ["sh", "-c", script, "sh", str(workspace), old, f"s|{pattern}|{replacement}|g"]


def replace_with_python(workspace: Path, old: str, new: str) -> list[str]:
    return [*PYTHON, LOAD_AND_DUMP, str(workspace), old, new]


def load_dialogues(workspace: Path) -> list[str]:
    return [*PYTHON, LOAD_DIALOGUES, str(workspace)]
