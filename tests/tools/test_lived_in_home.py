"""After the one command, each tool works, or is named with a command that makes it work."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import harness
import pytest
from uses import PRELUDE, USES

TOOLS = Path(os.environ.get("PATHS_ALIGN_TOOLS", "missing"))


class Home:
    def __init__(self, top):
        self.folder = top / "home"
        self.old = self.folder / "code/shop"
        for folder in (self.old, top / "tmp"):
            folder.mkdir(parents=True)
        (self.folder / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.org\n")
        wheels = str(TOOLS / "lib/python3.11/ensurepip/_bundled")
        self.environment = {
            "HOME": str(self.folder),
            "PATH": f"{harness.BIN}:{os.environ['PATH']}",
            "LANG": "C.UTF-8",
            "MAMBA_ROOT_PREFIX": str(TOOLS.with_name("tools-packages")),
            "PYTHON_KEYRING_BACKEND": "keyring.backends.null.Keyring",
            "npm_config_offline": "true",
            **dict.fromkeys(["TMPDIR", "XDG_RUNTIME_DIR"], str(top / "tmp")),
            **dict.fromkeys(["PIP_FIND_LINKS", "UV_FIND_LINKS"], wheels),
            **dict.fromkeys(["PIP_NO_INDEX", "UV_OFFLINE", "MISE_OFFLINE"], "1"),
        }

    def bash(self, script, project):
        return subprocess.run(
            ["bash", "-efc", PRELUDE + script],
            cwd=project,
            env=self.environment | {"P": str(project)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=180,
            check=False,
        )

    def broken(self, project):
        with ThreadPoolExecutor(2) as pool:
            answers = pool.map(lambda use: self.bash(use.check, project).stdout, USES.values())
        return {name for name, said in zip(USES, answers, strict=True) if "sold" not in said}

    def migrate(self, *arguments):
        done = harness.run("paths_migrate", "--json", *arguments, env=self.environment)
        return json.loads(done.stdout)

    def contents(self):
        state = self.folder / ".local/state/paths_align"
        return {
            path: path.readlink() if path.is_symlink() else path.is_dir() or path.read_bytes()
            for path in self.folder.rglob("*")
            if not path.is_relative_to(state)
        }


@pytest.fixture(scope="module")
def first_home(tmp_path_factory):
    if not TOOLS.exists():
        pytest.skip("run these through tests/tools/run, which installs the tools")
    top = tmp_path_factory.mktemp("tools")
    home = Home(top)
    for name, use in USES.items():
        done = home.bash(use.set_up, home.old)
        assert done.returncode == 0, f"{name}: {done.stdout}{done.stderr}"
    assert home.broken(home.old) == set()
    subprocess.run(["cp", "-a", home.folder, top / "saved"], check=True)
    return home


@pytest.fixture
def home(first_home):
    """Setting up is slow, so each test gets a copy of the first, at the same path."""
    folder = first_home.folder
    subprocess.run(["rm", "-rf", folder], check=True)
    subprocess.run(["cp", "-a", folder.with_name("saved"), folder], check=True)
    return first_home


def test_a_plain_move_breaks_every_one(home):
    (home.folder / "work").mkdir()
    assert home.broken(home.old.rename(home.folder / "work/store")) == set(USES)


@pytest.mark.parametrize("name", ["work/clients/storefront", "My Projects/店 v2"])
def test_each_works_at_once_or_after_its_command(home, name):
    new = home.folder / name
    report = home.migrate(home.old, new, "--all", "--move")
    assert home.broken(new) <= {name for name, use in USES.items() if use.needs_remedy}
    for command in dict.fromkeys(leftover["command"] for leftover in report["leftovers"]):
        if command:
            done = home.bash(f"cd /; {command}", new)
            assert done.returncode == 0, f"{command}: {done.stderr}"
    assert home.broken(new) == set()


def test_one_undo_restores_the_home_folder(home):
    before = home.contents()
    home.migrate(home.old, home.folder / "work/store", "--all", "--move")
    home.migrate("--undo", "--all")
    assert home.contents() == before


def test_a_copy_changes_nothing_outside_itself(home):
    copy = home.old.with_name("store")
    subprocess.run(["cp", "-a", home.old, copy], check=True)
    before = home.contents()
    changed = home.migrate(home.old, copy, "--all")["files_changed"]
    after = home.contents()
    different = [path for path in before | after if before.get(path) != after.get(path)]
    assert changed > 0 and all(path.is_relative_to(copy) for path in different)
