"""Toolchains are data, and the command of each remedy works as printed."""

import json
import re
import shutil
import sys

import pytest
from harness import PROJECT, kinds, needs_program
from projects import AWKWARD, C_SOURCES, PYTHON_SOURCES, UV, align, git, migrate, tool, write

SHELLS = [pytest.param(shell, marks=needs_program(shell)) for shell in ("sh", "fish", "tcsh")]


def binary(folder):
    return b"\0\1" + bytes(folder) + b"/src\0"


def move_and_mend(old, new, shell="sh"):
    """Returns the commands, after which nothing is left."""
    leftovers = migrate(old, new, "--all", "--move")["leftovers"]
    commands = list(dict.fromkeys(leftover["command"] for leftover in leftovers))
    assert commands and all(commands)
    for command in commands:
        tool(shell, "-c", command, cwd="/")
    assert migrate(old, new, "--all", "--check")["leftovers"] == []
    return commands


@pytest.fixture
def kiln():
    """The example of the docs."""
    page = (PROJECT / "docs/writing-a-profile.md").read_text()
    return re.findall(r"```json\n(.*?)```", page, re.S)[-1]


@needs_program("git")
@pytest.mark.parametrize("frozen", [None, "toolchain-1.json"])
def test_a_user_adds_a_toolchain(home, kiln, frozen):
    if frozen:
        kiln = (PROJECT / "testdata/formats/definitions" / frozen).read_text()
    old, new = home / "shop", home / "my store"
    write(home, {".config/paths_align/toolchains/kiln.json": kiln})
    files = {"kiln.state": f"folder={old}/out\n", "objects/1": str(old), "a.rules": f"rm {old}/a b"}
    write(old / "out", files | dict.fromkeys(["a.tmp", "a.bin"], binary(old)))
    git(old, "init")
    report = align(old.rename(new), "--all")
    assert report["kept"] == [{"path": "out", "kind": "output of Kiln"}]
    command = f"cd '{new}' && kiln fire --out '{new}/out'"
    assert report["leftovers"] == [
        {"path": "out", "kind": "output of Kiln", "remedy": command, "command": command}
    ]
    assert (new / "out/objects/1").read_text() == str(old)


def test_a_project_cannot_add_one(home, kiln, monkeypatch):
    old = home / "shop"
    write(old, {"paths_align/toolchains/kiln.json": kiln, "kiln.state": "", "a.bin": binary(old)})
    monkeypatch.setenv("XDG_CONFIG_HOME", ".")
    report = migrate(old, home / "store", "--all", "--move", "--dry-run", cwd=old)
    assert [leftover["command"] for leftover in report["leftovers"]] == [None]


@pytest.mark.parametrize(
    ("before", "after", "advice"),
    [
        ('"sealed"', '"seald"', "toolchains/0/seald is not a known key"),
        ('"version": 1', '"version": 2', "version"),
        ('"/objects"', '"[a"', "toolchains/0/sealed is no pattern"),
        ('[["kiln", "fire", "--out", "{folder}"]]', '"kiln fire"', "must be a list of words"),
        ('"holds": "kiln.state"', '"holds": "*.state"', "no pattern"),
    ],
)
def test_one_that_cannot_be_used_stops_the_run(home, kiln, before, after, advice):
    old = write(home / "shop", {"a.txt": str(home / "shop")})
    write(home, {".config/paths_align/toolchains/kiln.json": kiln.replace(before, after)})
    report = migrate(old, home / "store", "--all", "--move", code=2)
    assert kinds(report) == ["config"] and advice in report["problems"][0]["message"]
    assert report["problems"][0]["path"].endswith("kiln.json")
    assert (old / "a.txt").read_text() == str(old)


