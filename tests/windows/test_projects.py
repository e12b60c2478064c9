"""A whole project and its agent, moved on Windows."""

import json
import os
import shutil

import pytest
from applications import contents, read, slug, sql, write
from harness import PROJECT
from wine import BUILD, NEW_ROOT, OLD_ROOT, finish, start


@pytest.fixture
def migrate(drives):
    """paths_migrate, for a user whose home folder is D:\\home."""
    (drives / "D/home").mkdir()
    environment = {**os.environ, "XDG_STATE_HOME": r"D:\home\state"}
    environment["CLAUDE_CONFIG_DIR"] = r"D:\home\.claude"

    def run(*arguments):
        program = BUILD / "bin/paths_migrate.exe"
        return json.loads(finish(start(program, "--json", *arguments, env=environment)).stdout)

    return run


def test_pip_runs_after_a_move_to_another_drive(drives, migrate):
    python = PROJECT / "build/python-windows/python.exe"
    if not python.exists():
        pytest.skip("needs Python for Windows, which micromamba would install")
    finish(start(python, "-m", "venv", rf"{OLD_ROOT}\.venv"))
    new = r"E:\我的 R&D shop"
    (drives / "D/Users/kim/shop").rename(drives / "E/我的 R&D shop")
    pip = rf"{new}\.venv\Scripts\pip.exe"
    finish(start(pip, "--version"), code=1)

    migrate(OLD_ROOT, new, "--all")
    printed = finish(start(pip, "--version", env={**os.environ, "PYTHONUTF8": "1"})).stdout
    assert rf"{new}\.venv" in printed


def test_claude_code_follows_a_move_and_its_undo(drives, migrate):
    old, new = OLD_ROOT, r"D:\work\项目 x"
    claude = drives / "D/home/.claude"
    write(drives / "D/Users/kim/shop/notes.md", rf"See {old}\src")
    said = {"role": "user", "content": rf"open {old}\a.py"}
    write(claude / "projects/D--Users-kim-shop/1.jsonl", ({"cwd": old, "message": said},))
    write(claude / "projects/D--Users-kim-shop/memory/MEMORY.md", "Use tabs")
    trust = {"hasTrustDialogAccepted": True}
    write(claude / ".claude.json", {"projects": {old.replace("\\", "/"): trust}})
    before = contents(claude), contents(drives / "D/Users")

    report = migrate(old, new, "--all", "--move")
    assert report["applications"] == [
        {"name": "claude-code", "summary": "1 session, memory, trust"}
    ]
    assert slug(new) == "D--work----x"
    assert read(claude / "projects/D--work----x/1.jsonl") == [{"cwd": new, "message": said}]
    assert (claude / "projects/D--work----x/memory/MEMORY.md").read_text() == "Use tabs"
    assert read(claude / ".claude.json") == {"projects": {"D:/work/项目 x": trust}}
    assert (drives / "D/work/项目 x/notes.md").read_text() == rf"See {new}\src"
    migrate("--undo", "--all")
    assert (contents(claude), contents(drives / "D/Users")) == before


def test_a_database_beyond_the_old_limit_of_260_characters(drives, migrate):
    database = drives / "E/项目 x" / "/".join(["folder" * 10] * 5) / "app.db"
    sql(drives / "app.db", "CREATE TABLE t AS SELECT ? AS path", rf"{OLD_ROOT}\a")
    database.parent.mkdir(parents=True)
    shutil.move(drives / "app.db", database)
    migrate(OLD_ROOT, NEW_ROOT, "--profile", "project")
    assert sql(database, "SELECT path FROM t") == [(rf"{NEW_ROOT}\a",)]
