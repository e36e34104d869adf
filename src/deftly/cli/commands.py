"""The commands. Each is a call to the Python API and a way to print its result."""

import contextlib
import os
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from deftly.cli import has_target
from deftly.cli.output import annotate, progress, say, say_json, summarise, tell
from deftly.data.errors import BadInput, Error, needing
from deftly.data.results import PLANNED, Result
from deftly.session.tasks import read_text, split_task

if TYPE_CHECKING:
    from deftly.session.runlog import Listener
    from deftly.session.session import Session

DEMO = Path(__file__).parent.parent / "demo"
FOUND_SHOWN = 5
_PASSED_ON = (
    *("show", "profile", "cdp", "allow", "max_steps", "timeout", "record", "trace", "uploads"),
    *("image", "pixels", "detector", "app", "host", "share", "network", "monitor", "computer_use"),
    *("model", "decider", "base_url", "vision", "model_timeout", "knowledge"),
)


def execute(options: Namespace) -> int:
    try:
        if hasattr(options, "session") and (options.command == "open" or not has_target(options)):
            return in_session(options)
        commands = {"run": run, "replay": replay, "look": look, "find": find, "report": report, "mcp": mcp}
        commands |= {"describe": describe}
        commands.get(options.command, doctor)(options)
    except Error as error:
        if getattr(options, "json", False) or (error.result and error.result.plan):
            result = error.result or Result(error.status, None, ())
            say_json(result.to_json() | {"error": str(error), "candidates": [m.to_json() for m in error.candidates]})
        tell(f"deftly: {error}")
        return error.exit_code
    return 0


def _open(options: Namespace, progress: "Listener | None" = None) -> "Session[Any]":
    given = _given(options)
    from deftly.api import open_target

    return open_target(given | {"progress": progress})


def _given(options: Namespace) -> dict[str, Any]:
    """Only those that were given."""
    if malformed := [pair for pair in options.var if "=" not in pair]:
        raise BadInput(f"--var takes NAME=VALUE, not {malformed[0]!r}.")
    names = {key: key.partition("@")[0] for key in options.secret}
    if any("=" in name for name in names.values()):
        raise BadInput("--secret takes only the name of an environment variable, so that its value stays out of sight.")
    if unset := [name for name in names.values() if name not in os.environ]:
        raise BadInput(f"--secret {unset[0]} reads the environment variable {unset[0]}, which is not set.")
    given = {name: getattr(options, name, None) for name in _PASSED_ON} | {
        "url": (DEMO / "shop.html").as_uri() if options.demo else options.url,
        "variables": dict(pair.split("=", 1) for pair in options.var),
        "secrets": {key: os.environ[name] for key, name in names.items()},
    }
    return {name: value for name, value in given.items() if value is not False and value not in (None, [], {})}


def in_session(options: Namespace) -> int:
    from deftly.cli import named

    if options.command == "open":
        reply = named.start(options.session, _given(options), options.guarded)
    else:
        reply = named.send(options.session, vars(options))
    say(reply["text"]) if not reply["code"] else tell(f"deftly: {reply['text']}")
    return int(reply["code"])


def replay(options: Namespace) -> None:
    from deftly.session.tapes import Tape

    tape = Tape.load(options.file)
    recording, given = tape.recording, _given(options)
    if unknown := [name for name in given.get("variables", ()) if f"{{{name}}}" not in tape.text]:
        raise BadInput(f"The recording has no {{{unknown[0]}}}. Its values: {', '.join(recording.values) or 'none'}.")
    if not has_target(options):
        if not recording.start:
            raise BadInput("The recording names no start. Give one with --url.")
        options.url = recording.start
        options.var = [
            f"{name}={value}" for name, value in recording.values.items() if f"{{{name}}}" in options.url
        ] + options.var
    with _open(options, progress) as app:
        result = app.replay(tape, update=options.update)
    if result.diff:
        tell(f"{result.diff}\n{'Saved.' if options.update else 'The page has changed. Save this with --update.'}")
    summarise(result)
    _say_result(result, options)


def report(options: Namespace) -> None:
    from deftly.report import find_log, write_report

    say(str(write_report(find_log(options.run), options.out)))


def mcp(options: Namespace) -> None:
    with needing("mcp"):
        from deftly.mcp_server import serve
    serve(_given(options), options.approvals, options.look_only)


def _say_result(result: Result, options: Namespace) -> None:
    if options.json or result.status == PLANNED:
        say_json(result.to_json())
    else:
        say(result.status if result.answer is None else " ".join(result.answer.splitlines()))


def run(options: Namespace) -> None:
    is_bare_demo = options.demo and options.task is None and options.schema is None and not options.from_screen
    file = options.file or (DEMO / "steps.txt" if is_bare_demo else None)
    task, schema, data = read_text(file) if file else options.task, None, None
    if options.schema:
        from deftly.session.structure import load_schema

        schema = load_schema(options.schema)
    if task is not None or not (schema or options.from_screen):
        split_task(task or "")
    with _open(options, progress) as app:
        if options.from_screen:
            result = app.do_shown(last=options.cdp is None)
        else:
            result = app.do(task, last=options.cdp is None) if task else Result("done", None, (), app.log)
        if schema:
            data = app.read(schema)
        result = replace(result, usage=app.usage)
    summarise(result)
    if schema:
        say_json(result.to_json() | {"data": data} if options.json else data)
    else:
        _say_result(result, options)


def look(options: Namespace) -> None:
    with _open(options) as app:
        screen = app.look(whole=options.whole)
        if options.annotate:
            annotate(app, options.annotate)
    say_json(screen.to_json()) if options.json else say(str(screen))


def find(options: Namespace) -> None:
    with _open(options) as app:
        matches = app.find(options.text)[:FOUND_SHOWN]
    if options.json:
        say_json([match.to_json() for match in matches])
    else:
        say("\n".join(f"{match.element.ref} {match}" for match in matches))


def describe(options: Namespace) -> None:
    from deftly.screen_tools import screen_tool

    with contextlib.nullcontext() if options.host else _open(options) as app:
        place = {"host": True, "monitor": options.monitor or 1} if options.host else {}
        tool = screen_tool(app, **place, model=options.viewer, base_url=options.viewer_url)  # type: ignore[arg-type]
        for said in tool.watch(options.every, options.question) if options.watch else [tool.describe(options.question)]:
            say(said)
            sys.stdout.flush()


def doctor(options: Namespace) -> None:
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
    if options.model:
        from deftly.models.llm.probing import probe
        from deftly.models.llm.providers import Settings, open_chat
        from deftly.session.guards.guard import at_the_terminal

        settings = Settings(options.base_url, options.vision, options.model_timeout, at_the_terminal, progress)
        for finding in probe(open_chat(options.model, settings)):
            say(finding)
