"""Named sessions: a background process holds a session, and commands reach it over a private socket."""

import contextlib
import json
import os
import socket
import stat
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path
from typing import Any

from deftly.data.errors import BadInput, SetupError


def socket_path(name: str) -> Path:
    """Not in DEFTLY_HOME, because a socket's path must be short."""
    if not hasattr(socket, "AF_UNIX"):
        raise SetupError("Named sessions need Unix sockets. Use `deftly mcp` on this system.")
    folder = Path(os.environ.get("XDG_RUNTIME_DIR") or tempfile.gettempdir()) / f"deftly-{os.getuid()}"
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise SetupError(f"Can't make {folder}: {error.strerror}. Set XDG_RUNTIME_DIR to a folder of yours.") from None
    found = folder.lstat()
    if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.getuid() or found.st_mode & 0o077:
        raise SetupError(f"{folder} is not private to you. Remove it, or set XDG_RUNTIME_DIR.")
    if not name.replace("-", "_").isidentifier() or len(name) > 30:
        raise BadInput(f"--session takes a short name such as work, not {name!r}.")
    return folder / f"{zlib.crc32(os.environ.get('DEFTLY_HOME', '').encode()):08x}-{name}"


def send(name: str, request: dict[str, Any]) -> dict[str, Any]:
    """The reply has `text`, and an exit `code`."""
    with socket.socket(socket.AF_UNIX) as line:
        try:
            line.connect(str(socket_path(name)))
        except (FileNotFoundError, ConnectionRefusedError):
            raise BadInput(f"No session {name!r} is open. Give --url, or start one with `deftly open`.") from None
        with contextlib.suppress(OSError), line.makefile("rw", encoding="utf-8") as stream:
            print(json.dumps(request | {"cwd": str(Path.cwd())}, default=str), file=stream, flush=True)
            if reply := stream.readline():
                return dict(json.loads(reply))
    return {"text": f"The session {name!r} ended before it answered.", "code": 1}


def start(name: str, options: dict[str, Any], guarded: bool) -> dict[str, Any]:
    """The options go through a pipe, since a command line would show the secrets."""
    command = [sys.executable, "-P", "-m", "deftly.cli.holder", str(socket_path(name))]
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    holder = subprocess.Popen(command, **pipes, text=True, start_new_session=True)
    assert holder.stdin and holder.stdout
    try:
        with holder.stdin as pipe:
            json.dump({"options": options, "guarded": guarded}, pipe, default=str)
        reply = holder.stdout.readline()
    except BaseException:
        holder.terminate()
        raise
    return dict(json.loads(reply)) if reply else {"text": "The session could not be started.", "code": 1}
