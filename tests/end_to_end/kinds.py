"""What the tests of the kinds of file share."""

import json
import random

from harness import run

OLD = "/home/kim/shop"
AWKWARD = ["我的 R&D shop", "it's $5", '100% "real" #1', "a`b`;c|d", "x: [y], {z}", "b\\n (é)!"]


def awkward_names(seed, count):
    """The names above, and seeded ones made of the signs that some format takes for its own."""
    rng = random.Random(seed)
    signs = [*"'\"$&#%;:,=!*?<>|(){}[]^~@`\\ ", "é", "新", "😀", "]]>", "''", ": ", " #"]
    made = ("a" + "".join(rng.choices(signs, k=4)) + "z" for _ in range(count))
    return [*AWKWARD, *made]


def migrate(folder, old, new, *arguments, code=0):
    """Rewrites every file in the folder, and checks that the preview said the same."""
    command = ["paths_migrate", old, new, "--workspace", folder, "--include", "*", "--json"]
    preview = json.loads(run(*command, *arguments, "--dry-run", code=code).stdout)
    report = json.loads(run(*command, *arguments, code=code).stdout)
    assert preview["replacements"] == report["replacements"]
    return report


def rewrite(folder, name, before, old=OLD, new="/srv/store", code=0):
    """The bytes of one file after a run, and the report."""
    file = folder / name
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(before if isinstance(before, bytes) else before.encode())
    report = migrate(folder, old, new, code=code)
    return file.read_bytes(), report
