"""Start each app on a free loopback port, with a SQLite database that can be reset."""

import os
import socket
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from . import install
from .install import APPS

HOST = "127.0.0.1"
START_SECONDS = 60


@dataclass(frozen=True)
class Server:
    port: int
    seed: Path
    live: Path

    @property
    def origin(self) -> str:
        return f"http://{HOST}:{self.port}"

    def reset(self) -> None:
        with closing(sqlite3.connect(self.seed)) as seed, closing(sqlite3.connect(self.live)) as live:
            seed.backup(live)


@contextmanager
def serve(app: str, workdir: Path) -> Iterator[Server]:
    """Run "django", "datasette" or "react". Each call has its own data, so runs can share a work folder."""
    workdir.mkdir(parents=True, exist_ok=True)
    log_path = workdir / f"{app}.log"
    with tempfile.TemporaryDirectory(dir=workdir) as folder, log_path.open("w") as log:
        # Datasette names the database after its file.
        server = Server(_free_port(), Path(folder, "seed.db"), Path(folder, "nature.db"))
        command = COMMANDS[app](server, workdir)
        with closing(sqlite3.connect(server.seed)) as seed:
            seed.executescript((APPS / f"{app}_site" / "seed.sql").read_text(encoding="utf-8"))
        server.reset()
        with subprocess.Popen(command, cwd=APPS, env=_environment(server.live), stdout=log, stderr=log) as process:
            try:
                _wait_for_port(server.port, process, log_path)
                yield server
            finally:
                process.terminate()


def _django(server: Server, workdir: Path) -> list:
    django = [install.python_apps(workdir), "-m", "django"]
    subprocess.run([*django, "migrate", "--run-syncdb", "-v0"], cwd=APPS, env=_environment(server.seed), check=True)
    return [*django, "runserver", "--noreload", f"{HOST}:{server.port}"]


def _datasette(server: Server, workdir: Path) -> list:
    # With the default time limits, facets and their suggestions come and go with the machine's load.
    limits = ("facet_suggest_time_limit_ms", "facet_time_limit_ms", "sql_time_limit_ms")
    settings = [word for limit in limits for word in ("--setting", limit, "5000")]
    return [install.python_apps(workdir), "-m", "datasette", server.live, "-h", HOST, "-p", str(server.port), *settings]


def _react(server: Server, workdir: Path) -> list:
    bundle = install.react_bundle(workdir)
    return [install.python_apps(workdir), "-m", "react_site.server", str(server.port), server.live, bundle]


COMMANDS = {"django": _django, "datasette": _datasette, "react": _react}


def _environment(database: Path) -> dict[str, str]:
    return {**os.environ, "DJANGO_SETTINGS_MODULE": "django_site.settings", "SHOP_DATABASE": str(database)}


def _free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return probe.getsockname()[1]


def _wait_for_port(port: int, process: subprocess.Popen, log_path: Path) -> None:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        try:
            socket.create_connection((HOST, port), timeout=1).close()
        except OSError:
            time.sleep(0.2)
        else:
            return
    raise RuntimeError(f"the app did not start; see {log_path}")
