"""Record each benchmark task, then replay it: as it was, beside a plain Playwright script, and on a changed app."""

import argparse
import json
import os
import re
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import median

import deftly
from deftly.data.recordings import Move
from deftly.session.tapes import Tape

from .tasks import judge
from .tasks.agents import ReferenceAgent
from .tasks.servers import Server, serve
from .tasks.taskset import SETS, Task, load

CHANGE = Path(__file__).with_name("change.js").read_text()
# Model-written, as a product's next version might word things.
RENAMED = {
    "Save": "Save changes", "Log in": "Sign in", "Log out": "Sign out", "Username": "Login name", "Search": "Find",
    "Email address": "E-mail", "Email": "E-mail address", "Phone": "Telephone", "Create": "New", "Edit": "Modify",
    "Delete": "Remove", "Show": "View", "Confirm": "OK", "Go": "Run", "Apply": "Apply filter", "Price": "Unit price",
    "Quantity": "Qty", "Last name": "Surname", "First name": "Given name", "City": "Town", "Company": "Organisation",
    "Note": "Comment", "Description": "Details", "Status": "State", "Assignee": "Assigned to", "Orders": "Purchases",
    "Users": "Accounts", "Products": "Items", "Tags": "Labels", "Location": "Place", "Subject": "Title",
    "Newsletter": "Mailing list", "Active": "Enabled", "Next page": "Next", "Add filter": "More filters",
}  # fmt: skip
PASSWORDS = re.compile(r"tulip-7|maple-42")


def objections(task: Task, server: Server, url: str, answer: str | None) -> list[str]:
    deadline = time.monotonic() + 2
    while (found := judge.objections(task, server.seed, server.live, url, answer)) and time.monotonic() < deadline:
        time.sleep(0.1)
    return found


def record(task: Task, server: Server, file: Path) -> bool:
    server.reset()
    with deftly.browser(server.origin + task.start, record=file) as app:
        try:
            answer = app.do("\n".join(step.text for step in task.steps)).answer
        except deftly.Error:
            return False
        return not objections(task, server, app.look().url, answer)


def session_for(task: Task, tape: Tape) -> deftly.Session:
    passwords = dict.fromkeys(PASSWORDS.findall(" ".join(step.text for step in task.steps)))
    return deftly.browser(secrets=dict(zip(tape.recording.secrets, passwords, strict=True)))


def replay_in(app: deftly.Session, task: Task, server: Server, tape: Tape) -> tuple[str, list[str]]:
    """How it ended, and the names of what it acted on."""
    app.act(f"navigate {server.origin}{task.start}")
    try:
        result, url = app.replay(tape), app.look().url
    except deftly.Error as error:
        result, url = error.result, f"stopped: {error}"
    names = [step.element.name for step in result.steps if step.element and not step.reason]
    if result.status != "done":
        return url, names
    return "FALSE DONE" if objections(task, server, url, result.answer) else "pass", names


def replay(task: Task, server: Server, tape: Tape, change: dict | None = None) -> tuple[str, list[str], float]:
    """In a new browser, with the seconds from launch to close."""
    server.reset()
    began = time.perf_counter()
    with session_for(task, tape) as app:
        if change:
            app.device.with_page(lambda page: page.add_init_script(f"({CHANGE})({json.dumps(change)})"))
        ending, names = replay_in(app, task, server, tape)
    return ending, names, time.perf_counter() - began


def repeats(task: Task, server: Server, tape: Tape, times: int) -> Iterator[str]:
    """In one browser, with its cookies and storage cleared between runs."""
    with session_for(task, tape) as app:
        for _ in range(times):
            server.reset()
            yield replay_in(app, task, server, tape)[0]
            app.device.with_page(lambda page: page.evaluate("localStorage.clear(), sessionStorage.clear()"))
            app.device.with_page(lambda page: page.context.clear_cookies())
            app.act("navigate about:blank")


def scripted(task: Task, server: Server) -> float:
    server.reset()
    began = time.perf_counter()
    with closing(ReferenceAgent()) as agent:
        agent.open(server.origin + task.start, "")
        for step in task.steps:
            agent.do(step)
    return time.perf_counter() - began


def changes(tape: Tape) -> dict[str, dict]:
    """A label that a check quotes is left alone, since that check should then fail."""
    moves = [item for entry in tape.recording.entries for item in entry.items if isinstance(item, Move)]
    targets = [target for move in moves for target in move.targets]
    worded = " ".join(entry.words for entry in tape.recording.entries if not entry.items).lower()
    renamed = {each.name: RENAMED[each.name] for each in targets if each.name in RENAMED}
    renamed = {old: new for old, new in renamed.items() if old.lower() not in worded}
    pressed = [each for each in targets if each.role in ("button", "link") and each.name[:1].isalpha()]
    has_places = re.search(
        r"first|second|third|top|last (row|one)", " ".join(each.words for each in tape.recording.entries)
    )
    found = {"wrapper": {"wrap": True}, "pop-up": {"popup": True}}
    found |= {"renamed": {"rename": renamed}} if renamed else {}
    found |= {"reordered": {"reverse": True}} if any(each.row for each in targets) and not has_places else {}
    return found | ({"removed": {"remove": [pressed[-1].name, pressed[-1].row]}} if pressed else {})


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.replay", description=__doc__)
    parser.add_argument("workdir", type=Path, help="folder for the installed apps")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=["django", "datasette", "react-a"])
    parser.add_argument("--only", nargs="+", metavar="ID")
    parser.add_argument("--times", type=int, default=20, help="replays of each task on the unchanged app")
    parser.add_argument("--no-changes", action="store_true")
    options = parser.parse_args()
    plain, ratios, changed = Counter(), [], defaultdict(Counter)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["DEFTLY_HOME"] = scratch
        for name in options.sets:
            with serve(SETS[name], options.workdir.resolve()) as server:
                for task in (task for task in load(name) if not options.only or task.id in options.only):
                    if not record(task, server, file := Path(scratch, task.id)):
                        print(f"{task.id}: the step model can't do it, so it has no recording", flush=True)
                        continue
                    tape = Tape.load(file)
                    (ending, unchanged, seconds), script = replay(task, server, tape), scripted(task, server)
                    endings = [ending, *repeats(task, server, tape, options.times - 1)]
                    plain.update(each == "pass" for each in endings)
                    ratios.append(seconds / script)
                    print(f"{task.id}: {dict(Counter(endings))}, {ratios[-1]:.2f}×", flush=True)
                    for kind, change in ({} if options.no_changes else changes(tape)).items():
                        ending, names, _ = replay(task, server, tape, change)
                        allowed = [{each, change.get("rename", {}).get(each)} for each in unchanged]
                        is_wrong = ending == "FALSE DONE" or not all(map(set.__contains__, allowed, names))
                        outcome = "WRONG" if is_wrong else "pass" if ending == "pass" else "stopped"
                        changed[kind][outcome] += 1
                        if outcome != ("stopped" if kind == "removed" else "pass"):
                            print(f"    {kind} {change}: {outcome}, {ending[:300]} {names}", flush=True)
    print(f"REPLAY {plain[True]}/{plain.total()} passed, of {len(ratios)} tasks")
    print(f"TIME against the script: median {median(ratios):.2f}×, worst {max(ratios):.2f}×")
    for kind, outcomes in changed.items():
        print(f"CHANGED {kind}: {dict(outcomes)}")


if __name__ == "__main__":
    main()
