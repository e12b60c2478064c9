"""How to run Copilot, Qwen Code, Kilo, Kimi Code and pi."""

import shutil
import sqlite3
from contextlib import closing

from agents import KEY, MODULES, Agent, write


class ResumingAgent(Agent):
    start = ["-p"]
    latest = ["--continue", "-p"]
    depth = 0  # how far below its session's folder a log lies, if a session has a folder

    def set_up(self):
        pass

    def resume(self, project, prompt):
        """Continues the folder's latest session."""
        return self.run(project, *self.latest, prompt, check=False)

    def forget(self, prompt):
        """Deletes the session that began so, as its user might."""
        logs = [log for log in self.home.glob(self.logs) if prompt in log.read_text()]
        assert logs
        for log in logs:
            session = log.parents[self.depth - 1] if self.depth else None
            shutil.rmtree(session) if session else log.unlink()

    def sign(self, project):
        """What shows the model where the session now works."""
        return str(project)


class Copilot(ResumingAgent):
    name = "copilot-cli"
    program = [MODULES / "@github/copilot-linux-x64/copilot"]
    logs, depth = ".copilot/session-state/*/events.jsonl", 1

    def variables(self):
        provider = {"PROVIDER_BASE_URL": f"{self.model.url}/v1", "PROVIDER_API_KEY": KEY}
        quiet = {"MODEL": "mock", "OFFLINE": "true", "AUTO_UPDATE": "false"}
        # Or it would unpack itself into each home.
        quiet["PKG_CACHE_HOME"] = str(MODULES.with_name("copilot-cache"))
        return {f"COPILOT_{name}": value for name, value in (provider | quiet).items()}

    def resume(self, project, prompt):
        # Only its terminal goes by folder. Given a session, it changes to that session's folder.
        files = self.home.glob(".copilot/session-state/*/workspace.yaml")
        own = [file for file in files if f"cwd: {project}\n" in file.read_text()]
        if not own:
            return ""
        session = max(own, key=lambda file: file.stat().st_mtime).parent.name
        return self.run(self.home, f"--resume={session}", "-p", prompt)


class Qwen(ResumingAgent):
    name = "qwen-code"
    program = ["node", MODULES / "@qwen-code/qwen-code/cli-entry.js"]
    logs = ".qwen/projects/*/chats/*.jsonl"

    def variables(self):
        access = {"OPENAI_BASE_URL": f"{self.model.url}/v1", "OPENAI_API_KEY": KEY}
        return access | {"OPENAI_MODEL": "mock"}

    def set_up(self):
        settings = {
            "security": {"auth": {"selectedType": "openai"}},
            "general": {"enableAutoUpdate": False},
            "privacy": {"usageStatisticsEnabled": False},
        }
        write(self.home / ".qwen/settings.json", settings)


class Kilo(ResumingAgent):
    name = "kilo"
    program = [MODULES / "@kilocode/cli-linux-x64-baseline/bin/kilo"]
    start = ["run"]
    latest = ["run", "--continue"]

    def variables(self):
        names = ["MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"]
        quiet = {"KILO_TELEMETRY_LEVEL": "off", "npm_config_offline": "true"}
        return {f"KILO_DISABLE_{name}": "1" for name in names} | quiet

    def set_up(self):
        options = {"baseURL": f"{self.model.url}/v1", "apiKey": KEY}
        provider = {"npm": "@ai-sdk/anthropic", "models": {"mock": {}}, "options": options}
        settings = {"autoupdate": False, "share": "disabled", "model": "mock/mock"}
        write(self.home / ".config/kilo/kilo.json", settings | {"provider": {"mock": provider}})

    def forget(self, prompt):
        with closing(sqlite3.connect(self.home / ".local/share/kilo/kilo.db")) as database:
            query = "SELECT session_id FROM part WHERE instr(data, ?)"
            (session,) = database.execute(query, [prompt]).fetchone()
        self.run(self.home, "session", "delete", session)


class Kimi(ResumingAgent):
    name = "kimi-code"
    program = ["node", MODULES / "@moonshot-ai/kimi-code/dist/main.mjs"]
    logs, depth = ".kimi-code/sessions/*/*/agents/*/*.jsonl", 3

    def variables(self):
        model = {"NAME": "mock", "PROVIDER_TYPE": "openai", "API_KEY": KEY}
        model["BASE_URL"] = f"{self.model.url}/v1"
        quiet = {"KIMI_DISABLE_TELEMETRY": "1", "KIMI_CODE_NO_AUTO_UPDATE": "1"}
        return {f"KIMI_MODEL_{name}": value for name, value in model.items()} | quiet

    def sign(self, project):
        return ""  # it replays the prompt that it recorded in the old folder


class Pi(ResumingAgent):
    name = "pi"
    script = MODULES / "@earendil-works/pi-coding-agent/dist/bundle/cli.js"
    program = ["node", script, "--model", "mock/mock"]
    logs = ".pi/agent/sessions/*/*.jsonl"

    def variables(self):
        return {"PI_OFFLINE": "1"}

    def set_up(self):
        provider = {"baseUrl": f"{self.model.url}/v1", "api": "openai-completions", "apiKey": KEY}
        models = {"providers": {"mock": provider | {"models": [{"id": "mock"}]}}}
        write(self.home / ".pi/agent/models.json", models)
