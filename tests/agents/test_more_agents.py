"""Five more agents keep their past, and leave a neighbour its own."""

import subprocess

import harness
import pytest
from agents import Claude, write
from more_agents import Copilot, Kilo, Kimi, Pi, Qwen

pytestmark = pytest.mark.usefixtures("no_network")


@pytest.fixture
def home(tmp_path):
    for name in ("home", "tmp"):
        (tmp_path / name).mkdir()
    return tmp_path / "home"


def repository(folder):
    """Some agents know a project by its first commit."""
    write(folder / "README", str(folder))
    user = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for words in ["init", "-q"], ["commit", "--allow-empty", "-m", str(folder)]:
        environment = {"HOME": str(folder), "PATH": "/usr/bin:/bin"}
        subprocess.run(["git", *user, *words], cwd=folder, env=environment, check=True)
    return folder


def migrate(agent, *arguments):
    harness.run("paths_migrate", *arguments, "--all", env=agent.environment())


def begin(agent, project, token):
    assert f"ask-{token}" in agent.run(project, *agent.start, f"ask-{token}")


def assert_resumes(agent, project, token, stranger):
    sent = agent.resume(project, "go on")
    assert f"answer-{token}" in sent and agent.sign(project) in sent
    assert f"answer-{stranger}" not in sent


@pytest.mark.parametrize("kind", [Copilot, Qwen, Kilo, Kimi, Pi])
def test_a_move_a_neighbour_and_a_start_in_the_new_folder(home, kind):
    agent = kind(home)
    agent.set_up()
    # Where separators become dashes, these two have one name.
    old, neighbour = repository(home / "code/shop/api"), repository(home / "code/shop-api")
    begin(agent, old, "first")
    begin(agent, neighbour, "neighbour")

    new = home / "work/the store"
    migrate(agent, old, new, "--move")
    assert_resumes(agent, new, "first", "neighbour")
    assert_resumes(agent, neighbour, "neighbour", "first")

    last = new.rename(home / "work/till")
    begin(agent, last, "early")
    migrate(agent, new, last)
    agent.forget("ask-early")
    assert_resumes(agent, last, "first", "early")


def test_both_memories_reach_the_model_after_a_merge(home):
    claude = Claude(home)
    old, new = home / "code/shop", home / "code/corner"

    def remember(project, note):
        before = set(home.glob(".claude/projects/*"))
        begin(claude, project, "first")
        (folder,) = set(home.glob(".claude/projects/*")) - before
        write(folder / "memory/MEMORY.md", note)

    remember(repository(old), f"Stock is in {old}/stock.csv\n")
    remember(old.rename(new), "Prices are in cents\n")
    migrate(claude, old, new)
    sent = claude.run(new, *claude.start, "hello")
    assert f"Stock is in {new}/stock.csv" in sent and "Prices are in cents" in sent
