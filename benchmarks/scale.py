"""Measure a very long table, and a very long session."""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil

import deftly

TABLE = """<!doctype html><title>Invoices</title><h1>Invoices</h1><p id=out></p>
<table onclick="const {{cells}} = event.target.closest('tr'); cells[3].textContent = 'Approved';
out.textContent = cells[0].textContent"><thead><tr><th>Invoice<th>Customer<th>Total<th>Status<th></thead>{}</table>"""
ROW = "<tr><td>INV-{0:05}<td>Customer {1}<td>{1}.50<td>Open<td><button>Approve</button>"
COUNTER = """<!doctype html><title>Counter</title><label>Note <input></label> <a href="?again">Again</a>
<ul id=list></ul>
<button onclick="list.innerHTML = `<li>Entry ${Math.random()} <button>Drop</button>`.repeat(20)">Refill</button>"""
ACTIONS, SAMPLES = 2000, 5


def seconds(work, *arguments) -> float:
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def table(folder: Path) -> None:
    reads = {}
    for count in (500, 50_000):
        page = folder / f"table{count}.html"
        page.write_text(TABLE.format("".join(ROW.format(row, row % 977) for row in range(count))))
        with deftly.browser(str(page)) as app:
            if count == 50_000:
                took = seconds(app.do, "Approve invoice INV-43210")
                assert app.device.with_page(lambda page: page.evaluate("out.textContent")) == "INV-43210"
                print(f"STEP in 50,000 rows: {took:.2f} s")
            reads[count] = median(seconds(app.look) for _ in range(21)) * 1000
    print(f"READ: {reads[500]:.1f} ms at 500 rows, {reads[50_000]:.1f} ms at 50,000, {reads[50_000] / reads[500]:.1f}×")


def endurance(folder: Path) -> None:
    page, us = folder / "counter.html", psutil.Process()
    page.write_text(COUNTER)
    with deftly.browser(str(page)) as app:
        for done in range(1, ACTIONS + 1):
            app.do("Click Again" if done % 50 == 0 else "Click Refill" if done % 2 else f"Type n{done} as the note")
            if done % (ACTIONS // SAMPLES) == 0:
                own = us.memory_full_info().pss / 2**20
                rest = sum(child.memory_full_info().pss for child in us.children(recursive=True)) / 2**20
                print(f"MEMORY after {done} actions: Python {own:.0f} MB, driver and browser {rest:.0f} MB")
    print(f"LEFT after closing: {len(us.children(recursive=True))} processes")


def endings(_: Path) -> None:
    command = [sys.executable, "-m", "deftly", "run", "--demo", 'Type ada as the username\nWait until "Never" appears']
    for how in (signal.SIGTERM, signal.SIGKILL):
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
            assert any(line.startswith("done 1.") for line in run.stderr)
            family = psutil.Process(run.pid).children(recursive=True)
            run.send_signal(how)
        alive = [each for each in psutil.wait_procs(family, timeout=10)[1] if each.status() != psutil.STATUS_ZOMBIE]
        print(f"LEFT after {how.name}: {len(alive)} of {len(family)} processes")


MEASURES = {"table": table, "endurance": endurance, "endings": endings}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scale", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=MEASURES, default=list(MEASURES))
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["DEFTLY_HOME"] = scratch
        for name in parser.parse_args().only:
            MEASURES[name](Path(scratch))


if __name__ == "__main__":
    main()
