"""After one command, all four agents carry on in the new folder."""

import json
import signal
import sqlite3
from contextlib import closing

import pytest
from agents import memory_of
from harness import kinds

NAMES = {
    "shorter": "s",
    "longer, with a space": "work/the corner store",
    "Chinese": "工作/商店",
    "emoji": "work/shop🛒",
    "over 200 characters": "/".join(["a-long-name" * 8] * 3),
}


def test_without_a_migration_they_forget(world):
    new = world.old.rename(world.top / "store")
    sent = world.each(lambda agent: agent.run(new, *agent.latest, "ask-again", check=False))
    assert [text for text in sent if "answer-first" in text] == []


@pytest.mark.parametrize("name", NAMES)
def test_a_move(world, name):
    new = world.top / NAMES[name]
    new.parent.mkdir(parents=True, exist_ok=True)
    world.migrate(world.old, new, "--all", "--move")
    world.assert_all_continue(new)


def test_a_parent_is_renamed_with_a_subfolder_and_a_worktree(world):
    claude = world.claude
    (world.old / "api").mkdir()
    claude.run(world.old / "api", *claude.start, "ask-api")
    claude.run(world.old, "--worktree", "feature", *claude.start, "ask-worktree")
    world.migrate(world.old.parent, world.top / "projects", "--all", "--move")
    new = world.top / "projects/shop"
    assert "answer-api" in claude.run(new / "api", *claude.latest, "go on")
    assert "answer-worktree" in claude.run(
        new / ".claude/worktrees/feature", *claude.latest, "go on"
    )
    world.assert_all_continue(new, "first")


def test_they_were_started_in_the_new_folder_first(world):
    new = world.old.rename(world.top / "code/store")
    untrusted = {world.gemini: ["--skip-trust"]}
    world.each(lambda agent: agent.run(new, *untrusted.get(agent, []), *agent.start, "ask-early"))
    world.claude.run(new, "mcp", "add", "other", "--", "true")
    world.migrate(world.old, new, "--all")
    for agent in (world.claude, world.codex, world.gemini):
        assert "answer-early" in agent.run(new, *agent.latest, "go on"), agent.name
    with closing(sqlite3.connect(world.home / ".local/share/opencode/opencode.db")) as database:
        assert database.execute("SELECT directory FROM session").fetchall() == [(str(new),)] * 2
    world.assert_all_continue(new, "first")


def test_undo_after_a_further_turn(world):
    new = world.top / "a/longer/name"
    new.parent.mkdir(parents=True)
    world.migrate(world.old, new, "--all", "--move")
    world.each(lambda agent: agent.run(new, *agent.latest, "ask-second"))
    world.migrate("--undo", "--all")
    assert not new.exists()
    world.assert_all_continue(world.old, also=["answer-second"])


def calls_of_a_run(world, arguments):
    """The system calls of a whole run that change names, with the paths that they were given."""
    log = world.top / "calls"
    strace = ["strace", "-f", "-o", log, "-e", "trace=rename,renameat,renameat2,fsync,fdatasync"]
    world.migrate(*arguments, wrapper=[*strace, "-y"])
    world.migrate("--undo", "--all")
    return [line.split(maxsplit=1)[1] for line in log.read_text().splitlines() if "(" in line]


PHASES = {
    "before the first change": ".pending",
    "among the databases": "thread_history",
    "among the files": "/.claude.json",
    "among the folders": '-store"',
    "at the project itself": '/code/shop"',
}


@pytest.mark.parametrize("phase", PHASES)
def test_a_kill(world, phase):
    new = world.top / "store"
    arguments = [world.old, new, "--all", "--move", "-j1"]
    calls = calls_of_a_run(world, arguments)
    at = next(at for at, call in enumerate(calls) if PHASES[phase] in call)
    name = calls[at].partition("(")[0]
    number = sum(call.startswith(f"{name}(") for call in calls[: at + 1])
    strace = ["strace", "-fo/dev/null", f"-einject={name}:signal=KILL:when={number}"]
    world.migrate(*arguments, wrapper=strace, code=-signal.SIGKILL)
    world.migrate(*arguments)
    world.assert_all_continue(new)


def test_a_running_claude_stops_the_move(world):
    stream = ["--verbose", "--input-format", "stream-json", "--output-format", "stream-json"]
    arguments = [world.old, world.top / "store", "--all", "--move"]
    with world.claude.open(world.old, "-p", *stream) as process:
        message = {"type": "user", "message": {"role": "user", "content": "ask-open"}}
        print(json.dumps(message), file=process.stdin, flush=True)
        next(line for line in process.stdout if json.loads(line)["type"] == "result")
        assert set(kinds(world.migrate(*arguments, code=2))) == {"busy"}
        assert world.old.exists()
        process.communicate()
    world.claude.model.take_text()
    world.migrate(*arguments)
    assert memory_of(world.top / "store") in world.claude.run(world.top / "store", "-p", "hello")


def test_a_running_opencode_stops_the_move(world):
    arguments = [world.old, world.top / "store", "--all", "--move"]
    with world.opencode.open(world.old, "acp") as process:
        for number, (method, parameters) in enumerate(
            [("initialize", {"protocolVersion": 1}), ("session/list", {"cwd": str(world.old)})]
        ):
            request = {"jsonrpc": "2.0", "id": number, "method": method, "params": parameters}
            print(json.dumps(request), file=process.stdin, flush=True)
            process.stdout.readline()
        try:
            assert kinds(world.migrate(*arguments, code=2)) == ["busy"]
        finally:
            process.kill()
    world.migrate(*arguments)
