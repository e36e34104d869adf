"""The `deftly_app` fixture. Nothing else of Deftly is imported until a test asks for it."""

import contextlib
import re
import zlib
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from deftly.session.session import Session

_PASSED = pytest.StashKey[bool]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("deftly")
    group.addoption("--deftly-model", help="a language model for goals that have no recording")
    group.addoption("--deftly-base-url", help="the address of that model's server")
    group.addoption(
        "--deftly-update", action="store_true", help="save repairs, and record tests that have no recording"
    )
    group.addoption("--deftly-trace", action="store_true", help="take a screenshot at every action")
    group.addoption("--deftly-show", action="store_true", help="show the browser's window")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "deftly(url, **options): arguments of deftly.browser for this test")


@pytest.fixture
def deftly_options() -> dict[str, Any]:
    """Override this to give arguments of `deftly.browser`, such as a live server's `url`."""
    return {}


@pytest.fixture
def deftly_app(request: pytest.FixtureRequest, deftly_options: dict[str, Any]) -> Iterator["Session[Any]"]:
    """A session, which replays the test's recording if it has one."""
    from deftly.api import browser
    from deftly.session import tapes

    path, updates = _recording_of(request.node), request.config.getoption("deftly_update")
    tape = tapes.Tape.load(path) if path.exists() else None
    options = _options(request, deftly_options)
    with browser(**options) as app, contextlib.ExitStack() as stack:
        if "model" in options or updates:
            app.record()
        policy = stack.enter_context(app.following(tape)) if tape else None
        yield app
        if not request.node.stash.get(_PASSED, False):
            return
        if app.recording.entries and (app.usage.calls or (updates and not tape)):
            tapes.require_recordable(path)
            tapes.write(path, str(app.recording))
        elif tape and policy and policy.repairs:
            if updates:
                tape.update(policy.repairs)
            else:
                notice = f"The page has changed. Save this with --deftly-update:\n{tape.diff(policy.repairs)}"
                request.node.warn(pytest.PytestWarning(notice))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, Any]:
    report = yield
    app = getattr(item, "funcargs", {}).get("deftly_app")
    if app is not None and call.when == "call":
        item.stash[_PASSED] = report.passed
        if report.failed:
            report.sections.append(("Deftly", _evidence(app)))
    return report


def _options(request: pytest.FixtureRequest, options: dict[str, Any]) -> dict[str, Any]:
    names = ("model", "base_url", "trace", "show")
    flags = {name: value for name in names if (value := request.config.getoption(f"deftly_{name}"))}
    for marker in reversed(list(request.node.iter_markers("deftly"))):
        options = options | dict(zip(["url"], marker.args, strict=False)) | dict(marker.kwargs)
    # pytest-playwright's, if the test uses it too.
    if "page" in request.fixturenames and hasattr(page := request.getfixturevalue("page"), "goto"):
        options = {"page": page} | options
    return {"person": lambda _: None} | options | flags


def _recording_of(item: pytest.Item) -> Path:
    name = item.nodeid.partition("::")[2].replace("::", ".")
    safe = re.sub(r"[^\w.\[\]-]", "_", name)[:120]
    return (
        item.path.parent
        / "recordings"
        / item.path.stem
        / (f"{safe}.deftly" if safe == name else f"{safe}-{zlib.crc32(name.encode()):08x}.deftly")
    )


def _evidence(app: "Session[Any]") -> str:
    from deftly.data.errors import Error
    from deftly.report import write_report

    try:
        report = f"Report: {write_report(app.log)}"
    except Error as error:
        report = f"No report: {error}"
    with contextlib.suppress(Error):
        return f"The screen held:\n{app.look()}\n\n{report}"
    return report
