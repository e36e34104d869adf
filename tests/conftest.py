import itertools
import os
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
from hypothesis import settings
from model_server import ModelServer

import deftly

settings.register_profile("quick", max_examples=150, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


class Handler(BaseHTTPRequestHandler):
    """Serves the pages that tests add. `?delay=SECONDS` and `?status=CODE` shape the answer."""

    def do_GET(self):
        address = urlsplit(self.path)
        query = {key: values[0] for key, values in parse_qs(address.query).items()}
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(f"{self.command} {self.path}")
        time.sleep(float(query.get("delay", 0)))
        body, headers = self.server.pages.get(address.path, ("ok", {}))
        body = body if isinstance(body, bytes) else body.encode()
        self.send_response(int(query.get("status", 302 if "Location" in headers else 200)))
        for name, value in (
            {"Content-Type": "text/html; charset=utf-8", "Content-Length": len(body)} | headers
        ).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self, host="127.0.0.1"):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages, self.requests, self.numbers = {}, [], itertools.count()
        self.origin = f"http://{host}:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def add(self, body, path=None, **headers):
        path = path or f"/page{next(self.numbers)}"
        if isinstance(body, str) and not headers:
            body = f"<!doctype html><meta charset=utf-8>{body}"
        self.pages[path] = body, {name.replace("_", "-"): value for name, value in headers.items()}
        return self.origin + path

    def handle_error(self, *_):
        pass


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    os.environ["DEFTLY_HOME"] = str(folder)
    return folder


@pytest.fixture(scope="session")
def site():
    with Site() as server:
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def other_site():
    with Site("localhost") as server:
        yield server
        server.shutdown()


@pytest.fixture(scope="session")
def llm():
    with ModelServer() as server:
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def display():
    """An X server that plays the user's own."""
    ours, theirs = os.pipe()
    command = ["Xvfb", "-displayfd", str(theirs), "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset"]
    with (
        subprocess.Popen(command, pass_fds=[theirs], stderr=subprocess.DEVNULL) as server,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setenv("DISPLAY", name := f":{os.read(ours, 16).decode().strip()}")
        for variable in ("WAYLAND_DISPLAY", "XDG_SESSION_TYPE"):
            patch.delenv(variable, raising=False)
        with subprocess.Popen(
            ["openbox", "--sm-disable"], stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL
        ) as manager:
            yield name
            manager.terminate()
        server.terminate()


@pytest.fixture(scope="module")
def app(home):
    with deftly.browser() as session:
        yield session


@pytest.fixture
def page(app, site):
    """Opens the given HTML in the module's browser, and returns the session."""

    def show(html):
        app.act(f"navigate {site.add(html)}")
        return app

    return show
