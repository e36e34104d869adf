"""Capture screens through our own browser device from the apps that training/apps/serve.py lists.

It submits forms, so point it only at throwaway apps.
"""

import contextlib
import json
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from playwright.async_api import Page

from deftly.contracts.device import Scope
from deftly.data.actions import Click, Navigate, Press, Type
from deftly.data.errors import ActionFailed
from deftly.data.screen import Screen
from deftly.devices.browser.device import BrowserDevice
from deftly.training import captures

WHOLE = Scope(whole=True)
LARGEST_SCREEN = 900
_HARMFUL = re.compile(r"delete|remove|drop|truncate|log ?out|sign ?out|retire|password|execute", re.I)


def capture(apps_file: Path, out: Path) -> None:
    out.mkdir(exist_ok=True)
    for app in json.loads(apps_file.read_text("utf-8")):
        if not app["steps"]:
            continue
        with contextlib.closing(BrowserDevice()) as device:
            screens = {_content(screen): screen for screen in _visit(device, app, random.Random(app["name"]))}
        kept = [screen for screen in screens.values() if 3 <= len(screen.elements) <= LARGEST_SCREEN]
        captures.save(kept, out / f"{app['name']}.jsonl.gz")
        print(f"{app['name']}: {len(kept)} screens", file=sys.stderr)


def _content(screen: Screen) -> frozenset[str]:
    return frozenset(element.name for element in screen.elements)


def stay_on_loopback(device: BrowserDevice) -> None:
    outside = re.compile(r"^https?://(?!127\.0\.0\.1[:/])")
    device.with_page(lambda page: page.route(outside, lambda route: route.abort()))


def _visit(device: BrowserDevice, app: dict[str, Any], rng: random.Random) -> Iterator[Screen]:
    stay_on_loopback(device)
    if login := app["login"]:
        yield device.perform(Navigate(login["url"]), WHOLE).after

        async def fill(page: Page) -> None:
            for selector, value in login["fields"].items():
                await page.fill(selector, value)

        device.with_page(fill)
        device.perform(Press("Enter"), WHOLE)
    for url in app["pages"]:
        screen = device.perform(Navigate(url), WHOLE).after
        yield screen
        with contextlib.suppress(ActionFailed):
            yield from _stir(device, screen, rng)


def _stir(device: BrowserDevice, screen: Screen, rng: random.Random) -> Iterator[Screen]:
    """One thing that a user might do next, to reach results, messages, menus and dialogs."""
    harmless = [element for element in screen.elements if not _HARMFUL.search(element.name)]
    searches = [
        element for element in harmless if element.role == "textbox" and "search" in f"{element}{element.hint}".lower()
    ]
    cells = [element.name for element in harmless if element.name.istitle() and screen.group_of(element, "cell")]
    submits = [element for element in harmless if "submit" in element.states]
    openers = [element for element in harmless if "collapsed" in element.states]
    if searches and cells and rng.random() < 0.6:
        device.perform(Type(searches[-1].ref, rng.choice(cells).split()[0]), WHOLE)
        yield device.perform(Press("Enter"), WHOLE).after
    elif submits and rng.random() < 0.6:
        yield device.perform(Click(rng.choice(submits[-3:]).ref), WHOLE).after
    elif openers and rng.random() < 0.4:
        yield device.perform(Click(rng.choice(openers).ref), WHOLE).after
