"""Find Chromium and start it."""

import os
import shutil
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import getproxies

from playwright.async_api import Browser, Playwright
from playwright.async_api import Error as PlaywrightError

from deftly.data.errors import SetupError

INSTALLED = (
    *("google-chrome", "google-chrome-stable", "chromium", "chromium-browser"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)
FLAGS = ("--disable-quic", "--disable-domain-reliability", "--no-pings", "--disable-smooth-scrolling")
INSTALL_ADVICE = "Install Chrome or Chromium, run `playwright install chromium`, or set DEFTLY_BROWSER."


def find_program(playwright: Playwright) -> str:
    if named := os.environ.get("DEFTLY_BROWSER"):
        if program := shutil.which(Path(named).expanduser()):
            return str(program)
        raise SetupError(f"DEFTLY_BROWSER names {named}, which is not a program. Correct it or unset it.")
    for name in (*INSTALLED, playwright.chromium.executable_path):
        if installed := shutil.which(name):
            return installed
    raise SetupError(f"No browser was found. {INSTALL_ADVICE}")


def uses_sandbox() -> bool:
    """Chromium refuses to start its sandbox as root."""
    return not hasattr(os, "geteuid") or os.geteuid() != 0


async def launch(playwright: Playwright, show: bool, hosts: tuple[str, ...]) -> Browser:
    program = find_program(playwright)
    try:
        return await playwright.chromium.launch(
            executable_path=program,
            headless=not show,
            chromium_sandbox=uses_sandbox(),
            args=[*FLAGS, *_resolving_only(hosts)],
            handle_sigint=False,
            timeout=60_000,
        )
    except PlaywrightError as error:
        raise SetupError(f"{program} did not start. {_advice(error.message)}") from None


def _resolving_only(hosts: tuple[str, ...]) -> list[str]:
    """Closes the ways out that can't be held for judging, such as a worker's socket or a DNS prefetch."""
    proxies = filter(None, (urlsplit(proxy).hostname for proxy in getproxies().values()))
    rules = ", ".join(["MAP * ~NOTFOUND", *(f"EXCLUDE {host}" for host in (*hosts, *proxies))])
    return [f"--host-resolver-rules={rules}", "--webrtc-ip-handling-policy=disable_non_proxied_udp"] if hosts else []


def _advice(log: str) -> str:
    if "XServer" in log or "Missing X server" in log:
        return "There is no display to show it on: set DISPLAY, or leave out --show."
    if "sandboxing failed" in log or "No usable sandbox" in log or "namespace" in log:
        return "Its sandbox is unavailable: install Google Chrome or chromium-sandbox, or allow user namespaces."
    return f"Check that it is a working Chrome or Chromium. {INSTALL_ADVICE}"
