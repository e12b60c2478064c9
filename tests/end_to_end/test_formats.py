"""What an earlier release stored must open whole. Never regenerate a folder of testdata/formats."""

import contextlib
import shutil
import sqlite3

from harness import PROJECT


def test_version_1(repo):
    """A recorded migration that left cut.json, then one that was killed after its first file."""

    def documents():
        return {tuple(repo.read(f"agents/{name}.json")) for name in "abc"}

    shutil.copytree(PROJECT / "testdata/formats/1", repo.root, dirs_exist_ok=True)
    assert len(documents()) == 2
    repo.write("cut.json", ["/data/photos/3", "/data/music/3", "/tmp/sample/app/src"])
    repo.align()
    assert documents() == {("/data/pictures/1", "/data/songs/2")}
    assert repo.read("cut.json") == ["/data/pictures/3", "/data/songs/3", f"{repo.root}/src"]

    for _ in range(3):
        repo.migrate("--undo")
    assert documents() == {("/data/photos/1", "/data/music/2")}
    assert repo.migrate("--list")["aliases"] == []
    with contextlib.closing(sqlite3.connect(repo.workspace / "app.db")) as database:
        assert database.execute("SELECT v FROM t").fetchall() == [("/data/photos/4",)]


def test_version_2(repo):
    """A recorded migration that left cut.json, then one that was killed halfway."""

    def assert_folders(photos, music, appended=""):
        for name in "abc":
            assert repo.read(f"agents/{name}.json") == [f"{photos}/1", f"{music}/2"]
        assert log.read_text() == f'{{"at": "{photos}/5"}}\n{{"at": "{music}/5"}}\n{appended}'
        assert (repo.workspace / "settings.toml").read_text() == f"albums = '{photos}/6'\n"
        with contextlib.closing(sqlite3.connect(repo.workspace / "app.db")) as database:
            rows = database.execute("SELECT v FROM t").fetchall()
        assert rows == [(f"{photos}/4",), (f"{music}/4".encode(),)]

    shutil.copytree(PROJECT / "testdata/formats/2", repo.root, dirs_exist_ok=True)
    log = repo.workspace / "log.jsonl"
    assert "/data/songs" in log.read_text()
    assert "/data/music/2" in repo.read("agents/a.json")
    repo.write("cut.json", ["/data/photos/3", "/data/music/3", "/tmp/sample/app/src"])
    repo.align()
    assert_folders("/data/pictures", "/data/songs")
    assert repo.read("cut.json") == ["/data/pictures/3", "/data/songs/3", f"{repo.root}/src"]

    log.write_text(log.read_text() + "{}\n")
    for _ in range(3):
        repo.migrate("--undo")
    assert_folders("/data/photos", "/data/music", appended="{}\n")
    assert repo.migrate("--list")["aliases"] == []
