"""Profiles, running browsers and borrowed pages."""

import asyncio
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.async_api import async_playwright
from playwright.sync_api import sync_playwright

import deftly
from deftly.devices.browser.launch import find_program, uses_sandbox

ACCOUNT = """<button onclick="document.cookie = 'user=ada'; localStorage.theme = 'dark'; fetch('/x?delay=0.2').then(show)">Enter</button>
<button onclick="confirm('Sure?')">Leave</button><p id=out></p>
<script>show = () => out.textContent = `Known: ${document.cookie} ${localStorage.theme}`; show()</script>"""
KNOWN = "Known: user=ada dark"


def test_a_profile_keeps_the_sign_in_privately(site, home):
    url = site.add(ACCOUNT)
    with deftly.browser(url, profile="work") as app:
        app.do("Click Enter")
    for profile, known in (("work", True), ("other", False), (None, False)):
        with deftly.browser(url, profile=profile) as app:
            assert (KNOWN in str(app.look())) == known
    assert [stat.S_IMODE(path.stat().st_mode) for path in (home / "profiles", home / "profiles/work.json")] == [
        0o700,
        0o600,
    ]


def test_chromes_own_profile_is_explained():
    with pytest.raises(deftly.BadInput, match="default profile"):
        deftly.browser(profile="~/.config/google-chrome")


def test_attaching_leaves_the_browser_running(site, tmp_path):
    with sync_playwright() as playwright:
        program = find_program(playwright)
    flags = [
        "--headless",
        "--remote-debugging-port=0",
        f"--user-data-dir={tmp_path}",
        "--disable-background-networking",
        "--disable-component-update",
    ]
    with subprocess.Popen(
        [program, *flags, *["--no-sandbox"] * (not uses_sandbox()), site.add(ACCOUNT)],
        stderr=subprocess.PIPE,
        text=True,
    ) as chrome:
        try:
            address = next(line.split()[-1] for line in chrome.stderr if line.startswith("DevTools listening"))
            with deftly.browser(cdp=address) as app:
                app.do('Wait until "Known" appears')
                assert KNOWN in str(app.do("Click Enter").steps[0])
            looked = subprocess.run(
                [sys.executable, "-m", "deftly", "look", "--cdp", address], capture_output=True, text=True
            )
            assert KNOWN in looked.stdout
        finally:
            chrome.terminate()
    with pytest.raises(deftly.BadInput, match="--user-data-dir"):
        deftly.browser(cdp=address)


def test_a_sync_page_is_borrowed_and_given_back(site):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_program(playwright)).new_page()
        page.goto(site.add(ACCOUNT))
        with deftly.browser(page=page) as app:
            app.do("Click Enter\nClick Leave\nConfirm")
            assert page.inner_text("#out") == KNOWN
            app.do(f"Go to {site.add('<title>Next</title>Next')}\nGo back")
            with ThreadPoolExecutor(1) as pool, pytest.raises(deftly.BadInput, match="thread"):
                pool.submit(app.look).result()
        # Playwright dismisses dialogs again, as it does when nobody listens.
        page.click("text=Leave")
        assert page.inner_text("#out") == KNOWN


def test_an_async_page_is_borrowed(site):
    def work(page):
        with deftly.browser(page=page) as app:
            app.do("Click Enter")

    async def main():
        async with async_playwright() as playwright:
            page = await (await playwright.chromium.launch(executable_path=find_program(playwright))).new_page()
            await page.goto(site.add(ACCOUNT))
            await asyncio.to_thread(work, page)
            return await page.inner_text("#out")

    assert asyncio.run(main()) == KNOWN
