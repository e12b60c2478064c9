"""The wheels that tests/portable/run has left in dist/."""

import re
import sqlite3
import struct
import subprocess
import zipfile
from contextlib import closing

import pytest
from harness import PROJECT, Repo, history

BINARIES = {"paths_align", "paths_migrate", "libpaths_align.so"}
# What the manylinux standard lets a wheel take from the system, as far as we use it.
GLIBC = {"libc", "libm", "libdl", "libpthread", "librt", "ld"}
EMULATORS = {"x86_64": [], "aarch64": ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]}


def unpack(tag, folder):
    (wheel,) = (PROJECT / "dist").glob(f"*-py3-none-{tag}.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
    files = {path.name: path for path in folder.rglob("*") if path.is_file()}
    assert {"LLVM-runtime.txt", "SQLite.txt", *BINARIES} <= files.keys()
    for name in BINARIES:
        files[name].chmod(0o755)
    return {name: files[name] for name in BINARIES}


@pytest.mark.parametrize("cpu", EMULATORS)
def test_a_linux_wheel_needs_only_glibc_2_28(cpu, tmp_path):
    for binary in unpack(f"manylinux_2_28_{cpu}", tmp_path).values():
        text = subprocess.check_output(["readelf", "-hdV", binary], text=True)
        assert cpu.replace("_", "-") in text.lower()
        assert set(re.findall(r"NEEDED.*\[([a-z+]+)", text)) <= GLIBC
        assert max(map(int, re.findall(r"GLIBC_2\.(\d+)", text))) <= 28


@pytest.mark.parametrize("cpu", EMULATORS)
def test_a_linux_wheel_heals_a_database_with_recent_syntax(cpu, tmp_path):
    commands = unpack(f"manylinux_2_28_{cpu}", tmp_path / "wheel")
    repo = Repo(tmp_path / "shop")
    repo.fill(history("/srv/old"))
    repo.configure(include=["*.json", "*.db"])
    path = repo.workspace / "app.db"
    with closing(sqlite3.connect(path)) as database:
        database.executescript(
            """CREATE TABLE t(path, size DEFAULT 1000); INSERT INTO t VALUES ('/srv/old/a', 1);
               PRAGMA writable_schema = ON;
               UPDATE sqlite_schema SET sql = replace(sql, '1000', '1_000')"""
        )
    command = [*EMULATORS[cpu], commands["paths_align"]]
    subprocess.run(command, cwd=repo.root, env={"HOME": tmp_path, "PATH": "/usr/bin"}, check=True)
    files = repo.files()
    assert f"{repo.root}/a".encode() in files.pop("app.db")
    assert files == history(repo.root)


def test_the_macos_wheel_is_signed_arm64_code_that_needs_only_the_system(tmp_path):
    """Nothing here can run it. macOS refuses arm64 code that has no signature at all."""
    magic, arm64, load_library, signature = 0xFEEDFACF, 0x0100000C, 0xC, 0x1D
    for binary in unpack("macosx_13_0_arm64", tmp_path).values():
        content = binary.read_bytes()
        *start, count = struct.unpack_from("<II8xI", content)
        assert start == [magic, arm64]
        commands, at = [], 32
        for _ in range(count):
            kind, size = struct.unpack_from("<II", content, at)
            commands.append((kind, content[at + 24 : at + size].rstrip(b"\0")))
            at += size
        assert signature in dict(commands)
        libraries = {name for kind, name in commands if kind == load_library}
        assert libraries == {b"/usr/lib/libSystem.B.dylib"}
