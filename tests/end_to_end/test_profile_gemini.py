import pytest
from applications import User, contents, read, write


@pytest.fixture
def user(tmp_path):
    return User(tmp_path)


def start(user, project, slug):
    gemini = user.home / ".gemini"
    registry = gemini / "projects.json"
    known = read(registry)["projects"] if registry.exists() else {}
    write(registry, {"projects": known | {str(project): slug}})
    for area in ("tmp", "history"):
        write(gemini / area / slug / ".project_root", str(project))
    write(gemini / f"tmp/{slug}/chats/session-{slug}.jsonl", ({"text": f"In {project}/a.txt"},))
    write(gemini / f"tmp/{slug}/logs.json", [{"message": f"open {project}/a.txt"}])
    return gemini


def test_the_registry_and_both_markers_agree(user):
    start(user, user.project("code/shop-api"), "shop-api")
    gemini = start(user, user.old, "shop")
    write(gemini / "trustedFolders.json", {str(user.old): "TRUST_FOLDER"})
    write(gemini / "tmp/shop/memory/MEMORY.md", f"See {user.old}/notes.md")
    before = contents(gemini)
    assert "1 session, memory, prompt history, trust" in user.summary()
    user.move()
    after = contents(gemini)
    markers = ["history/shop/.project_root", "tmp/shop/.project_root"]
    changed = [*markers, "projects.json", "trustedFolders.json", "tmp/shop/memory/MEMORY.md"]
    for name in changed:
        before[name] = before[name].replace(b"code/shop", b"code/corner store")
    before["projects.json"] = before["projects.json"].replace(b"corner store-api", b"shop-api")
    assert after == before


def test_a_start_in_the_new_folder_is_merged(user):
    start(user, user.old, "shop")
    gemini = start(user, user.new, "store")
    trust = {str(user.new): "DO_NOT_TRUST", str(user.old): "TRUST_FOLDER"}
    write(gemini / "trustedFolders.json", trust)
    before = contents(gemini)
    assert "keeps its own value" in " ".join(user.repair()["notes"])
    assert read(gemini / "projects.json") == {"projects": {str(user.new): "store"}}
    assert read(gemini / "trustedFolders.json") == {str(user.new): "DO_NOT_TRUST"}
    assert [path.name for path in gemini.glob("*/*")] == ["store", "store"]
    chat = read(gemini / "tmp/store/chats/session-shop.jsonl")
    assert chat == [{"text": f"In {user.old}/a.txt"}]
    prompts = [{"message": f"open {project}/a.txt"} for project in (user.new, user.old)]
    assert read(gemini / "tmp/store/logs.json") == prompts
    user.undo()
    assert contents(gemini) == before


def test_an_unknown_registry_is_refused(user):
    write(start(user, user.old, "shop") / "projects.json", {"list": [{"path": user.old}]})
    user.assert_refused("unknown_shape")
