"""These tests import the installed package; tests/package/run installs the wheel and runs them."""

import os

import pytest
from harness import Repo, history


@pytest.fixture
def repo(tmp_path, monkeypatch):
    """One dialogue, just moved from /home/old/app, and seen from an unrelated current folder."""
    # Any other variable might lead a profile to an application's real state.
    for name in set(os.environ) - {"PATH", "LD_LIBRARY_PATH", "PYTHONPATH", "PYTEST_CURRENT_TEST"}:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    repo = Repo(tmp_path / "shop 100%41")
    repo.fill(history("/home/old/app", 1))
    return repo
