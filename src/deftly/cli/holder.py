"""The background process of a named session."""

import contextlib
import fcntl
import json
import os
import select
import signal
import socket
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from deftly.api import open_target
from deftly.cli.output import annotate
from deftly.data.errors import BadInput, Error
from deftly.session.desk import Desk

IDLE_SECONDS = 3600


def answer(desk: Desk, request: dict[str, Any]) -> str:
    match request["command"]:
        case "look":
            if request["annotate"]:
                annotate(desk.app, Path(request["annotate"]))
            return (
                json.dumps(desk.app.look(whole=request["whole"]).to_json())
                if request["json"]
                else desk.look(whole=request["whole"], start=request["start"])
            )
        case "find" if request["json"]:
            return json.dumps([match.to_json() for match in desk.app.find(request["text"])[:5]])
        case "find":
            return desk.look(find=request["text"])
        case "act":
            return desk.act(request["actions"])
        case "do":
            return desk.do(request["task"])
        case "read":
            return desk.read(request["text"])
    desk.app.close()
    return "closed"


def serve(listener: socket.socket, desk: Desk, guarded: bool, give_up_name: Callable[[], object]) -> None:
    while select.select([listener], [], [], IDLE_SECONDS)[0]:
        with (
            contextlib.suppress(OSError, ValueError),
            listener.accept()[0] as line,
            line.makefile("rw", encoding="utf-8") as stream,
        ):
            request, finished = json.loads(stream.readline()), threading.Event()
            threading.Thread(target=_cancel_on_hang_up, args=(line, desk, finished), daemon=True).start()
            try:
                # A file to upload is named from the caller's folder.
                os.chdir(request["cwd"])
                with desk.app.delegate("") if guarded and request["command"] != "close" else contextlib.nullcontext():
                    reply = {"text": answer(desk, request), "code": 0}
            except Error as error:
                reply = {"text": error.reply or str(error), "code": error.exit_code}
            finished.set()
            if request["command"] == "close":
                listener.close()
                give_up_name()
            print(json.dumps(reply), file=stream, flush=True)
        if listener.fileno() < 0:
            return


def _cancel_on_hang_up(line: socket.socket, desk: Desk, finished: threading.Event) -> None:
    """Ctrl-C in the caller must stop its task."""
    with contextlib.suppress(OSError):
        line.recv(1)
    if not finished.is_set():
        desk.app.cancel()


def _give_up(path: Path, lock: IO[str]) -> None:
    path.unlink()
    lock.close()


def main(path: Path) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    given = json.load(sys.stdin)
    with contextlib.ExitStack() as stack:
        try:
            lock = stack.enter_context(path.with_name(f"{path.name}.lock").open("w"))
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise BadInput("That session is open already. Close it, or give another --session.") from None
            desk = Desk(stack.enter_context(open_target(given["options"] | {"person": lambda _: None})))
            path.unlink(missing_ok=True)
            listener = stack.enter_context(socket.create_server(str(path), family=socket.AF_UNIX))
            path.chmod(0o600)
            print(json.dumps({"text": desk.look(), "code": 0}), flush=True)
        except Error as error:
            print(json.dumps({"text": str(error), "code": error.exit_code}), flush=True)
            return
        serve(listener, desk, given["guarded"], lambda: _give_up(path, lock))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
