"""Environments laid out as conda's installers do, with a real program that prints its prefix."""

import hashlib
import json

import pytest
from harness import needs_program
from projects import AWKWARD, contents, copy, migrate, tool, write

pytestmark = needs_program("cc")

PLACEHOLDER = ("/build/_h_env" + "_placehold" * 30)[:255]
SOURCE = f"""#include <stdio.h>
char search[] = "-L{PLACEHOLDER}/lib:{PLACEHOLDER}", after[] = "intact";
int main(void) {{ printf("%s %s %s", "{PLACEHOLDER}/ssl", search, after); }}
"""


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def with_prefix(content, prefix):
    """Each string keeps its size, and is filled up with NULs."""
    strings = content.split(b"\0")
    placeholder = PLACEHOLDER.encode()
    return b"\0".join(s.replace(placeholder, bytes(prefix)).ljust(len(s), b"\0") for s in strings)


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("package"), {"a.c": SOURCE})
    tool("cc", "a.c", cwd=folder)
    return (folder / "a.out").read_bytes()


def install(env, program, installer="conda"):
    script = f"{PLACEHOLDER}/bin/say\n".encode()
    files = {
        "bin/say": (program, with_prefix(program, env), "binary"),
        "etc/say.txt": (script, script.replace(PLACEHOLDER.encode(), bytes(env)), "text"),
    }
    paths = []
    for path, (packaged, installed, mode) in files.items():
        write(env, {path: installed})
        entry = {"_path": path, "sha256": sha256(packaged), "sha256_in_prefix": sha256(installed)}
        told = {"file_mode": mode, "prefix_placeholder": PLACEHOLDER}
        paths.append(entry | (told if installer == "conda" else {}))
    history = f"# cmd: /opt/bin/{installer} create\n# conda version: 3.8.0\n"
    write(env / "conda-meta", {"say.json": {"paths_data": {"paths": paths}}, "history": history})
    (env / "bin/say").chmod(0o755)


def assert_installed(env, program):
    assert (env / "bin/say").read_bytes() == with_prefix(program, env)
    assert tool(env / "bin/say") == f"{env}/ssl -L{env}/lib:{env} intact"
    for entry in json.loads((env / "conda-meta/say.json").read_text())["paths_data"]["paths"]:
        assert sha256((env / entry["_path"]).read_bytes()) == entry["sha256_in_prefix"]


@pytest.mark.parametrize("installer", ["conda", "micromamba"])
def test_it_is_as_if_installed_there_and_is_undone(home, program, installer):
    places = [home / "code/shop", home / "clients" / AWKWARD, home / "s"]
    install(places[0] / "env", program, installer)
    (home / "cached").hardlink_to(places[0] / "env/bin/say")
    before = contents(places[0])
    for old, new in zip(places, places[1:], strict=False):
        assert migrate(old, new, "--all", "--move", "--diff")["leftovers"] == []
        assert_installed(new / "env", program)
    assert (home / "cached").read_bytes() == before["env/bin/say"]
    for place in places[:0:-1]:
        migrate("--undo", "--all", "--root", place)
    assert contents(places[0]) == before


@pytest.mark.parametrize("name", ["miniconda3", "miniconda 3"])
def test_the_environment_itself_moves_once(home, program, name):
    old, new = home / "miniconda", home / name
    install(old, program)
    migrate(old, new, "--all", "--move")
    migrate(old, new, "--all", "--check")
    assert_installed(new, program)


def test_a_copy_gets_its_own_prefix(home, program):
    install(home / "shop/env", program)
    migrate(home / "shop", copy(home / "shop", home / "store"), "--all")
    for name in "shop", "store":
        assert_installed(home / name / "env", program)


@pytest.mark.parametrize("cause", ["too long", "signed", "no padding", "no record"])
def test_what_cannot_be_patched_is_left_whole(home, program, cause):
    old, new = home / "shop", home / ("x" * 240 if cause == "too long" else "corner-store")
    install(old / "env", b"\xcf\xfa\xed\xfe" + program if cause == "signed" else program)
    if cause == "no padding":
        with (old / "env/bin/say").open("ab") as file:
            file.write(bytes(old / "env/lib") + b"\0next")
    if cause == "no record":
        write(old, {"env/conda-meta/say.json": '{"paths_data": {"paths": [1, {"_path": 2}'})
    before = (old / "env/bin/say").read_bytes()
    (leftover,) = migrate(old, new, "--all", "--move")["leftovers"]
    assert leftover["path"] == "env/bin/say" and leftover["command"].endswith(f" {new}/env")
    assert (new / "env/bin/say").read_bytes() == before
