"""The examples in docs/writing-a-profile.md, and what a faulty profile is told."""

import hashlib
import json
import re

import pytest
from applications import User, contents, read, sql, write
from harness import PROJECT

PAGE = (PROJECT / "docs/writing-a-profile.md").read_text(encoding="utf-8")
EXAMPLE, WITH_TEMPLATES, *_ = re.findall(r"```json\n(.*?)```", PAGE, re.DOTALL)
FROZEN = PROJECT / "testdata/formats/definitions"  # what users have stored; never change these
SESSIONS = {"path": "chats/*.jsonl", "owner": "cwd"}


@pytest.fixture
def user(tmp_path):
    return User(tmp_path)


def install(user, profile):
    return write(user.home / ".config/paths_align/profiles/scribe.json", profile)


@pytest.mark.parametrize(
    "profile", [EXAMPLE, (FROZEN / "profile-1.json").read_text()], ids=["docs", "version 1"]
)
def test_the_example(user, profile):
    old, new, scribe = user.old, user.new, user.home / ".scribe"

    def folder(project):
        return scribe / "projects" / hashlib.md5(bytes(project)).hexdigest()

    source = install(user, profile)
    write(scribe / "settings.json", {"projects": {str(old): {"trusted": True}}})
    write(folder(old) / "chats/1.jsonl", ({"cwd": old, "text": f"Open {old}/a.txt"},))
    write(folder(old) / "notes.md", f"Build in {old}/build")
    sql(scribe / "index.db", "CREATE TABLE recent AS SELECT ? AS folder", old)
    before = contents(user.home)

    assert str(source) in user.run("--profiles").stdout
    summary = "1 chat, notes, trust, recent folders"
    assert summary in PAGE
    assert summary in user.run(old, new, "--profile", "scribe", "--move").stdout
    assert read(scribe / "settings.json") == {"projects": {str(new): {"trusted": True}}}
    assert read(folder(new) / "chats/1.jsonl") == [{"cwd": str(new), "text": f"Open {old}/a.txt"}]
    assert (folder(new) / "notes.md").read_text() == f"Build in {new}/build"
    assert sql(scribe / "index.db", "SELECT * FROM recent") == [(str(new),)]
    user.undo()
    assert contents(user.home) == before


@pytest.mark.parametrize(
    "profile", [WITH_TEMPLATES, (FROZEN / "profile-2.json").read_text()], ids=["docs", "version 2"]
)
def test_the_example_with_templates(user, profile):
    old, new, quill = user.old, user.new, user.home / ".quill"
    namesake = f"{old.parent}-{old.name}"

    def sessions(project):
        return quill / "sessions" / f"-{project}--".replace("/", "-")

    def prompts(project):
        return quill / "prompts" / f"{hashlib.sha256(bytes(project)).hexdigest()[:12]}.txt"

    install(user, profile)
    write(sessions(old) / "ours.jsonl", ({"cwd": old},))
    write(sessions(old) / "theirs.jsonl", ({"cwd": namesake},))
    write(prompts(old), f"Open {old}/a.txt")
    user.run(old, new, "--profile", "quill", "--move")
    assert read(sessions(new) / "ours.jsonl") == [{"cwd": str(new)}]
    assert read(sessions(old) / "theirs.jsonl") == [{"cwd": namesake}]
    assert prompts(new).read_text() == f"Open {old}/a.txt"


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"version": 3}, "version 3"),
        ({"name": "codex"}, "another profile has the name codex"),
        ({"files": [{"path": "{home}/a", "tkae": []}]}, "files/0/tkae is not a known key"),
        ({"files": [{"path": "{hom}/a"}]}, "{hom}, which is not among the places"),
        ({"files": [{"path": "{home}/../.ssh/config"}]}, "without `..`"),
        ({"files": [{"path": "{home}/[a"}]}, "files/0/path"),
        ({"places": {"home": ".scribe"}}, "places/home must be absolute"),
        ({"folders": [{"path": "{home}/*", "name": "crc"}]}, "must be one of md5, sha1"),
        ({"folders": [{"path": "{home}/*", "name": ["{path}"]}]}, "leaves a separator"),
        ({"folders": [{"path": "{home}/*", "name": ["{nmae}"]}]}, "name/0 may use only {path}"),
        ({"folders": [{"path": "{home}/*", "name": ["x"]}]}, "every project the same name"),
        ({"folders": [{"path": "{home}/*", "sessions": SESSIONS}]}, 'needs a folder with a "name"'),
        ({"like": "scribble"}, "like must be the name of a built-in profile"),
    ],
)
def test_a_faulty_profile_is_named_with_the_cause(user, change, complaint):
    source = install(user, json.loads(EXAMPLE) | change)
    trust = write(user.home / ".gemini/trustedFolders.json", {str(user.old): "TRUST_FOLDER"})
    done = user.run(user.old, user.new, "--all", "--move", code=None)
    assert done.returncode != 0
    assert complaint in done.stdout + done.stderr
    assert source.name in done.stdout + done.stderr
    assert read(trust) == {str(user.new): "TRUST_FOLDER"}


def test_a_rule_for_names_that_explains_nothing(user):
    install(user, EXAMPLE.replace('"md5"', '"sha1"'))
    folder = user.home / ".scribe/projects" / hashlib.md5(bytes(user.old)).hexdigest()
    write(folder / "chats/1.jsonl", ({"cwd": user.old},))
    assert "explains none" in user.assert_refused("unknown_shape")


@pytest.mark.parametrize("name", ["pi", "my-pi"])
def test_it_wins_over_a_later_built_in_profile(user, name):
    files = [{"path": "{home}/trust.json"}]
    install(user, {"version": 1, "name": name, "places": {"home": "~/.pi/agent"}, "files": files})
    trust = write(user.home / ".pi/agent/trust.json", {str(user.old): True})
    assert [each["name"] for each in user.move()["applications"]] == [name]
    assert read(trust) == {str(user.new): True}


def test_paths_in_lower_case(user):
    user.old, user.new = user.project("Code/Shop"), user.top / "Code/Store"
    files = [{"path": "{home}/trust.json", "lower_case": True}]
    install(user, json.loads(EXAMPLE) | {"files": files})
    trust = write(user.home / ".scribe/trust.json", [str(user.old).lower()])
    user.move()
    assert read(trust) == [str(user.new).lower()]


def test_a_repository_cannot_define_a_profile(user):
    write(user.top / "config/paths_align/profiles/scribe.json", EXAMPLE)
    user.environment["XDG_CONFIG_HOME"] = "config"
    assert "scribe" not in user.run("--profiles").stdout
