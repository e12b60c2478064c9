import json
import os
import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import harness
import pytest
from agents import Claude, Codex, Gemini, Opencode, memory_of


class World:
    """A throwaway home folder, and a project in which each agent has had one session."""

    def __init__(self, top):
        self.top = top
        self.home = top / "home"
        self.old = top / "code/shop"
        for folder in (self.home, self.old, top / "tmp"):
            folder.mkdir(parents=True)
        self.environment = {"HOME": str(self.home), "PATH": os.environ["PATH"]}
        self.agents = [kind(self.home) for kind in (Opencode, Gemini, Claude, Codex)]
        self.opencode, self.gemini, self.claude, self.codex = self.agents
        self.git("init")
        self.git("commit", "--allow-empty", "--message=Start")
        self.prompt = f"ask-first about {self.old}/stock.csv"
        self.each(self._begin)

    def _begin(self, agent):
        agent.set_up(self.old)
        assert self.prompt in agent.run(self.old, *agent.start, self.prompt)
        agent.after_first_session(self.old)

    def git(self, *arguments):
        command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", *arguments]
        subprocess.run(command, cwd=self.old, env=self.environment, check=True, capture_output=True)

    def each(self, action):
        with ThreadPoolExecutor(2) as pool:
            return list(pool.map(action, self.agents))

    def migrate(self, *arguments, **options):
        options |= {"cwd": self.top, "env": self.environment}
        done = harness.run("paths_migrate", "--json", *arguments, **options)
        return json.loads(done.stdout or "{}")

    def assert_all_continue(self, project, session="latest", also=()):
        def check(agent):
            sent = agent.run(project, *getattr(agent, session), "ask-further")
            # The first prompt must still name the old path: providers sign what they were sent.
            wanted = [self.prompt, "answer-first", memory_of(project), *agent.signs(project), *also]
            return [f"{agent.name}: {text}" for text in wanted if text not in sent]

        assert [missing for found in self.each(check) for missing in found] == []


@pytest.fixture(scope="session")
def no_network():
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.exit("The agents must have no network. Start these tests with tests/agents/run", 1)


@pytest.fixture(scope="session")
def first_world(tmp_path_factory, no_network):
    folder = tmp_path_factory.mktemp("agents")
    world = World(folder / "world")
    subprocess.run(["cp", "-a", world.top, folder / "saved"], check=True)
    yield world
    shutil.rmtree(folder)


@pytest.fixture
def world(first_world):
    """Starting the agents is slow, so each test gets a copy of the first, at the same path."""
    shutil.rmtree(first_world.top)
    subprocess.run(["cp", "-a", first_world.top.with_name("saved"), first_world.top], check=True)
    return first_world
