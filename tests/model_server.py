"""A loopback server that speaks each provider's wire format, with answers that a test scripts."""

import json
import re
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Fault:
    status: int = 200
    text: str = ""
    ending: str = "whole"
    delay: float = 0


def advice(action="none", on="", **fields):
    """A reply. `on` is a pattern whose first group finds the ref in the request."""

    def reply(request):
        ref = re.search(on, request)[1] if on else "none"
        blank = {"verdict": "none", "note": "", "reason": "", "ref": ref, "text": "", "proof": "", "steps": []}
        return json.dumps(blank | {"action": action} | fields)

    return reply


def plan(*steps, **fields):
    return advice(steps=steps, **fields)


def ollama(text, ending):
    reason = "length" if ending == "cut" else "stop"
    return {"message": {"content": text}, "done_reason": reason, "prompt_eval_count": 100, "eval_count": 10}


def openai(text, ending):
    message = {"role": "assistant", "refusal" if ending == "refused" else "content": text}
    if isinstance(text, dict):
        message = {"role": "assistant", "tool_calls": [{"id": "call_1", "type": "function", "function": text}]}
    choice = {"index": 0, "message": message, "finish_reason": "length" if ending == "cut" else "stop"}
    return {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}}


def anthropic(text, ending):
    reason = {"whole": "end_turn", "cut": "max_tokens", "refused": "refusal"}[ending]
    usage = {"input_tokens": 40, "cache_read_input_tokens": 60, "output_tokens": 10}
    return {"type": "message", "content": [{"type": "text", "text": text}], "stop_reason": reason, "usage": usage}


def gemini(text, ending):
    reason = {"whole": "STOP", "cut": "MAX_TOKENS", "refused": "SAFETY"}[ending]
    candidate = {"content": {"role": "model", "parts": [{"text": text}]}, "finishReason": reason}
    return {"candidates": [candidate], "usageMetadata": {"promptTokenCount": 100, "candidatesTokenCount": 10}}


FORMATS = {"/api/chat": ollama, "/chat/completions": openai, "/v1/messages": anthropic, ":generateContent": gemini}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.paths.append(self.path)
        self.answer(200, json.dumps({"models": self.server.installed}))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.paths.append(self.path)
        if self.path == "/api/pull":
            return self.answer(200, '{"status":"pulling","total":10,"completed":5}\n{"status":"success"}\n')
        content = body["contents"][0]["parts"] if "contents" in body else body["messages"][-1]["content"]
        text = content if isinstance(content, str) else content[0].get("text", "")
        self.server.bodies.append(body)
        self.server.texts.append(text)
        self.server.headers.append({name.lower(): value for name, value in self.headers.items()})
        script = self.server.script
        reply = script.pop(0) if len(script) > 1 else script[0]
        reply = reply(text) if callable(reply) else reply
        reply = Fault(text=reply) if isinstance(reply, str | dict) else reply
        time.sleep(reply.delay)
        shape = next(shape for ending, shape in FORMATS.items() if self.path.endswith(ending))
        error = {"error": {"message": reply.text, "code": reply.status}}
        return self.answer(reply.status, json.dumps(shape(reply.text, reply.ending) if reply.status == 200 else error))

    def answer(self, status, text):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After", "0")
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


class ModelServer(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.will_say()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def will_say(self, *script):
        """The last reply repeats."""
        self.script, self.installed = list(script) or [Fault(400, "no call was expected")], []
        self.paths, self.bodies, self.texts, self.headers = [], [], [], []

    def handle_error(self, *_):
        pass
