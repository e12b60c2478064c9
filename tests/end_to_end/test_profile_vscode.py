"""The folders are built to the rules in VS Code's source. The editor itself does not run here."""

import hashlib
import json
import os
import shutil

import pytest
from applications import User, compact, contents, read, sql, write

CHATS = "chat.ChatSessionStore.index"


@pytest.fixture
def user(tmp_path):
    return User(tmp_path)


def md5(text):
    return hashlib.md5(text.encode()).hexdigest()


def storage(data, project):
    salt = project.stat().st_ino if project.is_dir() else ""
    return data / "User/workspaceStorage" / md5(f"{project}{salt}")


def save_state(path, items):
    sql(path, "CREATE TABLE ItemTable (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB)")
    for key, value in items.items():
        sql(path, "INSERT INTO ItemTable VALUES(?, ?)", key, compact(value))


def state(path):
    return {key: json.loads(value) for key, value in sql(path, "SELECT * FROM ItemTable")}


def editors(project):
    return [
        {
            "$mid": 1,
            "fsPath": str(project),
            "external": project.as_uri(),
            "path": str(project),
            "scheme": "file",
        }
    ]


def open_in(data, project, chat="a", **items):
    folder = storage(data, project)
    write(
        folder / "workspace.json", {"folder" if project.is_dir() else "workspace": project.as_uri()}
    )
    write(folder / f"chatSessions/{chat}.json", {"text": f"look at {project}/a.txt"})
    items |= {"editors": editors(project), "interactive.sessions": f"said {project}/a.txt"}
    save_state(folder / "state.vscdb", items | {CHATS: {"entries": {chat: {"title": chat}}}})
    return folder


@pytest.mark.parametrize("edition", ["Code", "Code - Insiders", "VSCodium", "Cursor"])
def test_state_recent_folders_and_unsaved_edits_follow(user, edition):
    old, new, data = user.old, user.new, user.home / ".config" / edition
    remote = f"vscode-remote://ssh-remote%2Bbox{old}"
    open_in(data, old)
    open_in(data, write(old / "all.code-workspace", {"folders": [{"path": "."}]}))
    neighbour = open_in(data, user.project("code/shop-api"))
    theirs = contents(neighbour)

    def recent(project):
        return {"entries": [{"folderUri": project.as_uri()}, {"folderUri": remote}]}

    def windows(project):
        return {"backupWorkspaces": {"folders": [{"folderUri": project.as_uri()}]}}

    shared = data / "User/globalStorage"
    save_state(shared / "state.vscdb", {"history.recentlyOpenedPathsList": recent(old)})
    write(shared / "storage.json", windows(old))
    unsaved = write(
        data / "Backups" / md5(str(old)) / "untitled/1f", "untitled:1\nideas"
    ).read_text()
    before = contents(user.home)

    assert "2 workspaces, 2 chats, unsaved edits, recent folders" in user.summary()
    user.move()
    folder = storage(data, new)
    assert read(folder / "workspace.json") == {"folder": new.as_uri()}
    assert state(folder / "state.vscdb")["editors"] == editors(new)
    assert state(folder / "state.vscdb")["interactive.sessions"] == f"said {old}/a.txt"
    assert read(folder / "chatSessions/a.json") == {"text": f"look at {old}/a.txt"}
    assert storage(data, new / "all.code-workspace").exists()
    assert contents(neighbour) == theirs
    assert state(shared / "state.vscdb") == {"history.recentlyOpenedPathsList": recent(new)}
    assert read(shared / "storage.json") == windows(new)
    assert (data / "Backups" / md5(str(new)) / "untitled/1f").read_text() == unsaved
    user.undo()
    assert contents(user.home) == before


def test_a_start_in_the_new_folder_is_merged(user):
    data = user.home / ".config/Code"
    earlier = open_in(data, user.old, "a", layout="wide", breakpoints=editors(user.old))
    folder = open_in(data, user.old.rename(user.new), "b", layout="narrow")
    before = contents(user.home)
    assert "layout" in " ".join(user.repair()["notes"])
    merged = state(folder / "state.vscdb")
    assert (merged["layout"], merged["breakpoints"]) == ("narrow", editors(user.new))
    assert list(merged[CHATS]["entries"]) == ["b", "a"]
    assert sorted(path.name for path in folder.glob("chatSessions/*")) == ["a.json", "b.json"]
    assert state(folder / "state-2.vscdb")["layout"] == "wide"
    assert not earlier.exists()
    user.undo()
    assert contents(user.home) == before


def test_a_project_from_another_disk_needs_another_folder_to_confirm_the_rule(user):
    data = user.home / ".config/Code"
    abandoned = open_in(data, user.old, "z").rename(data / "User/workspaceStorage" / md5("earlier"))
    for path in abandoned.iterdir():
        os.utime(path, (1, 1))
    open_in(data, user.old)
    shutil.copytree(user.old, user.new)
    user.old.rmdir()
    assert user.repair(code=2)["problems"][0]["kind"] == "unknown_shape"
    open_in(data, user.project("other"))
    user.repair()
    assert [path.name for path in storage(data, user.new).glob("chatSessions/*")] == ["a.json"]
    assert (abandoned / "chatSessions/z.json").exists()
    assert user.repair()["files"] == []


def test_only_a_running_edition_with_something_to_change_stops_the_move(user):
    open_in(user.home / ".config/Code", user.old)
    lock = write(user.home / ".config/Code/code.lock", str(os.getpid()))
    assert "VS Code is running" in user.assert_refused("busy")
    lock.rename(user.project("home/.config/Cursor") / "code.lock")
    user.move()
