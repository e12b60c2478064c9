"""testdata/cases through the real command: preview, run, and run again."""

import json

import pytest
from harness import PROJECT, kinds, run

FOLDER = PROJECT / "testdata/cases"
# Named one by one, so that a file that goes missing is a failure.
REQUIRED = "answers boundaries core dialects files links names readers reported spellings text"


def read_cases():
    for path in sorted(
        {*FOLDER.glob("*.cases"), *(FOLDER / f"{stem}.cases" for stem in REQUIRED.split())}
    ):
        for block in ("\n" + path.read_text(encoding="utf-8")).split("\n== ")[1:]:
            name, *lines = block.split("\n")
            fields = {"in": [], "out": []}
            for line in lines:
                key, _, value = line.partition(" ")
                if key in ("in", "out"):
                    fields[key].append(line[4:])
                else:
                    fields[key] = value
            yield pytest.param(fields, id=f"{path.stem}: {name}")


def with_one_kind_of_quotes(text):
    return text.replace(b'\\"', b'"').replace(b"'", b'"')


@pytest.mark.parametrize("case", read_cases())
def test_case(home, case):
    newline = "\r\n" if case.get("newline") == "crlf" else "\n"
    before, after = (
        newline.join(lines).encode(case.get("encoding", "utf-8"))
        for lines in (case["in"], case["out"] or case["in"])
    )
    file = home / case.get("file", "step_1.json")
    file.write_bytes(before)
    problems = {case["problem"]} if "problem" in case else set()
    command = [
        "paths_migrate",
        case["old"],
        case["new"],
        "--workspace",
        home,
        "--json",
        *case.get("args", "").split(),
    ]
    if case.get("else") == "left":
        report = json.loads(run(*command, "--dry-run", code=None).stdout)
        if not report["replacements"]:
            assert report["problems"] or report["leftovers"] or report.get("kept")
            run(*command, code=None)
            assert file.read_bytes() == before
            return
    shown = with_one_kind_of_quotes if case.get("quotes") == "any" else bytes
    counts = []
    for extra, wanted in ((["--dry-run"], before), ([], after), ([], after)):
        report = json.loads(run(*command, *extra, code=2 if problems else 0).stdout)
        assert (shown(file.read_bytes()), set(kinds(report))) == (shown(wanted), problems)
        counts.append(report["replacements"])
    assert counts == [counts[0], counts[0], 0] and bool(counts[0]) == (before != after)
