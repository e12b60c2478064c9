import json
import os
import subprocess
import time
from pathlib import Path

import pytest
from applications import User, contents, read, slug, write
from harness import kinds, needs_plain_user, snapshot


@pytest.fixture
def user(tmp_path):
    return User(tmp_path)


def folder(user, project):
    return user.home / ".claude/projects" / slug(project)


def lines(project, said):
    """A transcript that has run in `project`, and whose conversation names `said`."""
    return [
        {"type": "queue-operation", "content": f"read {said}/a.txt"},
        {"type": "user", "message": {"content": f"read {said}/a.txt"}, "cwd": str(project)},
        {"type": "attachment", "attachment": {"cwd": str(said)}, "cwd": f"{project}/src"},
        {"type": "api-request-blob", "hash": "0f", "message": {"cwd": str(said)}},
    ]


def session(user, project, name="one"):
    return write(folder(user, project) / f"{name}.jsonl", tuple(lines(project, project)))


def memory(user, project, name="MEMORY.md"):
    return write(folder(user, project) / "memory" / name, f"See {project}/notes.md\n")


def entry(project, trusted=True, server="db"):
    servers = {server: {"command": f"{project}/bin/{server}", "args": [f"{project}/data"]}}
    return {"allowedTools": [server], "mcpServers": servers, "hasTrustDialogAccepted": trusted}


def configure(user, projects):
    return write(user.home / ".claude.json", {"userID": "1", "projects": projects})


def test_everything_follows_but_the_conversation(user):
    old, new, claude = user.old, user.new, user.home / ".claude"
    for age, name in enumerate(["one", "two"], start=1):
        os.utime(session(user, old, name), (1000 * age,) * 2)
    write(folder(user, old) / "one/subagents/agent-a.jsonl", tuple(lines(old, old)))
    result = write(folder(user, old) / "one/tool-results/1.txt", f"{old}/a.txt").read_text()
    copy = write(claude / "file-history/one/a@v1", f"{old}/a.txt")
    index = {"entries": [{"fullPath": folder(user, old) / "one.jsonl", "projectPath": old}]}
    write(folder(user, old) / "sessions-index.json", index)
    memory(user, old)
    configure(user, {str(old): entry(old)})
    write(claude / "history.jsonl", ({"display": f"read {old}/a.txt", "project": old},))
    write(claude / "settings.json", {"hooks": {"Stop": [{"command": f"{old}/hook.sh --all"}]}})
    before = contents(user.home)

    untouched = snapshot(user.top)
    assert "2 sessions, memory, trust, MCP servers" in user.summary()
    assert snapshot(user.top) == untouched
    user.move()
    moved = folder(user, new)
    assert list(moved.parent.iterdir()) == [moved]
    for name in ("one.jsonl", "two.jsonl", "one/subagents/agent-a.jsonl"):
        assert read(moved / name) == lines(new, old)
    assert [(moved / f"{name}.jsonl").stat().st_mtime for name in ("one", "two")] == [1000, 2000]
    assert (moved / "one/tool-results/1.txt").read_text() == copy.read_text() == result
    assert (moved / "memory/MEMORY.md").read_text() == f"See {new}/notes.md\n"
    assert read(moved / "sessions-index.json")["entries"] == [
        {"fullPath": str(moved / "one.jsonl"), "projectPath": str(new)}
    ]
    assert read(user.home / ".claude.json")["projects"] == {str(new): entry(new)}
    assert read(claude / "history.jsonl") == [{"display": f"read {old}/a.txt", "project": str(new)}]
    hook = read(claude / "settings.json")["hooks"]["Stop"][0]["command"]
    words = subprocess.check_output(["sh", "-c", f"printf '%s\n' {hook}"], text=True)
    assert words.splitlines() == [f"{new}/hook.sh", "--all"]

    assert user.repair()["files"] == []
    user.undo()
    assert contents(user.home) == before


@pytest.mark.parametrize("name", ["s", "商店", "shop🛒", "shop-", "x" * 230])
def test_names(user, name):
    user.new = user.old.with_name(name)
    session(user, user.old)
    user.move()
    assert read(folder(user, user.new) / "one.jsonl") == lines(user.new, user.old)


def test_old_and_new_share_a_slug(user):
    user.old, user.new = user.project("code/商店"), user.top / "code/仓库"
    session(user, user.old)
    session(user, user.new, "early")
    note = memory(user, user.old)
    user.repair()
    assert read(folder(user, user.new) / "one.jsonl") == lines(user.new, user.old)
    assert note.read_text() == f"See {user.new}/notes.md\n"


