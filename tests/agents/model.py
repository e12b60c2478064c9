"""A mock model on the loopback address. It speaks four streaming protocols.

It answers a prompt that holds `ask-TOKEN` with `answer-TOKEN`, and keeps every request, since only
what the model receives can prove that an agent has remembered something. Claude Code is
told to read the file of each line `read-file PATH`.
"""

import json
import re
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, (list, dict)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


def answer_to(turns):
    tokens = re.findall(r"ask-(\w+)", "\n".join(strings(turns)))
    return f"answer-{tokens[-1]}" if tokens else "ok"


def anthropic_blocks(turns):
    """Each as its start and its content."""
    is_first = all(turn["role"] != "assistant" for turn in turns)
    files = (
        re.findall(r"^read-file (.+)", "\n".join(strings(turns)), re.MULTILINE) if is_first else []
    )
    for number, file in enumerate(files):
        call = {"type": "tool_use", "id": f"toolu_{number}", "name": "Read", "input": {}}
        yield call, {"type": "input_json_delta", "partial_json": json.dumps({"file_path": file})}
    if not files:
        yield {"type": "text", "text": ""}, {"type": "text_delta", "text": answer_to(turns)}


def anthropic(body):
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant"}
    message |= {"model": body["model"], "content": [], "usage": usage}
    events = [{"type": "message_start", "message": message}]
    for index, (block, delta) in enumerate(anthropic_blocks(body["messages"])):
        reason = "tool_use" if block["type"] == "tool_use" else "end_turn"
        events += [
            {"type": "content_block_start", "index": index, "content_block": block},
            {"type": "content_block_delta", "index": index, "delta": delta},
            {"type": "content_block_stop", "index": index},
        ]
    return [
        *events,
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
        {"type": "message_stop"},
    ]


def openai(body):
    response = {"id": f"resp_{uuid.uuid4().hex}"}
    item = {"type": "message", "id": f"msg_{uuid.uuid4().hex}", "role": "assistant"}
    item["content"] = [{"type": "output_text", "text": answer_to(body["input"])}]
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": response},
    ]


def google(body):
    content = {"role": "model", "parts": [{"text": answer_to(body["contents"])}]}
    return [{"candidates": [{"content": content, "finishReason": "STOP"}]}]


def chat(body):
    chunk = {"id": f"chatcmpl-{uuid.uuid4().hex}", "object": "chat.completion.chunk"}
    chunk |= {"created": 1, "model": body["model"]}
    said = {"role": "assistant", "content": answer_to(body["messages"])}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    return [
        chunk | {"choices": [{"index": 0, "delta": said, "finish_reason": None}]},
        chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}], "usage": usage},
    ]


PROTOCOLS = {
    "/chat/completions": chat,
    "/v1/messages": anthropic,
    "/v1/responses": openai,
    ":streamGenerateContent": google,
}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.partition("?")[0]
        protocols = [speak for ending, speak in PROTOCOLS.items() if path.endswith(ending)]
        if not protocols:
            self.send_error(404)
            return
        body = json.loads(content)
        self.server.requests.append(body)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in protocols[0](body):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *arguments):
        pass


class Model(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def take_text(self):
        """All the text that it has received since the last call."""
        requests, self.requests = self.requests, []
        return "\n".join(strings(requests))
