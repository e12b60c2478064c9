import fcntl
import json
import subprocess
import time

import pytest
from applications import User, compact, contents, read, sql, write
from harness import needs_program


class Codex:
    """Writes threads as Codex does, and checks every offset against the bytes."""

    def __init__(self, user):
        self.home = self.databases = user.home / ".codex"

    def create_databases(self):
        self.state = self.databases / "state_5.sqlite"
        self.history = self.databases / "thread_history_1.sqlite"
        sql(self.state, "CREATE TABLE threads(id PRIMARY KEY, rollout_path, cwd, sandbox_policy)")
        columns = (
            "rollout_ordinal, rollout_byte_offset, rollout_end_ordinal, rollout_end_byte_offset"
        )
        sql(self.history, f"CREATE TABLE thread_turns(thread_id, {columns})")
        columns = "thread_id PRIMARY KEY, next_rollout_byte_offset, next_rollout_ordinal"
        sql(self.history, f"CREATE TABLE thread_history_projection_state({columns})")
        return self

    def path(self, thread):
        return self.home / f"sessions/2026/01/02/rollout-2026-01-02T03-04-05-{thread}.jsonl"

    def lines(self, thread):
        path = self.path(thread)
        data = path.read_bytes() if path.exists() else zstd("-dc", f"{path}.zst")
        return data.splitlines(keepends=True)

    def records(self, thread):
        return list(map(json.loads, self.lines(thread)))

    def end_of(self, thread, ordinal):
        lines = self.lines(thread)
        return sum(len(line) for line in lines if json.loads(line)["ordinal"] <= ordinal)

    def start(self, thread, project, parent=None):
        payload, ordinal = {"id": thread, "cwd": project, "runtime_workspace_roots": [project]}, 0
        if parent:
            ordinal = self.records(parent)[-1]["ordinal"] + 1
            payload["history_base"] = {"thread_id": parent, "end_ordinal_exclusive": ordinal}
            payload["history_base"]["end_byte_offset"] = self.end_of(parent, ordinal)
        write(
            self.path(thread), ({"ordinal": ordinal, "type": "session_meta", "payload": payload},)
        )
        sql(self.state, "INSERT INTO threads VALUES(?, ?, '', '')", thread, self.path(thread))
        self.turn(thread, project)

    def turn(self, thread, project):
        first = self.records(thread)[-1]["ordinal"] + 1
        settings = {"type": "thread_settings_applied", "thread_settings": {"cwd": project}}
        items = {
            "turn_context": {"cwd": project, "sandbox_policy": {"writable_roots": [project]}},
            "event_msg": settings,
            "response_item": {"type": "message", "cwd": project, "text": f"<cwd>{project}</cwd>"},
        }
        with self.path(thread).open("a") as file:
            for ordinal, (kind, payload) in enumerate(items.items(), start=first):
                print(compact({"ordinal": ordinal, "type": kind, "payload": payload}), file=file)
        start, end = self.end_of(thread, first - 1), self.end_of(thread, ordinal)
        turn = thread, first, start, ordinal, end
        sql(self.history, "INSERT INTO thread_turns VALUES(?, ?, ?, ?, ?)", *turn)
        table = "thread_history_projection_state"
        sql(self.history, f"REPLACE INTO {table} VALUES(?, ?, ?)", thread, end, ordinal + 1)
        policy = compact({"writable_roots": [project]})
        update = "UPDATE threads SET cwd = ?, sandbox_policy = ? WHERE id = ?"
        sql(self.state, update, project, policy, thread)

    def folders(self, thread):
        """Every folder in the thread's bookkeeping."""
        ((folder, policy),) = sql(
            self.state, "SELECT cwd, sandbox_policy FROM threads WHERE id = ?", thread
        )
        found = {folder, *json.loads(policy)["writable_roots"]}
        for record in self.records(thread):
            payload = record["payload"].get("thread_settings", record["payload"])
            if record["type"] != "response_item":
                found |= {payload["cwd"], *payload.get("runtime_workspace_roots", [])}
                found |= set(payload.get("sandbox_policy", {}).get("writable_roots", []))
        return found

    def assert_offsets_are_right(self):
        for thread, first, start, last, end in sql(self.history, "SELECT * FROM thread_turns"):
            assert (start, end) == (self.end_of(thread, first - 1), self.end_of(thread, last))
        for thread, end, after in sql(
            self.history, "SELECT * FROM thread_history_projection_state"
        ):
            assert end == self.end_of(thread, after - 1)
            if base := self.records(thread)[0]["payload"].get("history_base"):
                expected = self.end_of(base["thread_id"], base["end_ordinal_exclusive"] - 1)
                assert base["end_byte_offset"] == expected


def zstd(*arguments):
    return subprocess.check_output(["zstd", "-q", *arguments])


@pytest.fixture
def user(tmp_path):
    return User(tmp_path)


@pytest.fixture
def codex(user):
    return Codex(user).create_databases()


def family(user, codex):
    """The names sort against the order of descent."""
    other = user.project("code/shop-api")
    codex.start("d", user.old)
    codex.start("c", other, parent="d")
    codex.turn("d", user.old)
    codex.start("b", user.old / "api", parent="c")
    codex.start("a", other, parent="b")
    codex.start("unrelated", other)
    return other