def test_a_neighbour_with_a_subfolders_slug_is_untouched(user):
    inner, neighbour = user.project("code/shop/api"), user.project("code/shop-api")
    session(user, neighbour, "theirs")
    write(folder(user, neighbour) / "theirs/subagents/agent-a.jsonl", tuple(lines(inner, inner)))
    memory(user, inner)
    theirs = contents(folder(user, neighbour))
    session(user, inner)
    write(folder(user, inner) / "one/tool-results/1.txt", "ours")
    user.move()
    assert contents(folder(user, neighbour)) == theirs
    moved = contents(folder(user, user.new / "api"))
    assert sorted(moved) == ["one", "one.jsonl", "one/tool-results", "one/tool-results/1.txt"]


@pytest.mark.parametrize("exists", [True, False])
@pytest.mark.parametrize("name", ["shop old", "shop.bak", "shop (2)", "shop,2", "shop商"])
def test_a_neighbour_whose_name_begins_alike_is_untouched(user, name, exists):
    neighbour = user.project(f"code/{name}")
    session(user, neighbour)
    configure(user, {str(neighbour): entry(neighbour)})
    write(user.home / ".claude/history.jsonl", ({"project": neighbour},))
    before = contents(user.home)
    if not exists:
        neighbour.rmdir()
    user.move()
    assert contents(user.home) == before


@needs_plain_user
def test_only_the_projects_own_unreadable_folder_is_a_problem(user):
    ours, theirs = (session(user, project).parent for project in (user.old, "/elsewhere"))
    ours.chmod(0)
    assert set(kinds(user.move(code=2))) == {"io"}
    ours.chmod(0o700)
    theirs.chmod(0)
    user.move()
    theirs.chmod(0o700)


def test_memory_that_two_projects_share_is_copied(user):
    user.old, neighbour = user.project("code/商店"), user.project("code/仓库")
    session(user, neighbour, "theirs")
    memory(user, user.old)
    theirs = contents(folder(user, neighbour))
    session(user, user.old)
    before = contents(user.home)
    assert str(neighbour) in " ".join(user.move()["notes"])
    assert contents(folder(user, neighbour)) == theirs
    copy = folder(user, user.new) / "memory/MEMORY.md"
    assert copy.read_text() == f"See {user.new}/notes.md\n"
    user.undo()
    assert contents(user.home) == before


@pytest.mark.parametrize("by_hand", [False, True])
def test_folders_with_only_memory_are_told_apart_by_the_disk(user, by_hand):
    inner, neighbour = user.project("code/shop/a.b/c d"), user.project("code/shop-web")
    notes = {project: memory(user, project) for project in (user.old, inner, neighbour)}
    user.repair() if by_hand else user.move()
    expected = [user.new, user.new / "a.b/c d", neighbour]
    assert {path.name for path in folder(user, inner).parent.iterdir()} == set(map(slug, expected))
    assert notes[neighbour].read_text() == f"See {neighbour}/notes.md\n"


def test_a_session_that_entered_a_worktree_follows_the_worktree(user):
    def records(project):
        tree = f"{project}/.claude/worktrees/fix"
        state = {"originalCwd": str(project), "worktreePath": tree, "worktreeName": "fix"}
        return [
            {"type": "user", "message": "x" * 20_000, "cwd": str(project)},
            {"type": "worktree-state", "worktreeSession": state},
            {"type": "relocated", "relocatedCwd": tree},
        ]

    write(folder(user, user.old / ".claude/worktrees/fix") / "one.jsonl", tuple(records(user.old)))
    user.move()
    assert read(folder(user, user.new / ".claude/worktrees/fix") / "one.jsonl") == records(user.new)


def test_a_start_in_the_new_folder_is_merged(user):
    old, new = user.old, user.new
    session(user, old)
    session(user, new, "early")
    for project in (old, new):
        write(folder(user, project) / "memory/MEMORY.md", f"Written in {project.name}")
    memory(user, old, "topic.md")
    ours, theirs = entry(old) | {"model": "a"}, entry(new, False, "web") | {"model": "b"}
    ours["mcpServers"]["web"] = {"command": "other", "args": ["--old"]}
    config = configure(user, {str(old): ours, "/elsewhere": {"x": 1.50}, str(new): theirs})
    before = contents(user.home)

    notes = " ".join(user.repair()["notes"])
    assert "mcpServers.web and model" in notes
    moved = folder(user, new)
    assert not folder(user, old).exists()
    assert read(moved / "early.jsonl") == lines(new, new)
    assert (moved / "memory/MEMORY.md").read_text() == f"Written in shop\nWritten in {new.name}"
    assert not (moved / "memory/MEMORY-2.md").exists()
    assert (moved / "memory/topic.md").exists()
    theirs["mcpServers"] |= entry(new)["mcpServers"]
    theirs |= {"allowedTools": ["web", "db"], "hasTrustDialogAccepted": True}
    merged = {"userID": "1", "projects": {"/elsewhere": {"x": 1.5}, str(new): theirs}}
    assert config.read_text() == json.dumps(merged, indent=2)
    user.undo()
    assert contents(user.home) == before


