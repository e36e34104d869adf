"""Serve saved pages on loopback, cut off from the hosts that they refer to."""

import contextlib
import threading
import time
from collections.abc import Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

REQUEST_SECONDS = 0.3
POLICY = "default-src 'self' data:; style-src 'self' data: 'unsafe-inline'; script-src 'self'"
# A spinner in the idle browser would take processor time from the one being timed.
STILL = "<style>*, ::before, ::after { animation-iteration-count: 1 !important }</style>"
PROBE = """<aside style="position: fixed; inset: 0 auto auto 0; z-index: 2147483647; background: white; padding: 6px">
<button id="probe-now">Nudge</button> <button id="probe-later">Fetch later</button>
<b id="probe-count">Nudged 0 times</b>
</aside><script src="/probe.js"></script>"""
PROBE_SCRIPT = """let nudges = 0;
const nudge = () => { document.getElementById("probe-count").textContent = `Nudged ${++nudges} times`; };
document.getElementById("probe-now").addEventListener("click", nudge);
document.getElementById("probe-later").addEventListener("click", () => fetch("/later").then(nudge));"""


class Handler(SimpleHTTPRequestHandler):
    """`?probe` adds two buttons and a counter to a page."""

    def do_GET(self) -> None:
        file = Path(self.translate_path(self.path))
        if self.path == "/probe.js":
            self.reply(PROBE_SCRIPT, "text/javascript")
        elif self.path == "/later":
            time.sleep(REQUEST_SECONDS)
            self.reply("", "text/plain")
        elif file.suffix == ".html" and file.is_file():
            self.reply(file.read_text("utf-8") + STILL + PROBE * self.path.endswith("?probe"), "text/html")
        else:
            super().do_GET()

    def reply(self, text: str, kind: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Security-Policy", POLICY)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_: object) -> None:
        pass


@contextlib.contextmanager
def serve(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        server.handle_error = lambda *_: None
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
