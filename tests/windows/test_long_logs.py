"""Logs of many blocks, which take the code that is written for AVX2."""

import json
import re
import subprocess

import pytest
from wine import BUILD, NEW_ROOT, OLD_ROOT

ALIGNED_MOVES = {"vmovaps", "vmovapd", "vmovdqa", "vmovdqa32", "vmovdqa64"}


def log_at(root, line_end):
    records = (
        {
            "cwd": root,
            "file": rf"{root}\src\{number}.py",
            "look_alike": rf"{OLD_ROOT}ping\{number}.py",
            "output": '\tprint("项目 \\d+ 50%")\n' * (1 + number % 97),
        }
        for number in range(5000)
    )
    return "".join(json.dumps(record, ensure_ascii=False) + line_end for record in records).encode()


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_long_log_is_rewritten_and_undone_to_exact_bytes(repo, line_end):
    log = repo.workspace / "long.jsonl"
    log.write_bytes(log_at(OLD_ROOT, line_end))
    repo.migrate("--include", log.name, OLD_ROOT, NEW_ROOT)
    assert log.read_bytes() == log_at(NEW_ROOT, line_end)
    repo.migrate("--undo")
    assert log.read_bytes() == log_at(OLD_ROOT, line_end)


# Such a move crashes only if the stack happens to be misaligned, so running the code proves little.
@pytest.mark.parametrize("program", ["paths_align", "paths_migrate"])
def test_no_wide_vector_is_moved_as_if_it_were_aligned(drives, program):
    disassemble = ["x86_64-w64-mingw32-objdump", "-d", BUILD / f"bin/{program}.exe"]
    code = subprocess.run(disassemble, capture_output=True, text=True, check=True).stdout
    wide_moves = set(re.findall(r"\t(vmov\w+) .*%[yz]mm", code))
    assert "vmovdqu" in wide_moves
    assert not wide_moves & ALIGNED_MOVES
