"""Projects that are large: media, holes and many workspaces."""

import json
import os
import subprocess

import pytest
from harness import needs_program, needs_root, run
from projects import migrate, write

JPEG = b"\xff\xd8\xff\xe0\0\x10JFIF\0"
FILLER = b"\0" * (2 << 20)


@pytest.fixture
def old(home):
    return home / "code/shop"


def named(report):
    return sorted(leftover["path"] for leftover in report["leftovers"])


def test_media_are_counted_and_all_else_is_searched(old):
    path = bytes(old) + b"/src\0"
    media = {
        "a.JPG": JPEG + FILLER[:9000] + path,
        "blobs/3f": b"GGUF\3\0\0\0" + FILLER + path,
        "model.safetensors": b'\x10\0\0\0\0\0\0\0{"' + FILLER + path,
    }
    searched = {
        "icon.jpg": JPEG + path,
        "overlay.qcow2": b"QFI\xfb\0\0\0\3" + path + FILLER,
        "program.img": b"\x7fELF\2\1\1\0" + FILLER + path,
        "state.dat": FILLER + path,
    }
    text = "# a comment\n" * 1000
    write(old, media | searched | {"paths.pth": f"{text}{old}/src\n"})
    new = old.with_name("store")
    assert "Not searched: 3 files" in run("paths_migrate", old, new, "--all", "--move", "-n").stdout
    report = migrate(old, new, "--all", "--move")
    assert (report["not_searched"]["media"], named(report)) == (3, sorted(searched))
    assert (new / "paths.pth").read_text() == f"{text}{new}/src\n"

    doctor = run("paths_align", "--doctor", "--json", "--root", new, code=1)
    found = {name.removeprefix("../") for name in named(json.loads(doctor.stdout))}
    assert found >= {"a.JPG", "model.safetensors"}


@pytest.mark.parametrize("start", [b"", b"text\n" * 5000])
def test_holes_are_not_read(old, start):
    write(old, {"disk": start})
    with (old / "disk").open("r+b") as file:
        file.seek(1 << 39)
        file.write(bytes(old) + b"/src")
        file.truncate(1 << 40)
    limit = ["sh", "-c", 'ulimit -t 20 && exec "$@"', "sh"]
    report = migrate(old, old.with_name("store"), "--all", "--move", wrapper=limit)
    assert named(report) == ["disk"]
    (old.with_name("store") / "disk").unlink()


def test_more_workspaces_than_open_files(old):
    for number in range(120):
        write(old, {f"{number}/workspace/agents/a.json": json.dumps([f"{old}/{number}"])})
        run("paths_align", "--root", old / str(number))
    new = old.with_name("store")
    limit = ["sh", "-c", 'ulimit -n 100 && exec "$@"', "sh"]
    report = migrate(old, new, "--all", "--move", wrapper=limit)
    assert (report["files_changed"], report["warnings"]) == (120, [])
    assert "Root moved" not in run("paths_align", "--root", new / "99").stdout
    assert migrate("--undo", "--all", wrapper=limit)["warnings"] == []
    assert json.loads((old / "99/workspace/agents/a.json").read_text()) == [f"{old}/99"]


@needs_root
@needs_program("chattr")
def test_a_locked_file_shows_in_a_preview(old):
    write(old, {"a.txt": f"{old}/src\n"})
    if subprocess.call(["chattr", "+i", old / "a.txt"]) != 0:
        pytest.skip("this file system cannot lock a file")
    try:
        report = migrate(old, old.with_name("store"), "--all", "--move", "--dry-run", code=2)
    finally:
        subprocess.check_call(["chattr", "-i", old / "a.txt"])
    assert "it is locked" in report["problems"][0]["message"]
    assert os.listdir(old.parent) == ["shop"]
