"""Serve the app and its REST API: python -m react_site.server PORT DATABASE BUNDLE."""

import json
import sqlite3
import sys
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from .store import Table

PAGE = b"""<!doctype html>
<html lang="en"><meta charset="utf-8"><title>Office desk</title>
<body style="margin: 0"><div id="root"></div><script src="/bundle.js"></script></body></html>"""


class Handler(BaseHTTPRequestHandler):
    database: Path
    bundle: Path

    def respond(self) -> None:
        url = urlsplit(self.path)
        if url.path == "/":
            self.send(PAGE, "text/html")
        elif url.path == "/bundle.js":
            self.send(self.bundle.read_bytes(), "text/javascript")
        else:
            try:
                data, total = self.call_api(url.path.removeprefix("/api/"), dict(parse_qsl(url.query)))
            except (KeyError, ValueError):
                self.send_error(404)
            else:
                self.send(json.dumps(data).encode(), "application/json", total)

    do_GET = do_POST = do_PUT = do_DELETE = respond

    def call_api(self, path: str, query: dict[str, str]) -> tuple[list | dict, int | None]:
        resource, _, key = path.partition("/")
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        with closing(sqlite3.connect(self.database, detect_types=sqlite3.PARSE_DECLTYPES)) as database, database:
            table = Table(database, resource)
            match self.command:
                case "POST":
                    return table.create(body), None
                case "PUT":
                    return table.update(int(key), body), None
                case "DELETE":
                    return table.delete(int(key)), None
                case "GET" if key:
                    return table.get(int(key)), None
            records = table.search(query)
            return records[int(query.get("_start", 0)) : int(query.get("_end", len(records)))], len(records)

    def send(self, body: bytes, content_type: str, total: int | None = None) -> None:
        self.send_response(200)
        self.send_header("Content-Type", f"{content_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        if total is not None:
            self.send_header("X-Total-Count", str(total))
        self.end_headers()
        self.wfile.write(body)


if __name__ == "__main__":
    port, Handler.database, Handler.bundle = int(sys.argv[1]), Path(sys.argv[2]), Path(sys.argv[3])
    ThreadingHTTPServer(("127.0.0.1", port), Handler).serve_forever()
