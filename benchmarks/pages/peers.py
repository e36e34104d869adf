"""The peers, each with its telemetry off and a Chromium that can reach only loopback."""

import os
import platform
import re
import shlex
import shutil
import subprocess
import time
from pathlib import Path

QUIET = {
    "AGENT_BROWSER_NO_VERSION_CHECK": "1",
    "ANONYMIZED_TELEMETRY": "false",
    "BROWSER_USE_CLOUD_SYNC": "false",
    "BROWSER_USE_CLOUD_HINTS": "false",
    "BROWSER_USE_VERSION_CHECK": "false",
    "BROWSER_USE_DISABLE_EXTENSIONS": "1",
}
BROWSER_USE_START = """
import asyncio, sys
from browser_use import BrowserSession
async def start():
    session = BrowserSession(executable_path=sys.argv[1], headless=True, chromium_sandbox=False)
    await session.start()
    await session.navigate_to(sys.argv[2])
    (await session.get_browser_state_summary(include_screenshot=False)).dom_state.llm_representation()
    print("seen", flush=True)
    await session.kill()
asyncio.run(start())
"""


def loopback_chromium(folder: Path) -> Path:
    flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-background-networking"]
    flags += ["--disable-component-update", "--disable-quic", *["--no-sandbox"] * (os.geteuid() == 0)]
    launcher = folder / "chromium"
    launcher.write_text(f'#!/bin/sh\nexec {shlex.join([shutil.which("chromium"), *flags])} "$@"\n')
    launcher.chmod(0o755)
    return launcher


class AgentBrowser:
    """Called as its native program, as a global install is."""

    def __init__(self, tools: Path, chromium: Path, home: Path) -> None:
        machine = "arm64" if platform.machine() == "aarch64" else "x64"
        self._program = tools / f"agent-browser/node_modules/agent-browser/bin/agent-browser-linux-{machine}"
        self._env = {"PATH": os.environ["PATH"], "HOME": str(home), **QUIET}
        self._env |= {"AGENT_BROWSER_EXECUTABLE_PATH": str(chromium), "AGENT_BROWSER_SOCKET_DIR": str(home)}
        self.call("set", "viewport", "1280", "720")

    def call(self, *arguments: str) -> str:
        done = subprocess.run([self._program, *arguments], env=self._env, capture_output=True, text=True, check=True)
        return done.stdout

    def ref(self, label: str) -> str:
        return re.search(rf'"{label}".*ref=(e\d+)', self.call("snapshot"))[1]

    def click(self, ref: str) -> str:
        return self.call("batch", "--bail", f"click @{ref}", "snapshot")

    def close(self) -> None:
        self.call("close")


def browser_use_start(tools: Path, chromium: Path, home: Path, url: str) -> float:
    """Seconds from launch to its first observation. Its shutdown isn't counted."""
    command = [tools / "bu/bin/python", "-c", BROWSER_USE_START, chromium, url]
    env = {"PATH": os.environ["PATH"], "HOME": str(home), **QUIET}
    began = time.perf_counter()
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        if "seen\n" not in process.stdout:
            raise RuntimeError("browser-use did not start")
        return time.perf_counter() - began