@needs_program("zstd")
@pytest.mark.parametrize("compressed", ["", "bcd"])
@pytest.mark.parametrize("name", ["s", "/".join(["x" * 200] * 12)], ids=["shorter", "longer"])
def test_offsets_follow_through_forks_in_any_project(user, codex, name, compressed):
    user.new = user.top / name
    user.new.parent.mkdir(parents=True, exist_ok=True)
    other = family(user, codex)
    said = [line for line in codex.lines("d") if b"response_item" in line]
    for thread in compressed:
        zstd("--rm", codex.path(thread))
    before = contents(user.home)
    assert "2 sessions" in user.summary()
    user.move()
    codex.assert_offsets_are_right()
    folders = [codex.folders(thread) for thread in "abcd"]
    assert folders == [{str(other)}, {f"{user.new}/api"}, {str(other)}, {str(user.new)}]
    assert [line for line in codex.lines("d") if b"response_item" in line] == said
    assert user.repair()["files"] == []
    user.undo()
    assert contents(user.home) == before


@pytest.mark.parametrize("is_indexed", [True, False])
def test_a_thread_that_came_from_another_folder(user, codex, is_indexed):
    codex.start("a", "/elsewhere")
    codex.turn("a", user.old)
    if not is_indexed:
        sql(codex.state, "UPDATE threads SET rollout_path = ''")
    user.move()
    assert codex.folders("a") == {"/elsewhere", str(user.new)}
    codex.assert_offsets_are_right()


def test_offsets_that_a_plain_replacement_has_broken_are_mended(user, codex):
    family(user, codex)
    for thread in "bd":
        text = codex.path(thread).read_text()
        write(codex.path(thread), text.replace(f'{user.old}"', f'{user.new}"'))
    user.repair()
    codex.assert_offsets_are_right()


@pytest.mark.parametrize("by_hand", [False, True])
def test_undo_after_further_turns_and_forks(user, codex, by_hand):
    family(user, codex)
    user.repair() if by_hand else user.move()
    time.sleep(0.02)
    codex.turn("d", user.new)
    codex.start("e", user.new, parent="d")
    user.undo()
    codex.assert_offsets_are_right()
    assert codex.folders("d") == {str(user.old)}
    assert codex.folders("e") == {str(user.new if by_hand else user.old)}


def test_damaged_lines_keep_their_place(user, codex):
    codex.start("a", user.old)
    with codex.path("a").open("a") as file:
        file.write('{"ordinal":4,"type":"event_msg","payload":{"te\n')
    size = codex.path("a").stat().st_size
    sql(
        codex.history,
        "UPDATE thread_history_projection_state SET next_rollout_byte_offset = ?",
        size,
    )
    user.move()
    ((_, offset, _),) = sql(codex.history, "SELECT * FROM thread_history_projection_state")
    assert offset == codex.path("a").stat().st_size != size


def test_an_empty_rollout_is_no_obstacle(user, codex):
    codex.start("a", user.old)
    write(codex.path("a"), "")
    user.move()
    assert codex.folders("a") == {str(user.new)}


def test_a_rollout_without_ordinals(user):
    records = ({"type": "session_meta", "payload": {"id": "a", "cwd": user.old}},)
    rollout = write(Codex(user).path("a"), records)
    user.move()
    assert read(rollout)[0]["payload"]["cwd"] == str(user.new)


@pytest.mark.parametrize("named_by", ["variable", "setting"])
def test_databases_that_are_kept_elsewhere(user, named_by):
    codex = Codex(user)
    codex.home = user.environment["CODEX_HOME"] = user.top / "codex"
    codex.databases = user.home / "databases"
    if named_by == "variable":
        user.environment["CODEX_SQLITE_HOME"] = codex.databases
    else:
        write(codex.home / "config.toml", 'sqlite_home = "~/databases"\n')
    codex.create_databases().start("a", user.old)
    user.move()
    assert codex.folders("a") == {str(user.new)}
    codex.assert_offsets_are_right()


def test_trust_follows_and_no_table_is_repeated(user, codex):
    table = '[projects."{}"]\ntrust_level = "{}"\n'.format
    config = write(codex.home / "config.toml", "# mine\n" + table(user.old, "trusted"))
    assert "trust" in user.summary()
    user.move()
    assert config.read_text() == "# mine\n" + table(user.new, "trusted")
    write(config, table(user.old, "trusted") + table(user.new, "untrusted"))
    assert user.repair()["notes"]
    assert config.read_text().count(f'"{user.new}"') == 1
    assert table(user.new, "untrusted") in config.read_text()


@pytest.mark.parametrize(("thread", "stops"), [("d", True), ("c", True), ("unrelated", False)])
def test_an_open_thread(user, codex, thread, stops):
    family(user, codex)
    write(codex.home / "thread-writer-locks/b.lock", "")
    with write(codex.home / f"thread-writer-locks/{thread}.lock", "").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if stops:
            assert "codex app-server daemon stop" in user.assert_refused("busy")
        else:
            user.move()


@pytest.mark.parametrize(
    ("file", "change"),
    [
        ("history", "ALTER TABLE thread_turns ADD COLUMN summary_offset"),
        ("history", "UPDATE thread_turns SET rollout_ordinal = 99, rollout_byte_offset = 7"),
        ("state", "ALTER TABLE threads RENAME COLUMN cwd TO folder"),
        ("c", ("end_byte_offset", "end_position")),
        ("d", ("session_meta", "thread_header")),
    ],
)
def test_an_unknown_shape_is_refused(user, codex, file, change):
    family(user, codex)
    if isinstance(change, str):
        sql(getattr(codex, file), change)
    else:
        write(codex.path(file), codex.path(file).read_text().replace(*change))
    user.assert_refused("unknown_shape")
