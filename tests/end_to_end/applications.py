"""A throwaway user, and the state that applications would have stored for that user's projects."""

import json
import re
import sqlite3
from contextlib import closing

from harness import run


def compact(value):
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False, default=str)


def write(path, content):
    """Text as it is, a tuple as JSON Lines, and anything else as a JSON document."""
    if isinstance(content, tuple):
        content = "".join(compact(record) + "\n" for record in content)
    elif not isinstance(content, str):
        content = json.dumps(content, indent=2, ensure_ascii=False, default=str)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content, encoding="utf-8")
    return path


def read(path):
    text = path.read_text(encoding="utf-8")
    return list(map(json.loads, text.splitlines())) if path.suffix == ".jsonl" else json.loads(text)


def sql(path, statement, *parameters):
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as database, database:
        values = [str(each) if hasattr(each, "parts") else each for each in parameters]
        return database.execute(statement, values).fetchall()


def content_of(path):
    if path.is_symlink():
        return path.readlink()
    if path.is_dir():
        return None
    if not path.read_bytes().startswith(b"SQLite format 3"):
        return path.read_bytes()
    with closing(sqlite3.connect(path)) as database:
        return list(database.iterdump())


def contents(folder):
    """Everything below a folder. A database counts by its rows."""
    return {path.relative_to(folder).as_posix(): content_of(path) for path in folder.rglob("*")}


def slug(path):
    """Claude Code's name for a project's folder."""
    data = str(path).encode("utf-16-le")
    units = [int.from_bytes(data[at : at + 2], "little") for at in range(0, len(data), 2)]
    name = re.sub("[^A-Za-z0-9]", "-", "".join(map(chr, units)))
    if len(name) <= 200:
        return name
    number = sum(unit * 31**power for power, unit in enumerate(reversed(units))) % 2**32
    number, digits = min(number, 2**32 - number), ""
    while number:
        number, digit = divmod(number, 36)
        digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
    return f"{name[:200]}-{digits}"


class User:
    """The commands get no variable of the test's own, so they cannot reach real state."""

    def __init__(self, top):
        self.top = top
        self.home = top / "home"
        self.old = self.project("code/shop")
        self.new = top / "code/corner store"
        self.home.mkdir()
        self.environment = {"HOME": self.home, "XDG_STATE_HOME": top / "state"}

    def project(self, name):
        (self.top / name).mkdir(parents=True, exist_ok=True)
        return self.top / name

    def run(self, *arguments, **options):
        environment = {name: str(value) for name, value in self.environment.items()}
        return run("paths_migrate", *arguments, cwd=self.top, env=environment, **options)

    def migrate(self, *arguments, **options):
        return json.loads(self.run("--json", *arguments, **options).stdout)

    def move(self, *arguments, **options):
        return self.migrate(self.old, self.new, "--all", "--move", *arguments, **options)

    def repair(self, *arguments, **options):
        """For a project that was moved by hand."""
        if self.old.exists():
            self.old.rename(self.new)
        return self.migrate(self.old, self.new, "--all", *arguments, **options)

    def undo(self, **options):
        return self.migrate("--undo", "--all", **options)

    def summary(self):
        return self.run(self.old, self.new, "--all", "--move", "--dry-run").stdout

    def assert_refused(self, kind):
        """Checks that a move changes nothing at all, and returns the reasons given."""
        before = contents(self.home)
        problems = self.move(code=None)["problems"]
        assert kind in [problem["kind"] for problem in problems]
        assert contents(self.home) == before
        assert self.old.exists()
        return " ".join(problem["message"] for problem in problems)
