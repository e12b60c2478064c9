"""A move on whichever system runs this. It needs only Python: `python -m unittest`, from here."""

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BIN = Path(os.environ.get("PATHS_ALIGN_BIN", Path(__file__).parents[2] / "build/bin")).resolve()
IS_WINDOWS = os.name == "nt"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


class Move(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.home = Path(folder.name).resolve()
        self.old, self.new = self.home / "code/shop", self.home / "code/My Store"
        self.environment = {
            **{name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ},
            **dict.fromkeys(["HOME", "USERPROFILE"], str(self.home)),
            "APPDATA": str(self.home / "AppData/Roaming"),
            "LOCALAPPDATA": str(self.home / "AppData/Local"),
            "XDG_STATE_HOME": str(self.home / "state"),
            "PYTHONDONTWRITEBYTECODE": "1",
        }
        write(self.old / "src/paths.json", json.dumps([str(self.old)]))
        write(self.home / ".config/tool/recent.json", json.dumps([str(self.old)]))
        write(self.session(self.old), json.dumps({"cwd": str(self.old)}) + "\n")

    def session(self, project):
        return self.home / ".claude/projects" / re.sub(r"\W|_", "-", str(project)) / "1.jsonl"

    def call(self, *command, cwd=None):
        done = subprocess.run(
            list(map(str, command)),
            cwd=cwd or self.home,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def migrate(self, *arguments, cwd=None):
        self.call(BIN / "paths_migrate", *arguments, "--all", cwd=cwd)

    def assert_all_name(self, project):
        for path in project / "src/paths.json", self.home / ".config/tool/recent.json":
            self.assertEqual(json.loads(path.read_bytes()), [str(project)])
        self.assertEqual(json.loads(self.session(project).read_bytes()), {"cwd": str(project)})
        folder = self.session(project).parent
        self.assertEqual(os.listdir(folder.parent), [folder.name])

    def test_from_inside_the_project_and_back(self):
        self.call(sys.executable, "-m", "venv", self.old / ".venv")
        pip = ".venv/Scripts/pip.exe" if IS_WINDOWS else ".venv/bin/pip"
        self.migrate(self.old, self.new, "--move", cwd=self.old / "src")
        self.assert_all_name(self.new)
        self.assertIn(str(self.new), self.call(self.new / pip, "-V"))
        self.migrate("--undo", cwd=self.new)
        self.assert_all_name(self.old)
        self.assertIn(str(self.old), self.call(self.old / pip, "-V"))

    def test_paths_are_taken_as_the_disk_spells_them(self):
        if not (self.home / "CODE").exists():
            self.skipTest("this disk tells letter case apart")
        self.old.rename(self.new)
        self.migrate(self.old, self.home / "CODE/my store")
        self.assert_all_name(self.new)

    def test_a_link_to_a_folder_follows(self):
        link, target = self.old / "latest", self.old / "src"
        if IS_WINDOWS:
            subprocess.run(["cmd", "/c", "mklink", "/J", str(link), str(target)], check=False)
        else:
            link.symlink_to(target)
        if not (link / "paths.json").exists():
            self.skipTest("no junction can be made here")
        self.migrate(self.old, self.new, "--move")
        self.assertTrue((self.new / "latest").samefile(self.new / "src"))