@pytest.mark.parametrize(
    ("markers", "file", "command"),
    [
        (["node_modules/.modules.yaml"], "node_modules/.pnpm/a/node_modules/a/a.node", "pnpm"),
        (["node_modules/.yarn-state.yml"], "node_modules/a/a.node", "yarn"),
        ([".pixi/envs/dev/conda-meta/pixi"], ".pixi/envs/dev/lib/a.so", "pixi"),
        (["b/CMakeCache.txt", "b/env/pyvenv.cfg"], "b/env/lib/a.so", None),
        (["uv.lock", "other/pyvenv.cfg"], "other/lib/a.so", None),
        (["env/conda-meta/history"], "env/lib/a.so", None),
    ],
)
def test_the_nearest_maker_gives_the_remedy(home, markers, file, command):
    old, new = home / "shop", home / "store"
    write(old, dict.fromkeys(markers, "") | {file: binary(old)})
    (leftover,) = migrate(old, new, "--all", "--move", "--dry-run")["leftovers"]
    if command:
        assert leftover["command"].startswith(f"cd {new} && {command} re")
    else:
        assert leftover["command"] is None and "install" in leftover["remedy"]


@needs_program("cmake", "make", "cc")
@pytest.mark.parametrize("build", ["build", "native"])
def test_cmake_with_its_sources_in_a_subfolder(home, build):
    old, new = home / "shop", home / "my store"
    write(old / "native", C_SOURCES)
    tool("cmake", "-S", "native", "-B", build, cwd=old)
    tool("cmake", "--build", build, cwd=old)
    move_and_mend(old, new)
    assert tool(new / build / "app") == str(new / "native/till.c") and not old.exists()


@pytest.mark.parametrize("shell", SHELLS)
def test_pytests_caches_in_each_shell(home, shell):
    old, new = home / "shop", home / f"{AWKWARD}'s $5 \\ !x"
    test = "import inspect\ndef test(): assert 'inspect' in inspect.getsource(test)\n"
    write(old, {"tests/test_a.py": test})
    tool(sys.executable, "-m", "pytest", cwd=old)
    move_and_mend(old, new, shell)
    tool(sys.executable, "-m", "pytest", cwd=new)


@needs_program("npm")
def test_npm_builds_a_package_again(home):
    old, new = home / "shop", home / AWKWARD
    script = "node -e \"fs.writeFileSync('a.node', Buffer.alloc(4) + process.cwd())\""
    till = {"name": "till", "version": "1.0.0", "scripts": {"install": script}}
    write(old, {"package.json": {"name": "shop"}, "till/package.json": till})
    write(home, {".npmrc": "offline=true\naudit=false\nupdate-notifier=false\n"})
    tool("npm", "pack", "./till", cwd=old)
    tool("npm", "install", "./till-1.0.0.tgz", cwd=old)
    move_and_mend(old, new)
    assert bytes(new) in (new / "node_modules/till/a.node").read_bytes()


@pytest.mark.skipif(not UV, reason="needs uv")
def test_uv_keeps_what_the_user_installed_by_hand(home, monkeypatch):
    def package(name):
        files = {path: text.replace("shop", name) for path, text in PYTHON_SOURCES.items()}
        files["pyproject.toml"] += f'[project]\nname = "{name}"\nversion = "1"\n'
        files["backend.py"] = files["backend.py"].replace(
            "files = {", f'files = {{"{name}.so": "\\0\\1" + here,'
        )
        return files

    old, new = home / "shop", home / "store"
    write(old, package("shop"))
    write(home / "extra", package("extra"))
    write(home, {".config/uv/uv.toml": "offline = true\n"})
    (home / "bin").mkdir()
    (home / "bin/uv").symlink_to(shutil.which(UV))
    monkeypatch.setenv("PATH", str(home / "bin"), prepend=":")
    tool("uv", "sync", "--python", sys.executable, cwd=old)
    tool("uv", "pip", "install", "--editable", home / "extra", cwd=old)
    move_and_mend(old, new)
    installed = json.loads(tool("uv", "pip", "list", "--format=json", cwd=new))
    assert [each["name"] for each in installed] == ["extra", "shop"]


