"""What is broken, excluded or made elsewhere neither stops a move nor comes to harm."""

import os
import sqlite3
import sys
from contextlib import closing

import pytest
from harness import needs_program, run
from projects import align, changed, contents, git, make_venv, migrate, tool, write

BROKEN = {
    "logs/app.json": '{"cwd":"@"}{"cwd":"@"}\n',
    "cut.json": '{"cwd":"@/a", "x',
    "cut.jsonl": '{"cwd":"@/a"}\n{"cwd":"@/a", "x',
    "junit.xml": "<testsuite><out>\033[31m @/a \033[0m</out></testsuite>\n",
    "out.txt": '{"dir": "@", 1: True}\n',
    "chart/values.yaml": "{{- if .Values.on }}\ndir: @/a\n{{- end }}\n",
    "site.toml": 'name = {{ name }}\ndir = "@/a"\n',
}


def broken(folder):
    return {name: text.replace("@", str(folder)) for name, text in BROKEN.items()}


def test_what_cannot_be_parsed_is_rewritten_as_text(home):
    old, new = write(home / "shop", broken(home / "shop")), home / "store"
    report = migrate(old, new, "--all", "--move")
    assert (report["leftovers"], report["warnings"]) == ([], [])
    assert {name: (new / name).read_text() for name in BROKEN} == broken(new)
    migrate("--undo", "--all")
    assert {name: (old / name).read_text() for name in BROKEN} == broken(old)


def test_it_is_left_with_its_line_if_new_is_not_plain_and_fails_a_check(home):
    old, new = write(home / "shop", broken(home / "shop")), home / "my store"
    write(old, {"clean.sh": f"#!/bin/sh\nD={old}/dist\nrm -rf $D\n"})
    leftovers = migrate(old, new, "--all", "--move")["leftovers"]
    assert [leftover["path"] for leftover in leftovers] == sorted([*BROKEN, "clean.sh"])
    assert all("line " in each["remedy"] and each["command"] is None for each in leftovers)
    assert (new / "cut.json").read_text() == broken(old)["cut.json"]
    check = migrate(old, new, "--all", "--check", code=1)
    assert (check["files"], check["leftovers"]) == ([], leftovers)


def test_broken_json_with_signed_text_is_not_read_as_text(home):
    old, new = home / "shop", home / "store"
    text = f'[{{"thinking": "in {old}/a", "signature": "c2ln"}}, {{"a'
    write(old, {"chat.json": text})
    assert [each["path"] for each in migrate(old, new, "--all", "--move")["leftovers"]] == [
        "chat.json"
    ]
    assert (new / "chat.json").read_text() == text


def test_a_damaged_database_is_a_leftover_only_if_it_holds_old(home):
    old, new = home / "shop", home / "store"
    header = b"SQLite format 3\0" + b"0" * 1000
    write(old, {"idle.db": header, "stale.db": header + b"id" + bytes(old) + b"more"})
    with closing(sqlite3.connect(old / "strict.db")) as database:
        database.executescript(
            f"create table t(p check (p not like '%store')); insert into t values('{old}')"
        )
    leftovers = migrate(old, new, "--all", "--move")["leftovers"]
    assert [leftover["path"] for leftover in leftovers] == ["stale.db", "strict.db"]


def test_nothing_changes_below_a_configuration_that_cannot_be_read(home):
    old, new = home / "shop", home / "store"
    write(old / "vendor/x", {".paths_align.json": {"version": 99}, "a.txt": str(old), "b.txt": ""})
    (leftover,) = migrate(old, new, "--all", "--move")["leftovers"]
    assert (leftover["path"], leftover["kind"]) == ("vendor/x/a.txt", "config")
    assert (new / "vendor/x/a.txt").read_text() == str(old)


def test_exclude_protects_the_whole_project(home):
    old, new = home / "shop", home / "store"
    names = ["tests/a.txt", "src/golden.txt", "workspace/raw/a.txt", "notes.txt"]
    write(old, dict.fromkeys(names, str(old)))
    write(old, {".paths_align.json": {"exclude": ["tests/", "golden.txt", "/raw"]}})
    assert changed(migrate(old, new, "--all", "--move")) == ["notes.txt"]


@needs_program("git")
@pytest.mark.parametrize(
    ("name", "text", "is_move"),
    [
        ("Dockerfile", "WORKDIR @\n", False),
        ("deploy/compose.prod.yaml", "volumes: ['.:@']\n", False),
        (".devcontainer/devcontainer.json", '{"workspaceFolder": "@"}', False),
        ("Dockerfile", "WORKDIR @-other\n", True),
    ],
)
def test_a_containers_folder_is_no_evidence_of_a_move(home, name, text, is_move):
    inside = home / "container/app"
    make_venv(write(inside, {name: text.replace("@", str(inside))}))
    shop = inside.rename(home / "shop")
    git(shop, "init")
    assert bool(align(shop, "--all")["files"]) == is_move


@needs_program("svn", "svnadmin", "npm")
def test_the_first_command_of_the_readme(home):
    old, new = home / "code/shop", home / "work/store"
    tool("svnadmin", "create", home / "repository")
    tool("svn", "checkout", (home / "repository").as_uri(), old)
    write(old, broken(old))
    tool("svn", "add", "chart", "site.toml", cwd=old)
    tool("svn", "commit", "--message", "Open", cwd=old)
    venv = make_venv(old, with_pip=True)
    version = f"python{sys.version_info.major}.{sys.version_info.minor}"
    write(venv, {f"lib/{version}/site-packages/shop.pth": f"{old}/src\n"})
    write(old, {"src/shop.py": "print(__file__)", "package.json": {"name": "shop"}})
    write(old / "till", {"package.json": {"name": "till", "version": "1.0.0", "bin": "till.js"}})
    write(old / "till", {"till.js": f"#!/usr/bin/env node\nconsole.log('{old}/stock')\n"})
    tool("npm", "install", "--offline", "--no-audit", "--install-links", "./till", cwd=old)
    write(old, {"node_modules/.cache/a.json": f'{{"cwd":"{old}/a", "x'})
    before = contents(old)

    run("paths_migrate", old, new, "--all", "--move")
    run("paths_migrate", old, new, "--all", "--check")
    assert str(new / ".venv") in tool(
        "env", "PYTHONDONTWRITEBYTECODE=1", new / ".venv/bin/pip", "-V"
    )
    assert tool(new / ".venv/bin/python", "-B", "-m", "shop") == str(new / "src/shop.py")
    assert tool(new / "node_modules/.bin/till") == f"{new}/stock"
    assert f"+dir: {new}/a" in tool("svn", "diff", cwd=new)
    assert {name: (new / name).read_text() for name in BROKEN} == broken(new)

    run("paths_migrate", "--undo", "--all")
    assert contents(old) == before and not os.path.exists(new)
    assert tool("svn", "diff", cwd=old) == ""
