"""One sandbox: a shell that holds an X server, a window manager, the buses and the programs.

Everything is inside, so that no bus or menu can start anything outside. The shell ends when we hang up, however we
end, and takes the rest with it. We reach its sockets through /proc, so there is no folder to clean up.
"""

import contextlib
import json
import os
import secrets
import select
import shlex
import socket
import struct
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from deftly.data.errors import DeviceLost, SetupError
from deftly.devices.desktop import isolation
from deftly.devices.desktop.isolation import Access

SIZE = (1280, 800)
START_SECONDS, STOP_SECONDS = 20, 5
COOKIE_KIND = b"MIT-MAGIC-COOKIE-1"
SHOWN_OUTPUT = 600
_SCRIPT = Path(__file__).with_name("start.sh")


class Sandbox:
    def __init__(self, access: Access, programs: int) -> None:
        """The thread that makes it must outlive it, since bubblewrap dies with its parent thread."""
        launcher, self._is_contained = isolation.bus_launcher(), isolation.is_container_the_sandbox()
        # Far from the user's own displays, whose abstract sockets a program with the network would try first.
        self.display, self.cookie = 1000 + secrets.randbelow(50_000), secrets.token_urlsafe(12).encode()
        self.run = tempfile.mkdtemp(prefix="deftly-") if self._is_contained else "/run/deftly"
        self._line, theirs = socket.socketpair()
        self._heard, self._said = b"", list[str]()
        self._outputs: list[int] = []
        with theirs:
            self._root = self._start(access, theirs)
        try:
            entry = (
                struct.pack(">HHHH", 0xFFFF, 0, 0, len(COOKIE_KIND)) + COOKIE_KIND + struct.pack(">H", 16) + self.cookie
            )
            values = {"authority": "".join(f"\\{byte:03o}" for byte in entry), "size": "{}x{}".format(*SIZE)}
            values |= {"launcher": launcher, "programs": " ".join(map(str, range(programs)))}
            self._tell(
                "".join(f"{name}={shlex.quote(value)}\n" for name, value in values.items()) + _SCRIPT.read_text("utf-8")
            )
            self._await("ready")
            # Opened before any program runs, so that none can put a link in their place.
            self._outputs = [os.open(self.path(f"{self.run}/{number}.log"), os.O_RDONLY) for number in range(programs)]
        except BaseException:
            self.close()
            raise

    def path(self, inside: str) -> Path:
        return self._root / inside.lstrip("/")

    def launch(self, number: int, command: Sequence[str]) -> None:
        self._said = [line for line in self._said if not line.startswith(f"ended {number} ")]
        self._tell(
            f'{{ DEFTLY_PROGRAM={number} {shlex.join(command)} >>"$XDG_RUNTIME_DIR/{number}.log" 2>&1;'
            f" echo ended {number} $?; }} </dev/null 2>/dev/null &\n"
        )

    def status_of(self, number: int) -> int | None:
        """None while it runs."""
        self._listen(0)
        endings = (line.split()[-1] for line in self._said if line.startswith(f"ended {number} "))
        return next((int(status) for status in endings if status.isdecimal()), None)

    def output_of(self, number: int) -> str:
        file = self._outputs[number]
        tail = os.pread(file, SHOWN_OUTPUT, max(os.fstat(file).st_size - SHOWN_OUTPUT, 0))
        return " ".join(tail.decode(errors="replace").split())

    def is_working(self, number: int | None = None) -> bool:
        """Whether any thread inside, or of one program, is running or waiting for a disk."""
        for process in self._processes() if number is None else self.processes_of(number):
            with contextlib.suppress(OSError):
                for task in os.scandir(f"{process}/task"):
                    if Path(task.path, "stat").read_bytes().rpartition(b") ")[2][:1] in (b"R", b"D"):
                        return True
        return False

    def is_asleep(self) -> bool:
        """Whether a program's main thread sleeps, in which time it takes no input."""
        for process in self._processes():
            with contextlib.suppress(OSError):
                if (
                    b"nanosleep" in Path(process, "wchan").read_bytes()
                    and Path(process, "comm").read_bytes() != b"sleep\n"
                ):
                    return True
        return False

    def processes_of(self, number: int) -> list[str]:
        return [process for process in self._processes() if self.program_of(int(Path(process).name)) == number]

    def program_of(self, pid: int) -> int | None:
        """The number of the program that started a process."""
        with contextlib.suppress(OSError):
            for entry in (self._root / "proc" / str(pid) / "environ").read_bytes().split(b"\0"):
                if (number := entry.removeprefix(b"DEFTLY_PROGRAM=")).isdigit():
                    return int(number)
        return None

    def close(self) -> None:
        self._line.close()
        while self._outputs:
            os.close(self._outputs.pop())
        try:
            self._shell.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self._shell.kill()
            self._shell.wait()

    def _start(self, access: Access, line: socket.socket) -> Path:
        """Returns where the sandbox's root can be seen from outside."""
        home = str(access.home) if self._is_contained else isolation.HOME
        environment = isolation.environment(self.run, home, self.display)
        (ours, theirs), end = os.pipe(), line.fileno()
        with os.fdopen(ours, "rb") as news:
            try:
                walls = [] if self._is_contained else isolation.bubblewrap(access, theirs)
                self._shell = subprocess.Popen(
                    [*walls, "/bin/sh"], env=environment, stdin=end, stdout=end, stderr=end,
                    pass_fds=[theirs] if walls else [], start_new_session=True,
                )  # fmt: skip
            finally:
                os.close(theirs)
            told = news.read()
        return Path(f"/proc/{json.loads(told)['child-pid']}/root" if told else "/")

    def _processes(self) -> list[str]:
        pids = [name for name in os.listdir(self._root / "proc") if name.isdecimal()]  # noqa: PTH208

        def is_inside(pid: str) -> bool:
            with contextlib.suppress(OSError):
                return not self._is_contained or os.getsid(int(pid)) == self._shell.pid
            return False

        return [f"{self._root}/proc/{pid}" for pid in pids if is_inside(pid)]

    def _tell(self, commands: str) -> None:
        # If it has ended, listening says why.
        with contextlib.suppress(BrokenPipeError, ConnectionResetError):
            self._line.sendall(commands.encode(errors="surrogateescape"))

    def _listen(self, seconds: float) -> None:
        if select.select([self._line], [], [], seconds)[0]:
            try:
                heard = self._line.recv(65536)
            except ConnectionResetError:
                heard = b""
            if not heard:
                raise DeviceLost("The sandbox has ended.")
            *lines, self._heard = (self._heard + heard).split(b"\n")
            self._said += [line.decode(errors="replace") for line in lines]

    def _await(self, word: str) -> None:
        deadline = time.monotonic() + START_SECONDS
        try:
            while word not in self._said and (left := deadline - time.monotonic()) > 0:
                self._listen(left)
        except DeviceLost:
            if (said := " ".join(self._said)).startswith("bwrap"):
                raise isolation.refusal(said) from None
        if word not in self._said:
            raise SetupError(
                f"The sandbox's desktop did not start: {' '.join(self._said)[-SHOWN_OUTPUT:] or 'it said nothing'}"
            )
