"""The command line. It imports the rest only once the arguments are known to be good."""

import argparse
import gc
import io
import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

from deftly import __version__

INTERRUPTED = 130
# The options that only some targets take.
_ONLY_FOR = {
    **dict.fromkeys(("profile", "cdp", "allow"), ("browser",)),
    **dict.fromkeys(("share", "network"), ("app",)),
    **{"show": ("browser", "app"), "monitor": ("host",), "pixels": ("browser", "app", "host")},
    "record": ("browser", "app", "host"),
}
_OTHER_TARGETS = ("image", "app", "host")


def has_target(options: argparse.Namespace) -> bool:
    return any(getattr(options, name, None) not in (None, False) for name in ("url", "demo", "cdp", *_OTHER_TARGETS))


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"deftly: {message}. See `{self.prog} --help`.\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="deftly",
        description="Carry out plain-language steps on a screen, with no LLM and no key.",
        epilog="Exit status: 0 done, 1 failed, 2 bad input or set-up, 3 unsure or needs a person.",
    )
    parser.add_argument("--version", action="version", version=f"deftly {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    target = _Parser(add_help=False)
    where = target.add_mutually_exclusive_group()
    where.add_argument("--url", help="the page to start at: an address or a file")
    where.add_argument("--demo", action="store_true", help="start at the bundled demo page")
    where.add_argument("--image", metavar="FILE", help="a screenshot, on which actions are planned and not made")
    where.add_argument("--app", metavar="COMMAND", action="append", help="a desktop program to run in the sandbox")
    where.add_argument("--host", action="store_true", help="your own desktop, unconfined; Ctrl+Alt+Q stops it")
    target.add_argument("--share", metavar="DIR", action="append", help="let the sandbox read and write this folder")
    target.add_argument("--network", action="store_true", help="let the sandbox use the network")
    target.add_argument("--monitor", metavar="N", type=int, help="with --host, which monitor (default 1)")
    target.add_argument("--pixels", action="store_true", help="go by sight alone")
    target.add_argument("--detector", metavar="FILE", help="find elements with this YOLO11 ONNX export")
    target.add_argument("--profile", metavar="NAME", help="stay signed in between runs under this name")
    target.add_argument("--cdp", metavar="URL", help="use a running browser, such as http://localhost:9222")
    target.add_argument(
        "--allow", metavar="HOST", action="append", default=[], help="reach only the start and these hosts"
    )
    target.add_argument("--var", metavar="K=V", action="append", default=[], help="the value of {K}")
    target.add_argument(
        "--secret",
        metavar="NAME[@HOST]",
        action="append",
        default=[],
        help="{NAME} is the environment variable NAME, kept hidden",
    )
    target.add_argument("--show", action="store_true", help="show the browser's or the sandbox's window")
    target.add_argument("--trace", action="store_true", help="take a screenshot at every action, for the report")
    target.add_argument("--max-steps", metavar="N", type=int, help="stop a task after this many actions (default 1000)")
    target.add_argument("--timeout", metavar="SECONDS", type=float, help="stop a task after this long (default 1800)")
    as_json = _Parser(add_help=False)
    as_json.add_argument("--json", action="store_true", help="print the result as JSON")
    named = _Parser(add_help=False)
    named.add_argument("--session", metavar="NAME", default="default", help="which named session")

    llm = _Parser(add_help=False)
    llm.add_argument("--model", metavar="M", help="a language model for goals: local, or PROVIDER:NAME")
    llm.add_argument("--base-url", metavar="URL", help="a Chat Completions server, for --model openai:NAME")
    llm.add_argument("--vision", metavar="HOW", help="the model's coordinates: pixels, pixels-28, 1000, 1000-yx or off")
    llm.add_argument("--model-timeout", metavar="SECONDS", type=float, help="how long to wait for each reply")

    run = commands.add_parser("run", parents=[target, llm, as_json], help="carry out a task")
    task = run.add_mutually_exclusive_group()
    task.add_argument("task", nargs="?", metavar="TASK", help="a sentence, or steps on separate lines")
    task.add_argument("-f", "--file", type=Path, help="read the steps from this file")
    task.add_argument("--from-screen", action="store_true", help="do the task that is written on the screen")
    run.add_argument("--schema", metavar="FILE", type=Path, help="afterwards, fill this JSON Schema from the screen")
    run.add_argument(
        "--computer-use",
        metavar="TOOL",
        nargs="?",
        const=True,
        help="let the model work by its provider's computer tool",
    )
    run.add_argument("--decider", metavar="M", help="another model, for steps that the step model is unsure of")
    run.add_argument("--knowledge", metavar="DIR", type=Path, help="a folder of Markdown notes for the planner")
    run.add_argument("--record", metavar="FILE", type=Path, help="if the task succeeds, save it for `deftly replay`")
    replay = commands.add_parser("replay", parents=[target, llm, as_json], help="carry out a recording, with no LLM")
    replay.add_argument("file", metavar="FILE", type=Path)
    replay.add_argument("--update", action="store_true", help="save any repairs in the recording")
    look = commands.add_parser("look", parents=[target, as_json, named], help="print the compact screen")
    look.add_argument("--whole", action="store_true", help="include what lies beyond the viewport")
    look.add_argument("--annotate", metavar="OUT.png", type=Path, help="also save a picture with each element marked")
    look.add_argument("--start", metavar="LINE", type=int, default=0, help="in a named session, go on from this line")
    find = commands.add_parser(
        "find", parents=[target, as_json, named], help="rank the elements that fit a description"
    )
    find.add_argument("text", metavar="TEXT", help="a description or a whole step")
    describe = commands.add_parser("describe", parents=[target], help="say what is on a screen")
    describe.add_argument("question", nargs="?", default="", metavar="QUESTION", help="for the vision model")
    describe.add_argument("--model", dest="viewer", metavar="M", help="a vision model (default: Deftly's own parser)")
    describe.add_argument("--base-url", dest="viewer_url", metavar="URL", help="its Chat Completions server")
    describe.add_argument("--watch", action="store_true", help="go on, and speak whenever the screen really changes")
    describe.add_argument(
        "--every", metavar="SECONDS", type=float, default=5, help="speak at most this often (default 5)"
    )
    report = commands.add_parser("report", help="write a run's report as one web page")
    report.add_argument("run", nargs="?", metavar="RUN", help="a run's folder or log (default: the latest)")
    report.add_argument("-o", "--out", metavar="FILE", type=Path, help="default: report.html in the run's folder")

    opening = commands.add_parser("open", parents=[target, llm, named], help="start a session for later commands")
    opening.add_argument("--guarded", action="store_true", help="count every command as chosen by a model")
    opening.add_argument("--record", metavar="FILE", type=Path, help="save the session for `deftly replay` on closing")
    commands.add_parser("do", parents=[named], help="carry out steps in the session").add_argument("task")
    commands.add_parser("act", parents=[named], help="make exact actions in it").add_argument("actions", nargs="+")
    commands.add_parser("read", parents=[named], help="ask it a question").add_argument("text", metavar="question")
    commands.add_parser("close", parents=[named], help="close it")
    mcp = commands.add_parser("mcp", parents=[target], help="serve MCP over stdio")
    mcp.add_argument(
        "--approvals",
        choices=("ask", "client", "never"),
        default="ask",
        help="for actions that are hard to undo: ask the person (default), trust the client's prompts, or refuse",
    )
    mcp.add_argument("--look-only", action="store_true", help="offer only the screenshot tool")
    mcp.add_argument("--uploads", metavar="DIR", action="append", help="the client may upload files from this folder")
    commands.add_parser("doctor", parents=[llm], help="check that the browser and the models work")
    return parser


def main(arguments: list[str] | None = None) -> int:
    parser = _parser()
    options = parser.parse_args(arguments)
    if options.command in ("run", "open", "describe") and not has_target(options):
        parser.error("say where to work, with --url, --app, --image, --host, --cdp or --demo")
    target = next((name for name in _OTHER_TARGETS if getattr(options, name, None) not in (None, False)), "browser")
    for name, targets in _ONLY_FOR.items():
        if getattr(options, name, None) not in (None, False, []) and target not in targets:
            parser.error(f"--{name} doesn't go with {'a browser' if target == 'browser' else f'--{target}'}")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Imports make many objects and little garbage, so frequent collections only slow the start.
    gc.set_threshold(100_000)
    try:
        from deftly.cli.commands import execute

        status = execute(options)
        sys.stdout.flush()
        # Spares the collections at exit.
        gc.freeze()
        return status
    except KeyboardInterrupt:
        print("deftly: interrupted.", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
