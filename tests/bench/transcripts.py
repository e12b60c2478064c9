"""Makes up a coding agent's transcripts, in JSON Lines.

They have the shape of real ones: a line has 4.7 KB and 1.6 mentions of the root on average, nearly
every line has a `cwd`, and most bytes are tool output that is full of escapes, or base64. The bytes
depend only on the arguments, so those made for a new root are what the old ones must become.
"""

from __future__ import annotations

import base64
import itertools
import json
import random
import uuid
from typing import Any

from generator import SOURCES, VOCABULARY, Files

FILE_SIZE = 2_000_000
DISTINCT_FILES = 25  # the others repeat these, which saves memory and time
ROOT = "@ROOT@"
CODE_LINES = [
    "def {0}_{1}(self, {2}):",
    '    return {{"{0}": {1}, "{2}": "{3}"}}',
    "\t// {0} {1} {2} {3}, and {1} → {0}",
    '    pattern = re.compile(r"\\s+{0}\\.{1}")',
    "import {0} from '../{1}/{2}/{3}';",
    "/usr/lib/python3/{0}/{1}.py:12: {2} {3} (50%)",
    "\x1b[32mPASSED\x1b[0m tests/{0}/test_{1}.py::{2}",
    "{0} {1} {2} {3} {1} {0} {3} {2} {0} {1}",
]


class _Session:
    def __init__(self, old_root: str, repeats_paths: bool) -> None:
        self.old_root = old_root
        self.suffixes = itertools.repeat("") if repeats_paths else map(str, itertools.count())
        self.dice = random.Random(2)
        words = VOCABULARY.split()
        shapes = self.dice.choices(CODE_LINES, [4, 3, 2, 1, 1, 1, 0.3, 8], k=20_000)
        self.corpus = "\n".join(s.format(*self.dice.choices(words, k=4)) for s in shapes)

    def text(self, usual_size: int) -> str:
        size = min(int(usual_size * self.dice.lognormvariate(0, 1)), 100_000)
        start = self.dice.randrange(len(self.corpus) - size)
        return self.corpus[start : start + size]

    def base64(self, size: int) -> str:
        return base64.b64encode(self.dice.randbytes(size * 3 // 4)).decode()

    def identifier(self) -> str:
        return str(uuid.UUID(int=self.dice.getrandbits(128)))

    def source(self) -> str:
        return f"{ROOT}/{self.dice.choice(SOURCES)}{next(self.suffixes)}"

    def assistant(self) -> dict[str, Any]:
        kind = self.dice.random()
        block: dict[str, Any]
        if kind < 0.2:  # signed, so its path must stay
            thought = f"{self.text(500)} {self.old_root}/README.md"
            block = {"type": "thinking", "thinking": thought, "signature": self.base64(900)}
        elif kind < 0.4:
            block = {"type": "text", "text": self.text(400)}
        else:
            script = f"cd {ROOT} && pytest -q{next(self.suffixes)}"
            command = {"command": script, "description": self.text(30)}
            edit = {"file_path": self.source(), "new_string": self.text(500)}
            block = {"type": "tool_use", "id": self.identifier()}
            block["input"] = command if kind < 0.7 else edit
        names = ("input_tokens", "cache_creation_tokens", "cache_read_tokens", "output_tokens")
        usage = {name: self.dice.randrange(90_000) for name in names}
        head = {"model": "model-1", "id": self.identifier(), "role": "assistant"}
        message = {**head, "content": [block], "stop_reason": None, "usage": usage}
        return {"type": "assistant", "message": message, "requestId": self.identifier()}

    def tool_result(self) -> dict[str, Any]:
        kind = self.dice.random()
        output = self.text(2050)
        content: Any = output
        if kind < 0.005:
            content = [{"type": "image", "source": {"data": self.base64(150_000)}}]
        elif kind < 0.2:
            middle = output.find("\n", len(output) // 2) + 1
            content = output = (
                f'{output[:middle]}  File "{self.source()}", line 7\n{output[middle:]}'
            )
        result = {"stdout": output, "stderr": "", "interrupted": False}
        if kind > 0.8:
            result = {"type": "text", "file": {"filePath": self.source(), "content": output}}
        block = {"tool_use_id": self.identifier(), "type": "tool_result", "content": content}
        message = {"role": "user", "content": [block]}
        return {"type": "user", "message": message, "toolUseResult": result}

    def line(self, session: str) -> dict[str, Any]:
        kind = self.dice.random()
        if kind < 0.04:
            return {"type": "summary", "summary": self.text(60), "leafUuid": self.identifier()}
        head = {"parentUuid": self.identifier(), "isSidechain": False, "userType": "external"}
        place = {"cwd": ROOT, "sessionId": session, "version": "2.1.0", "gitBranch": "main"}
        body = self.assistant() if kind < 0.56 else self.tool_result()
        tail = {"uuid": self.identifier(), "timestamp": "2026-03-04T05:06:07.890Z"}
        return {**head, **place, **body, **tail}

    def transcript(self, size: int) -> bytes:
        session = self.identifier()
        content = bytearray()
        while len(content) < size:
            line = json.dumps(self.line(session), ensure_ascii=False, separators=(",", ":"))
            content += line.encode() + b"\n"
        return bytes(content)


def generate_transcripts(count: int, root: str, old_root: str, repeats_paths: bool) -> Files:
    """Both roots are POSIX paths that JSON need not escape. Signed reasoning names `old_root`.

    Either the agent comes back to the same 90 files and one command, or it never names one twice.
    """
    session = _Session(old_root, repeats_paths)
    distinct = [
        session.transcript(FILE_SIZE).replace(ROOT.encode(), root.encode())
        for _ in range(min(count, DISTINCT_FILES))
    ]
    return {f"sessions/{n // 50}/{n}.jsonl": distinct[n % len(distinct)] for n in range(count)}
