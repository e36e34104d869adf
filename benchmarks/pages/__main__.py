"""Measure tokens, clicks, decisions and start-up. Peers take turns with Deftly, so compare ratios within a run."""

import argparse
import contextlib
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median
from types import SimpleNamespace

import deftly

from . import peers, site

ROUNDS = 7
VISIBLE = Path(__file__).with_name("visible.js").read_text()
STEPS = ["Click the bin icon in the second row", "Her telephone is 0161 496 0000", "Open the list of invoices"]
STEPS += ["What is the total of order 1042?", "Tick the newsletter box", "Go to the help pages"]


def timed(work, *arguments):
    began = time.perf_counter()
    result = work(*arguments)
    return (time.perf_counter() - began) * 1000, result


def kept(app, screen) -> tuple[int, int, int, int]:
    """Visible words that the text has, visible words, visible controls that have a ref, and visible controls."""
    visible = app.device.with_page(lambda page: page.evaluate(VISIBLE))
    wanted = Counter(word.casefold() for word in visible["words"])
    have = Counter(re.findall(r"[^\W_]+", str(screen).casefold()))
    boxes = [element.box for element in screen.elements if element.is_control]
    found = sum(
        any(b.x0 - 1 <= x <= b.x1 + 1 and b.y0 - 1 <= y <= b.y1 + 1 for b in boxes) for x, y in visible["controls"]
    )
    return (wanted & have).total(), wanted.total(), found, len(visible["controls"])


def tokens(urls, app, peer, _) -> None:
    from ..tokens import count

    rows = []
    for name, url in urls.items():
        app.act(f"navigate {url}")
        peer.call("open", url)
        screen = app.look()
        texts = (str(screen), str(app.look(whole=True)), peer.call("snapshot"))
        rows.append([*map(count, texts), *kept(app, screen)])
        print("{:22} viewport {:5} whole {:6} agent-browser {:6} words {}/{} controls {}/{}".format(name, *rows[-1]))
    view, whole, theirs, words, all_words, controls, all_controls = zip(*rows, strict=True)
    print(f"TOKENS median: viewport {median(view)}, whole page {median(whole)}, agent-browser {median(theirs)}")
    print(f"KEPT words {sum(words) / sum(all_words):.1%}, controls {sum(controls) / sum(all_controls):.1%}")


def clicks(urls, app, peer, _) -> None:
    def ours(ref):
        return str(app.act(f"click {ref}").screen)

    medians, delayed = [], []
    for name, url in urls.items():
        screen = app.act(f"navigate {url}?probe").screen
        peer.call("open", f"{url}?probe")
        refs = {element.name: element.ref for element in screen.elements}
        their_ref, times = peer.ref("Nudge"), []
        for count in range(1, ROUNDS + 1):
            turns = [timed(ours, refs["Nudge"]), timed(peer.click, their_ref)]
            assert all(f"Nudged {count} times" in text for _, text in turns), f"{name}: a click was not seen"
            times.append([milliseconds for milliseconds, _ in turns])
        medians.append([median(column) for column in zip(*times, strict=True)])
        milliseconds, text = timed(ours, refs["Fetch later"])
        assert f"Nudged {ROUNDS + 1} times" in text, f"{name}: the request's result was not seen"
        delayed.append(milliseconds)
        print(
            "{:22} deftly {:5.1f} ms, agent-browser {:6.1f} ms, after a request {:.0f} ms".format(
                name, *medians[-1], milliseconds
            )
        )
    we, they = (median(column) for column in zip(*medians, strict=True))
    print(f"CLICK median: deftly {we:.1f} ms, agent-browser {they:.1f} ms, {they / we:.1f}×")
    print(f"REQUEST of 300 ms: seen on every page, median {median(delayed):.0f} ms, slowest {max(delayed):.0f} ms")


