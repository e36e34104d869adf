"""Install, seed and serve web apps and UI kits on loopback, and list their pages in WORKDIR/apps.json."""

import argparse
import json
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import galleries
import install
import kits
import live
import sketches
from app import HOST, App, Site

SOURCES = [*live.SOURCES, *kits.SOURCES, *galleries.SOURCES, *sketches.SOURCES]


def listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def require_free(port: int) -> None:
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((HOST, port))
        except OSError:
            sys.exit(f"port {port} is taken: stop the other server or pass --port")


def start(app: App, site: Site) -> subprocess.Popen:
    with (site.state / "server.log").open("w") as log:
        command = [str(part) for part in app.command]
        return subprocess.Popen(command, cwd=site.state, stdin=subprocess.DEVNULL, stdout=log, stderr=log)


def wait_until_up(child: subprocess.Popen, site: Site, seconds: float = 180) -> None:
    deadline = time.monotonic() + seconds
    while not listening(site.port):
        if child.poll() is not None or time.monotonic() > deadline:
            sys.exit(f"a server did not start: see {site.state / 'server.log'}")
        time.sleep(0.2)


def stop(children: list[subprocess.Popen]) -> None:
    for child in children:
        child.terminate()
    for child in children:
        try:
            child.wait(5)
        except subprocess.TimeoutExpired:
            child.kill()
            child.wait()


def serve(workdir: Path, first_port: int, children: list[subprocess.Popen]) -> None:
    sites = [Site(workdir, port) for port in range(first_port, first_port + len(SOURCES))]
    for site in sites:
        require_free(site.port)
    (workdir / "apps.json").unlink(missing_ok=True)
    install.python_packages(workdir)
    entries = []
    for source, site in zip(SOURCES, sites, strict=True):
        # Every start seeds afresh, which undoes whatever the last capture changed.
        shutil.rmtree(site.state, ignore_errors=True)
        site.state.mkdir(parents=True)
        app = source(site)
        children.append(start(app, site))
        entries.append(app.describe(site))
    for child, site in zip(children, sites, strict=True):
        wait_until_up(child, site)
    (workdir / "apps.json").write_text(json.dumps(entries, indent=2) + "\n")
    print("ready", flush=True)
    while True:
        signal.pause()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workdir", type=Path, help="where packages, data and apps.json go")
    parser.add_argument("--port", type=int, default=18400, help="first port; each app takes the next one")
    args = parser.parse_args()
    args.workdir.mkdir(parents=True, exist_ok=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    children: list[subprocess.Popen] = []
    try:
        serve(args.workdir.resolve(), args.port, children)
    except KeyboardInterrupt:
        pass
    finally:
        stop(children)


if __name__ == "__main__":
    main()
