import os
import re

import pytest
from harness import Repo

HARMLESS_VARIABLE = re.compile(
    r"PATH|TERM|TMPDIR|LANG|LC_.*|LD_LIBRARY_PATH|.*SAN_OPTIONS|PYTEST_.*|PATHS_ALIGN_STRESS_SECONDS"
)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test can reach real state: searches end at this folder, and no variable leads past it."""
    for name in list(os.environ):
        if not HARMLESS_VARIABLE.fullmatch(name):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def repo(home):
    """An empty repository with src/ and workspace/agents/."""
    return Repo(home / "shop")
