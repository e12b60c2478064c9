"""A moved project as developers have them: mostly other people's packages, and few mentions."""

from __future__ import annotations

import json
import random
from collections.abc import Iterator

from runner import BenchError, Contender
from setting import OLD, Bench

FILES_FOR_EACH_DIALOGUE = 250
FILES_IN_A_FOLDER = 10

# Where the files are, their ending, their usual size and how many of each hundred.
KINDS = [
    ("node_modules", ".js", 2500, 38),
    ("node_modules", ".d.ts", 1500, 12),
    ("node_modules", ".json", 900, 7),
    ("node_modules", ".md", 2500, 4),
    ("node_modules", ".yml", 300, 1),
    (".venv/lib/python3.12/site-packages", ".py", 5000, 15),
    (".venv/lib/python3.12/site-packages", ".pyc", 5000, 12),
    ("src", ".ts", 3000, 7),
    ("assets", ".png", 12000, 2),
    ("build", ".d", 1500, 1),
    ("build", ".o", 12000, 1),
]

CODE = """\
import {{ join }} from "../../lib/util/{0}.js";  // see https://example.org/docs/api/{0}
/** Returns the user's "home" page, or /dev/null.\\n */
export function render{0}(items, options = {{}}) {{
  const total = items.filter((item) => /^\\d+$/.test(item.id)).length / {0};
  return join("/api/v1/projects", options.name ?? "index", `${{total}} of ${{items.length}}`);
}}
"""


def _content(ending: str, size: int, code: bytes, chance: random.Random) -> bytes:
    start = chance.randrange(len(code) // 2)
    text = code[start : start + size]
    own_path = f"{OLD}/src/module{start}".encode()
    if ending == ".json":
        return json.dumps({"name": f"package{start}", "readme": text.decode()}, indent=2).encode()
    if ending == ".yml":
        return b"language: node_js\nscript: ./bin/test\n" + b"# a comment\n" * (size // 12)
    if ending == ".d":
        return b"module.o: " + b" \\\n ".join([own_path + b".h"] * (size // 60 + 1)) + b"\n"
    if ending == ".png":
        return b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + chance.randbytes(size)
    if ending in (".pyc", ".o"):  # both record where their source was
        return b"\xcb\r\r\n\0\0\0\0" + text.replace(b" ", b"\0") + b"\0" + own_path + b"\0"
    return text


def _files(count: int) -> Iterator[tuple[str, bytes]]:
    chance = random.Random(1)
    code = "".join(CODE.format(number) for number in range(3000)).encode()
    for top, ending, usual_size, share in KINDS:
        for number in range(count * share // 100):
            folder = number // FILES_IN_A_FOLDER
            size = min(int(usual_size * chance.lognormvariate(0, 1)), len(code) // 2)
            path = f"{top}/package{folder // 8}/part{folder % 8}/file{number}{ending}"
            yield path, _content(ending, size, code, chance)


def project(bench: Bench) -> None:
    """a preview with --all of 100,000 files, against ripgrep"""
    root = bench.runner.scratch / "project"
    count = size = stale = 0
    for name, content in _files(bench.dialogues * FILES_FOR_EACH_DIALOGUE):
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        count, size, stale = count + 1, size + len(content), stale + name.endswith(".d")
    print(f"(project: {count:,} files, {size / 1e6:.0f} MB, {stale:,} affected)")

    command = [str(bench.commands / "paths_migrate"), OLD, str(root), "--all", "--dry-run"]
    report = bench.report(command)
    found = report["files_scanned"], report["files_changed"], len(report["leftovers"])
    if found != (count, stale, 1):
        raise BenchError(f"{command} reports {found} files, changes and leftovers")
    ours = Contender("paths_migrate --all --dry-run", command)
    rg = Contender("rg -uuu -lF", ["rg", "-uuu", "-lF", OLD, root])
    bench.race([ours, rg], quick=True)
    bench.results.ratio("Preview of a whole project / rg", ours, rg, 1.5)
    bench.results.memory("Preview of a whole project", ours, 200e6)
