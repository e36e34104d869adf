"""Take labelled screenshots of the apps that training/apps/serve.py lists. A second run takes only those missing."""

import base64
import contextlib
import json
import random
import sys
from pathlib import Path
from typing import Any

from playwright.async_api import CDPSession, Page
from playwright.async_api import Error as PlaywrightError

from deftly.devices.browser.device import BrowserDevice
from deftly.training.capture import stay_on_loopback
from deftly.training.vision.shots import HELD_OUT, Label, Shot, fitted

FONTS = ("Roboto", "Open Sans", "Lato", "Inter", "Carlito", "DejaVu Sans", "Noto Sans", "Liberation Serif")
VIEWS_OF_AN_APP = 45
SCRIPTS = {name: Path(__file__).with_name(f"{name}.js").read_text("utf-8") for name in ("labels", "vary")}


def shoot(apps_file: Path, out: Path) -> None:
    words = json.loads(apps_file.with_name("words.json").read_text("utf-8"))
    for app in json.loads(apps_file.read_text("utf-8")):
        (out / app["name"]).mkdir(parents=True, exist_ok=True)
        with contextlib.closing(BrowserDevice()) as device:
            stay_on_loopback(device)
            device.with_page(lambda page: _tour(page, app, words, out / app["name"]))  # noqa: B023
        print(app["name"], file=sys.stderr, flush=True)


async def _tour(page: Page, app: dict[str, Any], words: dict[str, list[str]], folder: Path) -> None:
    cdp, pages = await page.context.new_cdp_session(page), app["pages"]
    if login := app["login"]:
        await page.goto(login["url"])
        for selector, value in login["fields"].items():
            await page.fill(selector, value)
        async with page.expect_navigation():
            await page.keyboard.press("Enter")
    views = len(pages) if app["source"] == "generated" else max(len(pages), min(VIEWS_OF_AN_APP, 5 * len(pages)))
    for number in range(views):
        if not (folder / f"{number}.json").exists():
            rng = random.Random(f"{app['name']}{number}")
            # Held-out apps and sketches keep their own fonts and words.
            is_restyled = app["source"] != "generated" and app["name"] not in HELD_OUT
            font = rng.choice(FONTS) if is_restyled and rng.random() < 0.6 else ""
            language = rng.choice(sorted(words)) if is_restyled and rng.random() < 0.25 else ""
            changes = {"font": font, "words": rng.choices(words[language], k=200) if language else []}
            with contextlib.suppress(PlaywrightError):
                scale = await _resize(cdp, rng, app["form"])
                await page.goto(pages[number % len(pages)])
                await page.evaluate(SCRIPTS["vary"], changes | {"chances": [rng.random() for _ in range(97)]})
                await _take(page, cdp, folder / f"{number}.png", scale)


async def _resize(cdp: CDPSession, rng: random.Random, form: str) -> float:
    if form == "phone" or (form == "web" and rng.random() < 0.06):
        width, height, scale = rng.choice([360, 393, 412]), rng.randint(640, 880), rng.choice([1, 1.5, 2])
    else:
        width = rng.randint(800, 1200) if form == "desktop" else rng.choice([1024, 1280, 1280, 1366])
        height, scale = rng.choice([720, 768, 800]), rng.choice([1, 1, 1, 1, 1, 1.25, 1.5])
    metrics = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": False}
    await cdp.send("Emulation.setDeviceMetricsOverride", metrics)
    return scale


async def _take(page: Page, cdp: CDPSession, file: Path, scale: float) -> None:
    picture = await cdp.send("Page.captureScreenshot", {"optimizeForSpeed": True})
    labels = [Label(**label) for label in await page.evaluate(SCRIPTS["labels"])]
    file.write_bytes(base64.b64decode(picture["data"]))
    Shot(file, scale, fitted(labels, Shot(file, scale, ()).pixels(), scale)).save()