def decisions(urls, app, *_) -> None:
    """Each screen is cut to 100 elements, and is new to the model each time."""
    import resource

    from deftly.models.step_model import StepModel
    from deftly.policies.steps.policy import StepPolicy

    screens = []
    for url in urls.values():
        app.act(f"navigate {url}")
        screen = app.look(whole=True)
        if len(screen.elements) >= 100:
            screens.append(screen.without({element.ref for element in screen.elements[100:]}))
    app.find("the first link")
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    times = []
    for step in STEPS:
        for screen in screens:
            policy = StepPolicy(StepModel())
            policy.rank("Press the button", screen.without({element.ref for element in screen.elements[2:]}))
            times.append(timed(policy.rank, step, screen)[0])
    print(f"DECISION on {len(screens)} screens: median {median(times):.0f} ms, slowest {max(times):.0f} ms")
    print(f"MEMORY of the process: {megabytes:.0f} MB")


def requests(urls, app, *_) -> None:
    """What a planner is sent on each page: at first, and once it asks for more."""
    from deftly.models.llm.chat import Chat, Reply
    from deftly.policies.goals import replies
    from deftly.policies.goals.consulting import Adviser, Question

    from ..tokens import count

    def size(request) -> int:
        return count(f"{request.system}\n{request.text}\n{json.dumps(request.schema, separators=(',', ':'))}")

    sizes, choices = [], ("done", "fail", "none", *replies.VERBS)
    wire = SimpleNamespace(
        send=lambda request, _: sizes.append(size(request)) or Reply('{"action":"fail"}', "whole", 0, 0)
    )
    hands = SimpleNamespace(seconds_left=lambda: 1, count_call=lambda *_: None)
    adviser, goal = Adviser(Chat("counter", wire, 1)), "Find the newest entry about delivery prices and open it"
    adviser.advise(Question("planner", "", "", choices, ""), deftly.Screen(()), hands)
    for url in urls.values():
        app.act(f"navigate {url}")
        screen = app.look(whole=True)
        for first in (None, 0):
            adviser.advise(
                Question("planner", f"Goal: {goal}", "Plan what comes next.", choices, goal, first), screen, hands
            )
    print(f"PROMPT fixed, with the schema: {sizes[0]} tokens")
    print(f"REQUEST: median {median(sizes[1::2])}, largest {max(sizes[1::2])}; for more, largest {max(sizes[2::2])}")


def start(urls, _, __, browser_use) -> None:
    def cli(*arguments):
        subprocess.run([Path(sys.executable).with_name("deftly"), *arguments], check=True, capture_output=True)

    url = f"{next(iter(urls.values()))}?probe"
    rounds = [
        (timed(cli, "run", "--url", url, "Click Nudge")[0], browser_use(url) * 1000, timed(cli, "--help")[0])
        for _ in range(ROUNDS)
    ]
    columns = (median(column) for column in zip(*rounds, strict=True))
    print("START median: deftly run {:.0f} ms, browser-use {:.0f} ms; deftly --help {:.0f} ms".format(*columns))


MEASURES = {"decisions": decisions, "tokens": tokens, "requests": requests, "clicks": clicks, "start": start}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.pages", description=__doc__)
    parser.add_argument("pages", type=Path, help="folder whose index.json lists each page's name and path")
    parser.add_argument("tools", type=Path, help="folder with the peers installed")
    parser.add_argument("--only", nargs="+", choices=MEASURES, default=list(MEASURES))
    options = parser.parse_args()
    index = json.loads((options.pages / "index.json").read_text("utf-8"))
    with tempfile.TemporaryDirectory() as scratch, site.serve(options.pages) as origin:
        home, tools = Path(scratch), options.tools.resolve()
        chromium = peers.loopback_chromium(home)
        os.environ |= {"DEFTLY_BROWSER": str(chromium), "DEFTLY_HOME": scratch}
        urls = {page["name"]: f"{origin}/{page['path']}" for page in index}
        with deftly.browser() as app, contextlib.closing(peers.AgentBrowser(tools, chromium, home)) as peer:
            for name in options.only:
                MEASURES[name](urls, app, peer, lambda url: peers.browser_use_start(tools, chromium, home, url))


if __name__ == "__main__":
    main()
