"""Codex finds a fork's history, and its own turns, by byte offsets."""

import json
import os
import time
from contextlib import contextmanager

import pytest
from harness import kinds


@contextmanager
def server(codex, project, *options):
    """The process behind Codex's terminal and editor front ends. Yields a way to call it."""
    with codex.open(project, "app-server", *options) as process:

        def call(method, **parameters):
            request = {"id": method, "method": method, "params": parameters}
            print(json.dumps(request), file=process.stdin, flush=True)
            reply = next(r for r in map(json.loads, process.stdout) if r.get("id") == method)
            assert "result" in reply, reply
            return reply["result"]

        call("initialize", clientInfo={"name": "test", "version": "1"})
        try:
            yield call
        finally:
            process.communicate()


def fork(codex, project, thread, token):
    codex.run(project, *codex.start, "fork", thread, f"ask-{token}")
    return codex.threads()[-1]


def remembered(codex, project, thread):
    sent = codex.run(project, *codex.start, "resume", thread, "go on")
    tokens = ["first", "second", "child", "grandchild", "elsewhere", "later"]
    return [token for token in tokens if f"answer-{token}" in sent]


def compress(codex, project):
    """Codex compresses rollouts that have not been used for a while."""
    rollouts = list(codex.home.glob(".codex/sessions/*/*/*/*.jsonl"))
    for path in rollouts:
        os.utime(path, (time.time() - 30 * 86400,) * 2)
    with server(codex, project, "--enable", "local_thread_store_compression"):
        deadline = time.monotonic() + 60
        while any(path.exists() for path in rollouts):
            assert time.monotonic() < deadline
            time.sleep(0.05)


@pytest.mark.parametrize("is_compressed", [False, True])
@pytest.mark.parametrize("name", ["s", "a-much-longer-name-than-before" * 4])
def test_forks_of_forks_and_in_another_project(world, name, is_compressed):
    codex, new, other = world.codex, world.top / name, world.top / "other"
    other.mkdir()
    (parent,) = codex.threads()
    child = fork(codex, world.old, parent, "child")
    grandchild = fork(codex, world.old, child, "grandchild")
    elsewhere = fork(codex, other, grandchild, "elsewhere")
    if is_compressed:
        compress(codex, world.old)
    world.migrate(world.old, new, "--profile", "codex", "--move")
    family = ["first", "child", "grandchild"]
    assert remembered(codex, other, elsewhere) == [*family, "elsewhere"]
    assert remembered(codex, new, grandchild) == family
    later = fork(codex, new, grandchild, "later")
    assert remembered(codex, new, later) == [*family, "later"]

    world.migrate("--undo", "--all")
    assert remembered(codex, world.old, later) == [*family, "later"]
    assert remembered(codex, other, elsewhere) == [*family, "elsewhere"]


def test_a_thread_that_was_rewound_can_be_rewound_again(world):
    codex, new = world.codex, world.top / "a-longer-name"
    (thread,) = codex.threads()

    def rewind(project):
        with server(codex, project) as call:
            turns = call("thread/resume", threadId=thread)["thread"]["turns"]
            call("thread/revert", threadId=thread, beforeTurnId=turns[-1]["id"])

    codex.run(world.old, *codex.latest, "ask-child")
    rewind(world.old)
    codex.run(world.old, *codex.latest, "ask-second")
    codex.run(world.old, *codex.latest, "ask-later")
    world.migrate(world.old, new, "--profile", "codex", "--move")
    rewind(new)
    assert remembered(codex, new, thread) == ["first", "second"]


def test_an_open_thread_stops_the_move(world):
    arguments = [world.old, world.top / "store", "--all", "--move"]
    with server(world.codex, world.old) as call:
        call("thread/resume", threadId=world.codex.threads()[0])
        report = world.migrate(*arguments, code=2)
        assert set(kinds(report)) == {"busy"}
        assert "codex app-server daemon stop" in json.dumps(report)
    world.migrate(*arguments)
