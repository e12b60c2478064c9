"""paths_align --doctor --all, and paths_align --all as an alias for an agent."""

import json
import re
import shutil

import pytest
from applications import slug, write
from harness import BIN, PROJECT, needs_program, run, snapshot
from projects import align, copy, git, make_repository, make_venv, tool

pytestmark = needs_program("git")
FILES = ["till.py", "src/stock.py", "src/prices.py"]


def sessions(home, project):
    return home / ".claude/projects" / slug(project)


def work_in(home, project, files=(), count=1):
    """Claude Code has read these files."""
    project.mkdir(parents=True, exist_ok=True)
    reads = [{"input": {"file_path": write(project / file, "")}, "cwd": project} for file in files]
    for number in range(count):
        write(sessions(home, project) / f"{number}.jsonl", ({"cwd": project}, *reads))
    return project


def move(old, new):
    new.parent.mkdir(parents=True, exist_ok=True)
    return old.rename(new)


def lost(*arguments, code=1):
    return align("/", "--doctor", "--all", *arguments, code=code)["missing"]


def test_it_says_what_is_at_stake_and_its_command_works(home, monkeypatch):
    old = work_in(home, home / "code/shop", FILES, count=3)
    work_in(home, old / "src")
    work_in(home, home / "code/shop-api", ["api.py"])
    write(sessions(home, old) / "memory/MEMORY.md", f"See {old}/till.py\n")
    new = move(old, home / "clients/corner store")
    before = snapshot(home)
    (found,) = lost()
    printed = run("paths_align", "--doctor", "--all", code=1).stdout
    assert snapshot(home) == before
    assert (found["folder"], found["suggestion"]) == (str(old), str(new))
    assert found["applications"] == [{"name": "claude-code", "summary": "4 sessions, memory"}]
    assert all(text in printed for text in ["4 sessions", found["evidence"], found["command"]])
    assert lost("--root", new) == [found]
    assert align("/", "--doctor", "--profile", "codex")["missing"] == []
    monkeypatch.setenv("PATH", str(BIN), prepend=":")
    tool("sh", "-c", found["command"], cwd="/")
    assert (sessions(home, new) / "0.jsonl").exists() and lost(code=0) == []


@pytest.mark.parametrize("sign", ["recorded", "bin/activate", "gitdir", "commit"])
def test_each_kind_of_evidence_finds_it(home, sign):
    old = make_repository(work_in(home, home / "code/shop"))
    if sign == "recorded":
        align(old, "--all")
    elif sign == "bin/activate":
        make_venv(old)
    elif sign == "gitdir":
        git(old, "worktree", "add", "fix")
        sign = "names the old place"
    else:
        first = {"cwd": old, "git": {"commit_hash": git(old, "rev-parse", "HEAD")}}
        write(sessions(home, old) / "0.jsonl", (first,))
    new = move(old, home / "work/store")
    (found,) = lost()
    assert found["suggestion"] == str(new) and sign in found["evidence"]


def test_a_name_or_common_files_are_no_evidence(home):
    old = work_in(home, home / "code/shop", ["README.md", "Makefile", "setup.py"])
    move(old, home / "work/shop")
    (found,) = lost()
    assert found["suggestion"] is None and "command" not in found


def test_two_that_fit_are_both_named_until_one_has_more(home):
    old = make_repository(work_in(home, home / "code/shop", FILES))
    backup = copy(old, home / "backup")
    new = move(old, home / "store")
    (found,) = lost()
    assert found["suggestion"] is None
    assert str(backup) in found["evidence"] and str(new) in found["evidence"]
    align(move(new, old), "--all")
    move(old, new)
    assert lost()[0]["suggestion"] == str(new)


def test_the_search_is_bounded_and_root_adds_a_place(home):
    new = move(work_in(home, home / "shop", FILES), home / "a/b/c/d/e/f/g/store")
    assert lost()[0]["suggestion"] is None
    assert lost("--root", home / "a/b/c")[0]["suggestion"] == str(new)


def start(folder):
    done = run("paths_align", "--all", "--", "sh", "-c", "echo started; exit 7", cwd=folder, code=7)
    assert done.stdout == "started\n"
    return done.stderr


def test_the_alias_is_silent_until_the_project_moves(home):
    old = make_repository(work_in(home, home / "shop", FILES))
    write(old / "workspace/notes.json", {"in": old})
    before = snapshot(home)
    assert start(home) == "" and start("/") == "" and snapshot(home) == before
    assert start(old / "src") == "" and git(old, "status", "--porcelain") == "?? workspace/"
    before = snapshot(home)
    assert start(old) == "" and snapshot(home) == before
    new = move(old, home / "store")
    assert "claude-code: 1 session" in start(new / "src")
    assert json.loads((sessions(home, new) / "0.jsonl").read_text().split()[0])["cwd"] == str(new)
    assert start(new) == ""


def test_the_alias_still_names_a_mistake(home, monkeypatch):
    monkeypatch.setenv("PATHS_ALIGN_ROOT", str(home / "nowhere"))
    assert "PATHS_ALIGN_ROOT" in start(home)


@pytest.mark.parametrize(
    ("shell", "language"), [("bash", "sh"), ("zsh", "sh"), ("fish", "fish"), ("pwsh", "powershell")]
)
def test_the_recipe_for_each_shell(home, monkeypatch, shell, language):
    page = (PROJECT / "docs/applications.md").read_text()
    recipe = re.search(rf"```{language}\n([^`]*paths_align --all[^`]*claude[^`]*)```", page)[1]
    if not shutil.which(shell):
        pytest.skip(f"needs {shell}")
    write(home / "bin/claude", '#!/bin/sh\nprintf "[%s]" "$@"').chmod(0o755)
    monkeypatch.setenv("PATH", f"{home}/bin:{BIN}", prepend=":")
    prelude = "shopt -s expand_aliases\n" if shell == "bash" else ""
    script = write(home / "start.ps1", f"{prelude}{recipe}claude --json 'a b'\n")
    project = make_repository(home / "shop")
    assert tool(shell, script, cwd=project) == "[--json][a b]"
    assert (project / ".paths_align/project.json").exists()