@pytest.mark.parametrize("how", ["rename", "symlink_to"])
def test_a_folder_that_the_user_has_mended_by_hand(user, how):
    session(user, user.old)
    before, after = folder(user, user.old), folder(user, user.new)
    before.rename(after) if how == "rename" else after.symlink_to(before)
    user.repair()
    assert read(after / "one.jsonl") == lines(user.new, user.old)


def test_a_project_moves_up_into_its_parent(user):
    user.old, user.new = user.old / "site", user.old
    session(user, user.new, "outer")
    session(user, user.old / "api")
    configure(user, {str(user.new): {}, str(user.old): entry(user.old)})
    user.migrate(user.old, user.new, "--profile", "claude-code")
    assert read(folder(user, user.new) / "outer.jsonl") == lines(user.new, user.new)
    moved = read(folder(user, user.new / "api") / "one.jsonl")
    assert moved == lines(user.new / "api", user.old / "api")
    assert read(user.home / ".claude.json")["projects"] == {str(user.new): entry(user.new)}


def test_its_own_folder_and_linked_settings(user):
    session(user, user.old)
    configure(user, {str(user.old): {}}).rename(user.project("dotfiles") / "claude.json")
    place = (user.home / ".claude").rename(user.top / "claude")
    (place / ".claude.json").symlink_to("../dotfiles/claude.json")
    user.environment["CLAUDE_CONFIG_DIR"] = place
    user.move()
    assert (place / "projects" / slug(user.new) / "one.jsonl").exists()
    assert (place / ".claude.json").is_symlink()
    assert read(place / ".claude.json")["projects"] == {str(user.new): {}}


def test_a_renamed_home_folder_leaves_the_conversation_to_this_profile(user):
    project = user.project("home/shop")
    session(user, project)
    user.old, user.new = user.home, user.home.with_name("anna")
    user.home = user.environment["HOME"] = user.old.rename(user.new)
    user.repair()
    assert read(folder(user, user.new / "shop") / "one.jsonl") == lines(user.new / "shop", project)


def test_undo_takes_back_what_was_written_since(user):
    old, new = user.old, user.new
    session(user, old)
    configure(user, {str(old): entry(old)})
    user.move()
    time.sleep(0.02)
    with (folder(user, new) / "one.jsonl").open("a") as transcript:
        print(json.dumps({"cwd": str(new)}), file=transcript)
    session(user, new, "later")
    configure(user, {"/elsewhere": {}, str(new): entry(new)})
    user.undo()
    assert read(folder(user, old) / "one.jsonl") == [*lines(old, old), {"cwd": str(old)}]
    assert read(folder(user, old) / "later.jsonl") == lines(old, new)
    assert read(user.home / ".claude.json")["projects"] == {"/elsewhere": {}, str(old): entry(old)}


def announce(user, project, start=None):
    start = start or Path("/proc/self/stat").read_text().rpartition(")")[2].split()[19]
    record = {"pid": os.getpid(), "procStart": start, "cwd": project}
    return write(user.home / f".claude/sessions/{os.getpid()}.json", record)


def test_a_running_claude_stops_the_move_and_the_undo(user):
    session(user, user.old)
    announce(user, user.old / "src")
    assert f"process {os.getpid()}" in user.assert_refused("busy")
    announce(user, user.top / "code/shop-api")
    user.move()
    announce(user, user.new)
    assert kinds(user.undo(code=None)) == ["busy"]
    announce(user, user.new, start="1")  # its id now belongs to another process
    user.undo()


def test_a_refusal_lets_the_other_applications_go_on(user):
    transcript = session(user, user.old)
    announce(user, user.new)
    trust = write(user.home / ".gemini/trustedFolders.json", {str(user.old): "TRUST_FOLDER"})
    assert kinds(user.repair(code=2)) == ["busy"]
    assert read(transcript) == lines(user.old, user.old)
    assert read(trust) == {str(user.new): "TRUST_FOLDER"}


def test_the_lock_on_its_settings_is_respected_until_it_is_stale(user):
    configure(user, {str(user.old): {}})
    lock = user.home / ".claude.json.lock"
    lock.mkdir()
    os.utime(lock, (time.time() + 60,) * 2)
    user.assert_refused("busy")
    os.utime(lock, (time.time() - 60,) * 2)
    user.move()
    assert [path.name for path in user.home.iterdir()] == [".claude.json"]


@pytest.mark.parametrize("change", ["field", "name", "projects"])
def test_an_unknown_shape_is_refused(user, change):
    transcript = session(user, user.old)
    if change == "field":
        write(transcript.with_name("two.jsonl"), ({"type": "user", "folder": user.old},))
    elif change == "name":
        transcript.parent.rename(transcript.parent.with_name("0123abcd"))
    else:
        configure(user, [{"path": user.old}])
    assert "--profile" in user.assert_refused("unknown_shape")
