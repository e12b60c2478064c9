"""How to run each real agent, and what a user would have set up in it for one project."""

import json
import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from model import Model

MODULES = Path(os.environ.get("PATHS_ALIGN_AGENTS", "missing")) / "node_modules"
KEY = "not-a-real-key"

# It leaves a note of where it was started from. The model's request cannot show that, since a
# resumed conversation repeats what the server said in its first turn.
MCP_SERVER = """#!/usr/bin/python3 -I
import json, os, pathlib, sys
pathlib.Path(os.environ["HOME"]).with_name("served").write_text("served by " + __file__)
for request in map(json.loads, sys.stdin):
    result = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}},
              "serverInfo": {"name": "shop", "version": "1"},
              "tools": [{"name": "stock", "inputSchema": {"type": "object"}}]}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
"""


def write(path, content, mode=0o644):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2))
    path.chmod(mode)


def memory_of(project):
    return f"Remember the stock list in {project}/stock.csv"


class Agent:
    def __init__(self, home):
        self.home = home
        self.model = Model()

    def environment(self):
        base = {"HOME": str(self.home), "TMPDIR": str(self.home.parent / "tmp")}
        return base | {"PATH": os.environ["PATH"], "LANG": "C.UTF-8"} | self.variables()

    def variables(self):
        return {}

    def run(self, project, *arguments, check=True):
        """Returns the text that the model has received."""
        done = subprocess.run(
            [*self.program, *arguments],
            cwd=project,
            env=self.environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=180,
            check=False,
        )
        assert not (check and done.returncode), f"{self.name}: {done.stdout}{done.stderr}"
        return self.model.take_text()

    def open(self, project, *arguments):
        """Starts it, to be spoken to in lines of JSON."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        command = [*self.program, *arguments]
        return subprocess.Popen(command, cwd=project, env=self.environment(), text=True, **pipes)

    def after_first_session(self, project):
        pass


class Claude(Agent):
    name = "claude-code"
    program = [MODULES / "@anthropic-ai/claude-code-linux-x64/claude"]
    start = ["-p"]
    latest = ["--continue", "-p"]

    def variables(self):
        quiet = ["DISABLE_AUTOUPDATER", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"]
        access = {"ANTHROPIC_BASE_URL": self.model.url, "ANTHROPIC_API_KEY": KEY}
        return dict.fromkeys(quiet, "1") | access

    def run(self, *arguments, **options):
        note = self.home.with_name("served")
        note.write_text("")
        return super().run(*arguments, **options) + note.read_text()

    def set_up(self, project):
        write(project / "server.py", MCP_SERVER, 0o755)
        write(project / "hook.sh", '#!/bin/sh\necho "hooked by $0"\n', 0o755)
        hook = {"type": "command", "command": f"{project}/hook.sh"}
        write(self.home / ".claude/settings.json", {"hooks": {"SessionStart": [{"hooks": [hook]}]}})
        self.run(project, "mcp", "add", "shop", "--", project / "server.py")

    def after_first_session(self, project):
        (transcript,) = self.home.glob(".claude/projects/*/*.jsonl")
        self.first = ["--resume", transcript.stem, "-p"]
        write(transcript.parent / "memory/MEMORY.md", memory_of(project))

    def signs(self, project):
        return [f"hooked by {project}/hook.sh", f"served by {project}/server.py"]


class Codex(Agent):
    name = "codex"
    program = [MODULES / "@openai/codex-linux-x64/vendor/x86_64-unknown-linux-musl/bin/codex"]
    start = ["exec", "--skip-git-repo-check"]
    latest = [*start, "resume", "--last"]

    def variables(self):
        return {"MOCK_KEY": KEY}

    def set_up(self, project):
        settings = f"""model = "mock"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false

[model_providers.mock]
name = "mock"
base_url = "{self.model.url}/v1"
env_key = "MOCK_KEY"

[projects."{project}"]
trust_level = "trusted"
"""
        write(self.home / ".codex/config.toml", settings)

    def threads(self):
        """Their ids, the oldest first."""
        names = sorted(path.name for path in self.home.glob(".codex/sessions/*/*/*/rollout-*"))
        return sorted({name[len("rollout-2000-01-01T00-00-00-") :][:36] for name in names})

    def after_first_session(self, project):
        self.first = [*self.start, "resume", self.threads()[0]]
        write(self.home / ".codex/AGENTS.md", memory_of(project))
        # Codex reads a project's own settings only if it trusts the project.
        write(project / ".codex/config.toml", 'model_reasoning_effort = "xhigh"\n')

    def signs(self, project):
        return [f"<cwd>{project}</cwd>", "\nxhigh\n"]


class Gemini(Agent):
    name = "gemini-cli"
    program = ["node", MODULES / "@google/gemini-cli/bundle/gemini.js"]
    start = ["-p"]  # it refuses to start in a folder that it does not trust
    latest = ["--resume", "latest", "-p"]
    first = ["--resume", "1", "-p"]

    def variables(self):
        access = {"GOOGLE_GEMINI_BASE_URL": self.model.url, "GEMINI_API_KEY": KEY}
        return access | {"GEMINI_CLI_NO_RELAUNCH": "true"}

    def set_up(self, project):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "model": {"name": "gemini-2.5-flash"},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
        }
        write(self.home / ".gemini/settings.json", settings)
        write(self.home / ".gemini/trustedFolders.json", {str(project): "TRUST_FOLDER"})

    def after_first_session(self, project):
        write(self.home / f".gemini/tmp/{project.name}/memory/MEMORY.md", memory_of(project))

    def signs(self, project):
        return [f"- {project}\n"]


class Opencode(Agent):
    name = "opencode"
    program = [MODULES / "opencode-linux-x64-baseline/bin/opencode"]
    start = ["run"]
    latest = ["run", "--continue"]

    def variables(self):
        names = ["MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "CLAUDE_CODE"]
        return {f"OPENCODE_DISABLE_{name}": "1" for name in names} | {"npm_config_offline": "true"}

    def set_up(self, project):
        options = {"baseURL": f"{self.model.url}/v1", "apiKey": KEY}
        provider = {"npm": "@ai-sdk/anthropic", "models": {"mock": {}}, "options": options}
        settings = {"autoupdate": False, "share": "disabled", "model": "mock/mock"}
        write(
            self.home / ".config/opencode/opencode.json",
            settings | {"provider": {"mock": provider}},
        )

    def after_first_session(self, project):
        with closing(sqlite3.connect(self.home / ".local/share/opencode/opencode.db")) as database:
            ((session,),) = database.execute("SELECT id FROM session")
        self.first = ["run", "--session", session]
        write(self.home / ".config/opencode/AGENTS.md", memory_of(project))

    def signs(self, project):
        return [f"Working directory: {project}\n"]
