"""A project made by venv, uv and CMake is moved or copied, repaired, and then really used."""

import json
import os
import shutil
import sys

import pytest
from harness import needs_program, snapshot
from projects import (
    AWKWARD,
    C_SOURCES,
    PYTHON_SOURCES,
    UV,
    align,
    contents,
    copy,
    make_repository,
    make_venv,
    migrate,
    tool,
    write,
)

pytestmark = needs_program("git", "cmake", "ninja", "cc")
names = pytest.mark.parametrize("name", ["store", AWKWARD])
ENVIRONMENTS = [".venv", "by-uv"] if UV else [".venv"]
# Prints how many files it has checked. Debian patches pip's own, and leaves their lines wrong.
CHECK_RECORDS = """\
import base64, hashlib, importlib.metadata
files = [f for d in importlib.metadata.distributions() for f in d.files if f.hash]
files = [file for file in files if len(file.parts) == 1 or "bin" in file.parts]
for file in files:
    digest = base64.urlsafe_b64encode(hashlib.sha256(file.read_binary()).digest()).rstrip(b"=")
    assert (digest.decode(), len(file.read_binary())) == (file.hash.value, file.size), file
print(len(files))
"""


@pytest.fixture(scope="module")
def pristine(tmp_path_factory):
    """Made once, at the path where each test finds a fresh copy."""
    base = tmp_path_factory.mktemp("tools")
    shop = make_repository(write(base / "code/shop", PYTHON_SOURCES | C_SOURCES))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(base))
        pip = make_venv(shop, with_pip=True) / "bin/pip"
        tool(pip, "install", "--no-index", "--no-build-isolation", "--editable", ".", cwd=shop)
        if UV:
            tool(UV, "venv", "--offline", "--python", sys.executable, "by-uv", cwd=shop)
            tool(UV, "pip", "install", "--offline", "--python", "by-uv", "-e", ".", cwd=shop)
        tool("cmake", "-G", "Ninja", "-S", ".", "-B", "build", cwd=shop)
        tool("cmake", "--build", "build", cwd=shop)
        use_python(shop)
    write(shop, {"hooks/check": "#!/bin/sh\necho checked\n", "packages/ui/index.js": ""})
    (shop / "hooks/check").chmod(0o755)
    write(shop, {".claude/settings.json": {"hooks": [{"command": f"{shop}/hooks/check --all"}]}})
    (shop / "node_modules").mkdir()
    (shop / "node_modules/ui").symlink_to(shop / "packages/ui")
    return shop.rename(base / "pristine")


@pytest.fixture
def shop(pristine):
    shutil.rmtree(pristine.parent / "code")
    (pristine.parent / "code").mkdir()
    return copy(pristine, pristine.parent / "code/shop")


def use_python(root):
    for name in ENVIRONMENTS:
        places = [str(root / part) for part in (name, "src/shop.py", "plugins/plugin.py")]
        assert tool(root / name / "bin/shop").splitlines() == places
        activated = tool("bash", "-c", f". {name}/bin/activate && command -v python", cwd=root)
        assert activated == str(root / name / "bin/python")


def use_settings(root):
    hook = json.loads((root / ".claude/settings.json").read_text())["hooks"][0]["command"]
    assert tool("sh", "-c", hook) == "checked"
    assert os.readlink(root / "node_modules/ui") == str(root / "packages/ui")


def test_uv_is_among_the_tools():
    if not UV:
        pytest.skip("uv is not installed, so no environment of its making is tested")
    assert tool(UV, "--version").startswith("uv ")


@names
def test_everything_works_after_a_move_and_one_command(shop, name):
    new = shop.with_name(name)
    report = migrate(shop, new, "--all", "--move")
    assert report["folder_moved"] and not shop.exists()
    use_python(new)
    use_settings(new)
    assert str(new / ".venv") in tool(new / ".venv/bin/pip", "--version")
    for environment in ENVIRONMENTS:
        assert int(tool(new / environment / "bin/python", "-c", CHECK_RECORDS)) > 0
    for entry in json.loads((new / "build/compile_commands.json").read_text()):
        tool("sh", "-c", entry["command"] + " -fsyntax-only", cwd=entry["directory"])

    # Only the build is left, and doing what the report says mends it.
    assert {leftover["path"].split("/")[0] for leftover in report["leftovers"]} == {"build"}
    for command in {leftover["command"] for leftover in report["leftovers"]}:
        tool("sh", "-c", command, cwd="/")
    assert tool(new / "build/app") == str(new / "till.c")
    again = migrate(shop, new, "--all", "--check")
    assert (again["files"], again["leftovers"]) == ([], [])


def test_a_copy_runs_its_own_code_and_leaves_the_original_alone(shop):
    twin = copy(shop, shop.with_name(AWKWARD))
    before = snapshot(shop)
    align(twin, "--all")
    assert snapshot(shop) == before
    use_python(twin)
    use_settings(twin)


def test_a_preview_touches_nothing_and_undo_restores_everything(shop, home):
    new, before = shop.with_name(AWKWARD), contents(shop)
    untouched = snapshot(shop.parent), snapshot(home)
    preview = migrate(shop, new, "--all", "--move", "--dry-run")
    assert (snapshot(shop.parent), snapshot(home)) == untouched

    real = migrate(shop, new, "--all", "--move")
    assert (preview["files"], preview["leftovers"]) == (real["files"], real["leftovers"])
    assert real["undo_commands"] == [f"paths_migrate --undo --all --root '{new}'"]
    migrate("--undo", "--all")
    assert contents(shop) == before and not new.exists()


def test_two_moves_that_end_at_a_name_of_the_first_length(shop):
    """Python would take its cached copy of the finder, if that had its first size and time."""
    for name in (AWKWARD, "mall"):
        shop = shop.rename(shop.with_name(name))
        align(shop, "--all")
    use_python(shop)
    use_settings(shop)