@needs_program("composer")
@pytest.mark.parametrize("is_relative", [False, True])
def test_composer_accepts_its_lock_file_after_the_remedy(home, is_relative):
    old, new = home / "shop", home / "work/my store"
    library = home / "lib" if is_relative else old / "lib"
    sources = [{"type": "path", "url": "../lib" if is_relative else str(library)}]
    manifest = {"repositories": [*sources, {"packagist.org": False}], "require": {"a/lib": "^1"}}
    write(library, {"composer.json": {"name": "a/lib", "version": "1.0.0"}})
    write(old, {"composer.json": manifest})
    tool("composer", "update", "--no-audit", cwd=old)
    report = migrate(old, new, "--all", "--move")
    validate = ["composer", "validate", "--check-lock", "--no-check-publish"]
    tool(*validate, cwd=new, code=2)
    [leftover] = report["leftovers"]
    tool("sh", "-c", leftover["command"])
    tool(*validate, cwd=new)


def test_a_lock_file_is_no_concern_unless_its_manifest_changes(home):
    old = home / "shop"
    files = {"poetry.lock": "", "pyproject.toml": "a = 1\n", "a/pyproject.toml": f"a = '{old}'\n"}
    write(old, files | {"a.bin": binary(old)})
    report = migrate(old, home / "store", "--all", "--move")
    assert [(one["path"], one["kind"]) for one in report["leftovers"]] == [("a.bin", "binary file")]


@needs_program("meson", "ninja", "cc")
def test_meson_keeps_its_options_and_the_users_files(home):
    old, new = home / "shop", home / "my store"
    build = (
        "project('shop', 'c')\nexecutable('app', 'app.c', 'till.c', include_directories: 'include')"
    )
    write(old, C_SOURCES | {"meson.build": build})
    tool("meson", "setup", "build", "-Dc_args=-DMINE", cwd=old)
    tool("meson", "compile", "-C", "build", cwd=old)
    write(old, {"build/notes": "mine"})
    move_and_mend(old, new)
    assert (new / "build/notes").exists() and "-DMINE" in (new / "build/build.ninja").read_text()


@needs_program("autoreconf", "automake", "make", "cc")
def test_autotools_builds_again_and_claims_no_data(home):
    old, new = home / "shop", home / "my store"
    macros = "AC_INIT([a],[1]) AM_INIT_AUTOMAKE([foreign]) AC_PROG_CC AC_CONFIG_FILES([Makefile])"
    files = {
        "configure.ac": "\n".join([*macros.split(), "AC_OUTPUT\n"]),
        "Makefile.am": "bin_PROGRAMS = app\n",
        "app.c": "int main(void) {}\n",
    }
    tool("sh", "-c", "autoreconf -i && ./configure && make", cwd=write(old, files))
    move_and_mend(old, new)
    write(new, {"stock.pickle": binary(old)})
    (leftover,) = migrate(old, new, "--all")["leftovers"]
    assert leftover["command"] is None


@needs_program("patchelf", "cc")
@pytest.mark.parametrize("tags", ["--enable-new-dtags", "--disable-new-dtags"])
def test_a_program_finds_its_libraries_again(home, tags):
    old, new = write(home / "shop", C_SOURCES), home / AWKWARD
    tool("cc", "-Iinclude", "-shared", "-o", "libtill.so", "till.c", cwd=old)
    run_path = f"-Wl,{tags},-rpath,$ORIGIN/x:{old}-api:{old}"
    tool("cc", "-Iinclude", "-o", "app", "app.c", "-L.", "-ltill", run_path, cwd=old)
    move_and_mend(old, new)
    assert tool(new / "app") == "till.c"
    assert tool("patchelf", "--print-rpath", new / "app") == f"$ORIGIN/x:{old}-api:{new}"


@needs_program("go")
def test_go_builds_a_program_again_unless_it_had_flags(home):
    old, new = home / "shop", home / "my store"
    write(old, {"go.mod": "module shop\n", "cmd/till/a.go": "package main\nfunc main() {}\n"})
    tool("go", "build", "-o", "bin/mine", "./cmd/till", cwd=old)
    move_and_mend(old, new)
    tool("go", "build", "-ldflags=-X main.version=1", "-o", "bin/mine", "./cmd/till", cwd=new)
    (leftover,) = migrate(new, old, "--all", "--move")["leftovers"]
    assert leftover["command"] is None
