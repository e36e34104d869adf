"""The commands. Each is a call to the Python API and a way to print its result."""

from argparse import Namespace
from pathlib import Path

from deftly.cli.output import progress, say, say_json, tell
from deftly.data.errors import Error
from deftly.data.results import Result
from deftly.session.tasks import read_task, split_task

DEMO = Path(__file__).parent.parent / "demo"
FOUND_SHOWN = 5


def execute(options: Namespace) -> int:
    try:
        {"run": run, "look": look, "find": find, "doctor": doctor}[options.command](options)
    except Error as error:
        if getattr(options, "json", False):
            result = error.result or Result(error.status, None, ())
            say_json(result.to_json() | {"error": str(error), "candidates": [m.to_json() for m in error.candidates]})
        tell(f"deftly: {error}")
        return error.exit_code
    return 0


def _url(options: Namespace) -> str:
    return (DEMO / "shop.html").as_uri() if options.demo else options.url


def run(options: Namespace) -> None:
    file = options.file or (DEMO / "steps.txt" if options.demo and options.task is None else None)
    task = read_task(file) if file else options.task or ""
    split_task(task)
    from deftly.api import browser

    with browser(_url(options), show=options.show, progress=progress) as app:
        result = app.do(task)
    tell(f"Log: {result.log}")
    if options.json:
        say_json(result.to_json())
    else:
        say(result.status if result.answer is None else " ".join(result.answer.splitlines()))


def look(options: Namespace) -> None:
    from deftly.api import browser

    with browser(_url(options), show=options.show) as app:
        screen = app.look(whole=options.whole)
    say_json(screen.to_json()) if options.json else say(str(screen))


def find(options: Namespace) -> None:
    from deftly.api import browser

    with browser(_url(options), show=options.show) as app:
        matches = app.find(options.text)[:FOUND_SHOWN]
    if options.json:
        say_json([match.to_json() for match in matches])
    else:
        say("\n".join(f"{match.element.ref} {match}" for match in matches))


def doctor(_: Namespace) -> None:
    import platform

    from deftly import __version__
    from deftly.api import browser
    from deftly.devices.browser.launch import uses_sandbox

    say(f"deftly {__version__} on Python {platform.python_version()}")
    with browser((DEMO / "shop.html").as_uri()) as app:
        say(f"browser: Chromium {app.device.version}, sandbox {'on' if uses_sandbox() else 'off (running as root)'}")
        say(f"runs: {app.log.parent.parent}")
        app.do("Type ada as the user name")
        say("step model: works")
