"""A loopback server for the computer tools of Anthropic and OpenAI. It refuses what their documents say is refused."""

import base64
import io
import itertools
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from PIL import Image

TOOL_OF_MODEL = {
    "claude-sonnet-5-6": ("computer_toolset_20260801", None),
    "claude-opus-4-6": ("computer_20251124", "computer-use-2025-11-24"),
    "claude-haiku-4-5": ("computer_20250124", "computer-use-2025-01-24"),
    "gpt-5.6": ("computer", None),
    "computer-use-preview": ("computer_use_preview", None),
}
SKIPPED = "Not executed: an earlier computer action in this turn failed."


def size_of(data):
    return Image.open(io.BytesIO(base64.b64decode(data.rpartition(",")[2]))).size


def blocks_in(content):
    for block in content if isinstance(content, list) else ():
        yield block
        yield from blocks_in(block.get("content"))


def check_claude(body, headers, server):
    (tool,), (kind, beta), messages = body["tools"], TOOL_OF_MODEL[body["model"]], body["messages"]
    assert tool["type"] == kind and headers.get("anthropic-beta") == beta, "this model doesn't take that tool"
    assert ("name" in tool) == ("display_width_px" in tool) == bool(beta), "only the older tools have a name and a size"
    assert "temperature" not in body and "tool_choice" not in body
    assert [each["role"] for each in messages[:1] + messages[-1:]] in (["user", "user"], ["user", "assistant"])
    for image in (block for message in messages for block in blocks_in(message["content"]) if block["type"] == "image"):
        width, height = size_of(image["source"]["data"])
        assert max(width, height) <= 1568 and -(-width // 28) * -(-height // 28) <= 1568, "the picture is too large"
    for asking, answering in itertools.pairwise(messages):
        calls = [block for block in blocks_in(asking["content"]) if block["type"] == "tool_use"]
        results = answering["content"][: len(calls)] if calls else []
        assert [each.get("tool_use_id") for each in results] == [each["id"] for each in calls], (
            "each call needs its result, first"
        )
        assert all(each.get("toolset_name") == (None if beta else "computer") for each in results), "echo toolset_name"
        after_failure = [*itertools.dropwhile(lambda each: not each["is_error"], results)][1:]
        assert all(each["is_error"] and each["content"][0]["text"] == SKIPPED for each in after_failure)
    if len(messages) > 1:
        assert [body["system"], body["tools"], messages[: len(server.history[2])]] == server.history, (
            "the history was edited"
        )


def check_openai(body, _, server):
    (tool,), items = body["tools"], body["input"]
    assert tool["type"] == TOOL_OF_MODEL[body["model"]][0]
    assert tool.keys() == (
        {"type"} if tool["type"] == "computer" else {"type", "display_width", "display_height", "environment"}
    )
    assert tool["type"] == "computer" or body["truncation"] == "auto"
    outputs = {each["call_id"]: each for each in items if each.get("type") == "computer_call_output"}
    for call in (each for each in items if each.get("type") == "computer_call"):
        assert size_of(outputs[call["call_id"]]["output"]["image_url"]), "each call needs a screenshot"
        assert outputs[call["call_id"]].get("acknowledged_safety_checks", []) == call["pending_safety_checks"]
        assert items[items.index(call) - 1]["type"] == "reasoning", "a call needs its reasoning item"


def claude(body, turn, ids):
    content = [{"type": "thinking", "thinking": "…", "signature": f"s{next(ids)}"}]
    reason = turn.get("stop") if isinstance(turn, dict) else "end_turn" if isinstance(turn, str) else "tool_use"
    for name, given in turn if isinstance(turn, list) else ():
        is_toolset = "toolset" in body["tools"][0]["type"]
        call = (
            {"name": name, "toolset_name": "computer", "input": given}
            if is_toolset
            else {"name": "computer", "input": given | {"action": name}}
        )
        content.append({"type": "tool_use", "id": f"toolu_{next(ids)}"} | call)
    content += [{"type": "text", "text": turn}] * isinstance(turn, str)
    return {
        "type": "message",
        "role": "assistant",
        "content": content,
        "stop_reason": reason,
        "usage": {"input_tokens": 90, "output_tokens": 9},
    }


def openai(body, turn, ids):
    output = [{"type": "reasoning", "id": f"rs_{next(ids)}", "summary": [], "encrypted_content": "…"}]
    if isinstance(turn, str):
        output.append(
            {
                "type": "message",
                "id": "m",
                "role": "assistant",
                "status": "completed",
                "content": [{"type": "output_text", "text": turn, "annotations": []}],
            }
        )
    else:
        given, checks = (
            [{"type": name} | more for name, more in turn if name != "warn"],
            [more for name, more in turn if name == "warn"],
        )
        batch = {"actions": given} if body["tools"][0]["type"] == "computer" else {"action": given[0]}
        output.append(
            {
                "type": "computer_call",
                "id": "c",
                "call_id": f"call_{next(ids)}",
                "status": "completed",
                "pending_safety_checks": checks,
            }
            | batch
        )
    return {
        "object": "response",
        "status": "completed",
        "output": output,
        "usage": {"input_tokens": 90, "output_tokens": 9},
    }


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        check, shape = (check_claude, claude) if "/messages" in self.path else (check_openai, openai)
        server.bodies.append(body)
        try:
            check(body, self.headers, server)
            status, reply = (
                200,
                shape(body, server.script.pop(0) if len(server.script) > 1 else server.script[0], server.ids),
            )
            if shape is claude:
                server.history = [
                    body["system"],
                    body["tools"],
                    [*body["messages"], {"role": "assistant", "content": reply["content"]}],
                ]
        except (AssertionError, KeyError) as broken:
            status, reply = 400, {"error": {"message": f"rule broken: {broken!r}"}}
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


class ComputerServer(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.origin, self.ids = f"http://127.0.0.1:{self.server_port}", itertools.count()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def will_say(self, *script):
        """A turn is a list of (action, arguments), a last word, or {"stop": reason}. The last one repeats."""
        self.script, self.bodies = list(script), []
