"""The files in dist/, and pip's other way in: a git URL."""

import json
import os
import re
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from harness import PROJECT, history
from programs import COMMANDS, run

LIBRARIES = ["Boost", "CLI11", "nlohmann-json", "simdjson", "SQLite", "utf8proc", "xxHash"]
LIBRARIES += ["Expat", "Highway", "libmd", "LibYAML", "tomlplusplus", "Zstandard"]
WINDOWS_OWN = {"advapi32", "kernel32", "msvcrt", "ntdll", "shell32"}


def built(pattern):
    (path,) = (PROJECT / "dist").glob(pattern)
    return path


def install_and_boot(repo, folder, *pip_arguments, venv_options=()):
    run(sys.executable, "-m", "venv", "--without-pip", *venv_options, folder / "venv")
    scripts = folder / "venv/bin"
    pip = [sys.executable, "-m", "pip", "--python", scripts / "python"]
    run(*pip, "install", "--no-index", *pip_arguments)

    clean = {"HOME": folder, "PATH": str(scripts)}
    bridge = shutil.copy(PROJECT / "tests/package/bridge.py", repo.root)
    boot = run("python", bridge, cwd=os.sep, env=clean)
    assert json.loads(boot) == {"ok": True, "found": 2}
    assert repo.files() == history(repo.root)
    run("paths_align", "--check", cwd=repo.root, env=clean)
    run("paths_migrate", "--undo", cwd=repo.root, env=clean)
    assert repo.files() == history("/home/old/app")

    script = "import importlib.metadata as m; print(m.version('paths_align'))"
    version = run("python", "-c", script, cwd=folder, env=clean)
    assert run("paths_align", "--version", env=clean) == f"paths_align {version}"


def test_the_wheel_heals_at_boot(repo, tmp_path):
    install_and_boot(repo, tmp_path, built("*-py3-none-linux_*.whl"))


def test_a_git_url_heals_at_boot(repo, tmp_path):
    # A repository of the source archive has this checkout's uncommitted work too.
    shutil.unpack_archive(built("*.tar.gz"), tmp_path / "git")
    (source,) = (tmp_path / "git").iterdir()
    (source / "PKG-INFO").unlink()
    run("git", "init", cwd=source)
    run("git", "add", ".", cwd=source)
    run("git", "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "Sources", cwd=source)
    # This Python has the build tools already, and ccache knows these files from a build/ folder.
    arguments = ["--no-build-isolation", "-Cbuild-dir=build", f"git+{source.as_uri()}"]
    install_and_boot(repo, tmp_path, *arguments, venv_options=["--system-site-packages"])


@pytest.mark.parametrize("pattern", ["*-linux_x86_64.whl", "*-py3-none-win_amd64.whl", "*win*.zip"])
def test_an_archive_is_self_contained(pattern, tmp_path):
    with zipfile.ZipFile(built(pattern)) as archive:
        archive.extractall(tmp_path)
    files = {path.name: path for path in tmp_path.rglob("*") if path.is_file()}
    assert {"LICENSE", *(f"{library}.txt" for library in LIBRARIES)} <= files.keys()

    is_linux = "linux" in pattern
    binaries = [name if is_linux else f"{name}.exe" for name in COMMANDS]
    if pattern.endswith(".whl"):
        assert "py.typed" in files
        binaries.append("libpaths_align.so" if is_linux else "libpaths_align.dll")
    for name in binaries:
        needed = needed_libraries(files[name])
        assert needed
        assert needed <= ({"libc", "libm", "ld"} if is_linux else WINDOWS_OWN), name


def needed_libraries(binary: Path):
    tool = "x86_64-w64-mingw32-objdump" if binary.suffix in (".exe", ".dll") else "objdump"
    names = re.findall(r"(?:NEEDED|DLL Name:) +(\w+)", run(tool, "-p", binary))
    return {name.lower() for name in names}
