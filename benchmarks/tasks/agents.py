"""The agents that can be put through the tasks."""

import shutil
from collections.abc import Callable
from typing import Any, Protocol

from .reference import perform
from .taskset import Step

VIEWPORT = {"width": 1280, "height": 720}


class Agent(Protocol):
    """One fresh browser, used for one task."""

    def open(self, url: str, init_script: str) -> None: ...

    def evaluate(self, js: str) -> Any: ...

    def do(self, step: Step) -> str | None:
        """Carry out the step and return its answer, if it has one. Raise on failure."""

    @property
    def url(self) -> str: ...

    def close(self) -> None: ...


class ReferenceAgent:
    """Plays each step's recorded solution with plain Playwright."""

    def __init__(self) -> None:
        from playwright.sync_api import sync_playwright

        self._playwright = sync_playwright().start()
        self._browser = self._playwright.chromium.launch(executable_path=shutil.which("chromium"))
        self._page = self._browser.new_page(viewport=VIEWPORT)

    def open(self, url: str, init_script: str) -> None:
        self._page.add_init_script(init_script)
        self._page.goto(url)

    def evaluate(self, js: str) -> Any:
        return self._page.evaluate(js)

    def do(self, step: Step) -> str | None:
        answers = [perform(self._page, action) for action in step.solution]
        return answers[-1]

    @property
    def url(self) -> str:
        return self._page.url

    def close(self) -> None:
        self._browser.close()
        self._playwright.stop()


class DeftlyAgent:
    """Gives Deftly each step's text and nothing else."""

    def __init__(self, pixels: bool = False) -> None:
        import deftly

        self._app = deftly.browser(pixels=pixels)

    def open(self, url: str, init_script: str) -> None:
        self._app.device.with_page(lambda page: page.set_viewport_size(VIEWPORT))
        self._app.device.with_page(lambda page: page.add_init_script(init_script))
        self._app.act(f"navigate {url}")

    def evaluate(self, js: str) -> Any:
        return self._app.device.with_page(lambda page: page.evaluate(js))

    def do(self, step: Step) -> str | None:
        return self._app.do(step.text).answer

    @property
    def url(self) -> str:
        return self.evaluate("location.href")

    def close(self) -> None:
        self._app.close()


AGENTS: dict[str, Callable[[], Agent]] = {
    "reference": ReferenceAgent,
    "deftly": DeftlyAgent,
    "pixels": lambda: DeftlyAgent(pixels=True),
}
