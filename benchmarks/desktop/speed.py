"""The sandbox's start, a tree's reading beside a naive walk, and a click beside the usual loop."""

import asyncio
import contextlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import deftly
from deftly.contracts.device import Scope
from deftly.devices.desktop.atspi import Gone
from deftly.devices.desktop.device import DesktopDevice
from deftly.devices.desktop.isolation import Access

SEEDS = Path(__file__).with_name("seeds")
PROGRAMS = {"Mousepad": "mousepad", "HomeBank": f"homebank {SEEDS}/accounts.xhb", "Calc": f"localc {SEEDS}/stock.fods"}
RUNS = 7
USUAL_LOOP = """import time, mss, pyautogui
with mss.MSS() as screens:
    for _ in range(3):
        began = time.perf_counter()
        pyautogui.click(300, 300); time.sleep(1.5); screens.grab(screens.monitors[1])
        print(time.perf_counter() - began)"""


def milliseconds(work, runs: int = RUNS) -> float:
    def once() -> float:
        began = time.perf_counter()
        work()
        return 1000 * (time.perf_counter() - began)

    return median(once() for _ in range(runs))


async def naive_walk(trees, address) -> int:
    """Every node, one call at a time. It is spared the children of a sheet, which would hang it."""
    with contextlib.suppress(Gone):
        for method in ("Accessible.GetRole", "Accessible.GetState"):
            await trees.call(address, method)
        await trees._property(address, "Accessible.Name")
        with contextlib.suppress(Gone):
            await trees._box(address)
        count = await trees._property(address, "Accessible.ChildCount")
        for index in range(count if count < 10_000 else 0):
            await naive_walk(trees, tuple((await trees.call(address, "Accessible.GetChildAtIndex", "i", index))[0]))


def trees(scratch: Path) -> None:
    for name, command in PROGRAMS.items():
        copy = Path(tempfile.mkdtemp(dir=scratch))
        subprocess.run(["cp", *SEEDS.iterdir(), copy], check=True)
        with deftly.desktop(command.replace(str(SEEDS), str(copy)), share=copy) as app:
            if app.look().covered or app.look().title.startswith("Tip"):
                app.act("press Escape")
            device = app.device

            def ours(device=device) -> None:
                device._read_at = 0
                device.observe(Scope())

            root = ("org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root")
            walk = milliseconds(
                lambda device=device, root=root: device._owner.start(
                    asyncio.wait_for(naive_walk(device._trees, root), 120)
                ).result(),
                3,
            )
            read = milliseconds(ours)
            print(f"Reading {name}: {read:.0f} ms against {walk:.0f} ms, {walk / read:.1f}×")


def usual_loop() -> float:
    """On a bare Xvfb of its own, since PyAutoGUI needs a display by name."""
    ours, theirs = os.pipe()
    with subprocess.Popen(
        ["Xvfb", "-displayfd", str(theirs), "-screen", "0", "1280x800x24", "-nolisten", "tcp"],
        pass_fds=[theirs],
        stderr=subprocess.DEVNULL,
    ) as server:
        environment = os.environ | {"DISPLAY": f":{os.read(ours, 16).decode().strip()}", "XAUTHORITY": os.devnull}
        told = subprocess.run([sys.executable, "-c", USUAL_LOOP], env=environment, capture_output=True, text=True)
        server.terminate()
    return 1000 * median(float(line) for line in told.stdout.splitlines()[-3:])


def clicks(usual: float) -> None:
    with deftly.desktop("mousepad") as app:
        menus = []
        for name in ("File", "Edit", "Search", "View", "Document", "Help"):
            menus.append(app.act(f"click {app.find(f'the {name} menu')[0].element.ref}").seconds)
            app.act("press Escape")
        app.do("Choose Find and Replace from the Search menu")
        refs = [each.ref for each in app.look().elements if each.role == "textbox"]
        fields = [app.act(f"click {ref}").seconds for ref in refs * 3]
    for what, seconds in (("a menu", menus), ("a field", fields)):
        print(
            f"A click on {what}: {1000 * median(seconds):.0f} ms against {usual:.0f} ms,"
            f" {usual / 1000 / median(seconds):.1f}×"
        )


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        devices = []
        ready = milliseconds(lambda: devices.append(DesktopDevice(["true"], Access(Path(scratch, "home")))))
        for device in devices:
            device.close()
        print(f"Sandbox ready: {ready:.0f} ms")
        trees(Path(scratch))
    clicks(usual_loop())
