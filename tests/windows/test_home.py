"""A Windows home folder, and what Windows holds against a move."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from applications import contents, read, slug, write
from harness import PROJECT, kinds
from wine import BUILD, OTHER_PROGRAM, finish, start

MIGRATE = BUILD / "bin/paths_migrate.exe"
PYTHON = PROJECT / "build/python-windows/python.exe"
SETTINGS = [".gitconfig", "Documents/PowerShell", "AppData/Roaming/tool", ".claude", ".claude.json"]


class Home:
    """Wine's own user, in the throwaway prefix."""

    def __init__(self):
        self.name = finish(start("cmd", "/c", "echo %USERPROFILE%")).stdout.strip()
        drive = Path(os.environ["PATHS_ALIGN_TEST_PREFIX"]) / "drive_c"
        self.folder = drive / self.name[3:].replace("\\", "/")
        self.old, self.new = rf"{self.name}\code\shop", rf"{self.name}\code\My Store"
        self.project, self.moved = self.folder / "code/shop", self.folder / "code/My Store"
        write(self.project / "src/notes.md", rf"See {self.old}\src")

    def migrate(self, *arguments, program=MIGRATE, code=0, **options):
        return json.loads(finish(start(program, "--json", *arguments, **options), code).stdout)

    def move(self, *arguments, **options):
        return self.migrate(self.old, self.new, "--all", "--move", *arguments, **options)

    def contents(self):
        everything = contents(self.folder)
        return {name: each for name, each in everything.items() if "AppData/Local" not in name}


@pytest.fixture
def home(drives):
    home = Home()
    yield home
    for name in [*SETTINGS, "code", "AppData/Local/paths_align"]:
        subprocess.run(["rm", "-rf", home.folder / name], check=True)


def test_a_home_is_moved_from_inside_the_project_and_back(home):
    if not PYTHON.exists():
        pytest.skip("needs Python for Windows, which micromamba would install")
    old, new, folder = home.old, home.new, home.folder
    finish(start(PYTHON, "-m", "venv", rf"{old}\.venv"))
    git = '[safe]\n\tdirectory = {0}\n[includeIf "gitdir:{0}/"]\n\tpath = ~/.work\n'
    write(folder / ".gitconfig", git.format(old.replace("\\", "/")))
    profile = folder / "Documents/PowerShell/profile.ps1"
    write(
        profile, f'function shop {{ cd {old} }}\r\n$bin = "$env:USERPROFILE\\code\\shop\\bin"\r\n'
    )
    tool = write(folder / "AppData/Roaming/tool/settings.json", {"recent": [old]})
    write(folder / f".claude/projects/{slug(old)}/1.jsonl", ({"cwd": old},))
    before = home.contents()

    report = home.move(cwd=home.project / "src")
    assert (report["folder_moved"], report["leftovers"]) == (True, [])
    pip = start(
        rf"{new}\.venv\Scripts\pip.exe", "-V", env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    )
    assert rf"{new}\.venv" in finish(pip).stdout
    listing = ["git", "config", "--file", folder / ".gitconfig", "--list"]
    assert subprocess.check_output(listing, text=True).splitlines() == [
        line.format(new.replace("\\", "/"))
        for line in ("safe.directory={}", "includeif.gitdir:{}/.path=~/.work")
    ]
    first, second = profile.read_text().splitlines()
    assert first in [f"function shop {{ cd {quote}{new}{quote} }}" for quote in "'\""]
    assert second == r'$bin = "$env:USERPROFILE\code\My Store\bin"'
    assert read(tool) == {"recent": [new]}
    assert read(folder / f".claude/projects/{slug(new)}/1.jsonl") == [{"cwd": new}]

    home.migrate("--undo", "--all", cwd=home.moved)
    assert home.contents() == before


@pytest.mark.parametrize("how", [[], ["--dry-run"]])
def test_a_program_that_works_in_the_project_is_named(home, how):
    before = home.contents()
    with start(OTHER_PROGRAM, "read", "notes.md", cwd=home.project / "src") as holder:
        assert holder.stdout.readline() == "ready\n"
        report = home.move(*how, code=2)
    assert kinds(report) == ["busy"]
    assert "other_program.exe (process" in report["problems"][0]["message"]
    assert home.contents() == before


def test_the_command_runs_from_the_project_itself(home):
    shutil.copy(MIGRATE, home.project)
    report = home.move(program=rf"{home.old}\paths_migrate.exe", code=2)
    assert "installed elsewhere" in report["problems"][0]["message"]


def test_the_typed_letter_case_is_not_trusted(home):
    write(home.folder / f".claude/projects/{slug(home.old)}/1.jsonl", ({"cwd": home.old},))
    home.project.rename(home.moved)
    home.migrate(home.old.lower(), home.new.upper(), "--all")
    assert os.listdir(home.folder / ".claude/projects") == [slug(home.new)]
    assert (home.moved / "src/notes.md").read_text() == rf"See {home.new}\src"


def test_a_launcher_of_uv_is_left_with_a_remedy(home, tmp_path):
    """It has the interpreter's path as a resource of this name."""
    (tmp_path / "path").write_text(rf"{home.old}\.venv\Scripts\python.exe")
    write(tmp_path / "a.rc", 'UV_PYTHON_PATH RCDATA "path"\n')
    write(tmp_path / "a.cpp", "int main() {}\n")
    write(home.project / ".venv/pyvenv.cfg", "home = C:\\Python\nuv = 0.9.5\n")
    write(home.project / "uv.lock", "version = 1\n")
    (home.project / ".venv/Scripts").mkdir()
    for command in (
        ["x86_64-w64-mingw32-windres", "--preprocessor=cat", "a.rc", "a.o"],
        [
            "x86_64-w64-mingw32-g++-posix",
            "a.cpp",
            "a.o",
            "-o",
            home.project / ".venv/Scripts/a.exe",
        ],
    ):
        subprocess.run(command, cwd=tmp_path, check=True)
    (leftover,) = home.move()["leftovers"]
    assert "uv sync --inexact --reinstall" in leftover["command"]


def test_the_native_tests_pass_with_python_for_windows(drives):
    if not PYTHON.exists():
        pytest.skip("needs Python for Windows, which micromamba would install")
    environment = os.environ | {"PATHS_ALIGN_BIN": f"Z:{MIGRATE.parent}"}
    tests = start(PYTHON, "-B", "-m", "unittest", cwd=PROJECT / "tests/native", env=environment)
    assert "Ran 3 tests" in finish(tests).stderr
