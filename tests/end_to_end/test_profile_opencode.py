import hashlib
import sqlite3
from contextlib import closing

import pytest
from applications import User, contents, sql, write


@pytest.fixture
def user(tmp_path):
    return User(tmp_path)


@pytest.fixture
def database(user):
    user.environment["XDG_DATA_HOME"] = user.home / "data"
    path = user.home / "data/opencode/opencode.db"
    sql(path, "CREATE TABLE project(id PRIMARY KEY, worktree)")
    sql(path, "CREATE TABLE project_directory(id, directory, PRIMARY KEY(id, directory))")
    sql(path, "CREATE TABLE session(directory, path)")
    sql(path, "CREATE TABLE part(data)")
    return path


def snapshots(database, project):
    return database.parent / "snapshot/p" / hashlib.sha1(bytes(project)).hexdigest()


def start(database, project, blob):
    sql(database, "REPLACE INTO project VALUES('p', ?)", project)
    sql(database, "INSERT INTO project_directory VALUES('p', ?)", project)
    sql(database, "INSERT INTO session VALUES(?, '')", project)
    sql(database, "INSERT INTO part VALUES(?)", f"read {project}/a.txt")
    folder = snapshots(database, project)
    write(folder / "config", f"[core]\n\tworktree = {project}\n")
    write(folder / "objects/info/alternates", f"{project}/.git/objects\n")
    write(folder / "objects/ab" / blob, blob)


def test_sessions_and_snapshots_follow(user, database):
    old, new = user.old, user.new
    start(database, old, "cd")
    before_and_after = [
        ((f"{old}/api", "api"), (f"{new}/api", "api")),
        ((f"{old}/api", f"{old}/api"[1:]), (f"{new}/api", f"{new}/api"[1:])),  # outside git
        ((f"{old}/api", "shop/api"), (f"{new}/api", f"{new.name}/api")),  # in a larger repository
        ((f"{old}-api", f"{old}-api"[1:]),) * 2,
    ]
    for row, _ in before_and_after:
        sql(database, "INSERT INTO session VALUES(?, ?)", *row)
    before = contents(user.home)
    assert "4 sessions, snapshots" in user.summary()
    user.move()
    expected = [(str(new), ""), *(after for _, after in before_and_after)]
    assert sql(database, "SELECT * FROM session") == expected
    assert sql(database, "SELECT worktree FROM project") == [(str(new),)]
    assert sql(database, "SELECT * FROM part") == [(f"read {old}/a.txt",)]
    folder = snapshots(database, new)
    assert (folder / "objects/info/alternates").read_text() == f"{new}/.git/objects\n"
    assert str(new) in (folder / "config").read_text()
    user.undo()
    assert contents(user.home) == before


def test_a_start_in_the_new_folder_is_merged(user, database):
    start(database, user.old, "cd")
    start(database, user.new, "ef")
    user.repair()
    assert sql(database, "SELECT directory FROM session") == [(str(user.new),)] * 2
    files = [name for name, data in contents(snapshots(database, user.new)).items() if data]
    assert sorted(files) == ["config", "objects/ab/cd", "objects/ab/ef", "objects/info/alternates"]
    assert user.repair()["files"] == []


def test_an_open_database_stops_the_move(user, database):
    start(database, user.old, "cd")
    with closing(sqlite3.connect(database)) as connection:
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("SELECT * FROM session").fetchall()
        problems = user.move(code=2)["problems"]
    assert "opencode is running" in problems[0]["message"]
    assert sql(database, "SELECT directory FROM session") == [(str(user.old),)]


def test_an_unknown_schema_matters_only_if_it_names_the_project(user, database):
    sql(database, "ALTER TABLE session RENAME COLUMN directory TO folder")
    user.move("--dry-run")
    start(database, user.old, "cd")
    assert "session/directory" in user.assert_refused("unknown_shape")
