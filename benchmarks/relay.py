"""A loopback Chat Completions server whose answers come from outside, such as from a model that has no API here.

GET /next waits for a request and gives it as text. POST /next answers it with the body, and does the same.
"""

import argparse
import json
import queue
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from .tokens import count

IDLE_SECONDS = 100


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        relay = self.server
        try:
            relay.open = relay.open or relay.waiting.get(timeout=IDLE_SECONDS)
        except queue.Empty:
            return self.reply("No request is waiting.")
        body, _ = relay.open
        system, user = (message["content"] for message in body["messages"])
        schema = json.dumps(body["response_format"]["json_schema"]["schema"], separators=(",", ":"))
        shown = "(as before)" if system == relay.system else system
        relay.system = system
        return self.reply(f"SYSTEM\n{shown}\n\nUSER\n{user}\n\nSCHEMA\n{schema}\n")

    def do_POST(self) -> None:
        relay, sent = self.server, self.rfile.read(int(self.headers["Content-Length"])).decode()
        if self.path == "/next":
            if relay.open:
                relay.open[1].put(sent)
                relay.open = None
            return self.do_GET()
        body, answers = json.loads(sent), queue.Queue()
        relay.waiting.put((body, answers))
        answer = answers.get()
        schema = json.dumps(body["response_format"]["json_schema"]["schema"], separators=(",", ":"))
        asked = count("\n".join([*(message["content"] for message in body["messages"]), schema]))
        with relay.log.open("a", encoding="utf-8") as log:
            print(json.dumps({"request": body["messages"][1]["content"], "answer": answer, "tokens": asked}), file=log)
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": answer}}
        usage = {"prompt_tokens": asked, "completion_tokens": count(answer)}
        return self.reply(json.dumps({"choices": [choice], "usage": usage}), "application/json")

    def reply(self, text: str, kind: str = "text/plain") -> None:
        self.send_response(200)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_: object) -> None:
        pass


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.relay", description=__doc__)
    parser.add_argument("port", type=int)
    parser.add_argument("log", type=Path, help="each request and its answer are added to this file")
    options = parser.parse_args()
    with ThreadingHTTPServer(("127.0.0.1", options.port), Handler) as relay:
        relay.waiting, relay.open, relay.system, relay.log = queue.Queue(), None, "", options.log
        relay.serve_forever()


if __name__ == "__main__":
    main()
