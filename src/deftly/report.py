"""A run's log as one self-contained page. Everything from the log is escaped, and the page runs no script."""

import base64
import json
import re
from collections.abc import Iterator
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from deftly.data.errors import BadInput
from deftly.session import tapes
from deftly.session.runlog import FORMAT, home

Record = dict[str, Any]
_PAGE = Path(__file__).with_name("report.html")


def find_log(run: str | None) -> Path:
    """By its path, its folder or that folder's name. With none, the latest."""
    runs = home() / "runs"
    if run is None:
        if logs := list(runs.glob("*/run.jsonl")):
            return max(logs, key=lambda log: log.stat().st_mtime)
        raise BadInput(f"There are no runs in {runs} yet. Make one with `deftly run`.")
    for log in (Path(run), Path(run) / "run.jsonl", runs / run / "run.jsonl"):
        if log.is_file():
            return log
    raise BadInput(f"There is no run {run}. Give a folder from {runs}, or nothing for the latest.")


def write_report(log: Path, out: Path | None = None) -> Path:
    out = out or log.with_name("report.html")
    if out.suffix.lower() not in (".html", ".htm"):
        raise BadInput(f"A report is a web page. Give {out} the ending .html.")
    records = list(_records(log))
    try:
        tapes.write(out, _page(records, log.parent))
    except (KeyError, TypeError, ValueError) as error:
        raise BadInput(f"{log} is damaged: a record has no usable {error}.") from None
    return out


def _records(log: Path) -> Iterator[Record]:
    lines = log.read_text("utf-8", errors="replace").split("\n")
    for number, line in enumerate(lines, 1):
        try:
            record = dict(json.loads(line))
        except (ValueError, TypeError):
            # The last line is empty or, if the process was killed, cut short.
            if number > 1 and (number == len(lines) or not line.strip()):
                continue
            raise BadInput(f"{log}, line {number}: this is not a record of a run.") from None
        if number == 1 and {key: record.get(key) for key in FORMAT} != FORMAT:
            raise BadInput(f"{log} is not a run log, or is from a later Deftly.")
        yield record


def _page(records: list[Record], folder: Path) -> str:
    steps, pending = [], list[str]()
    longest = max((each.get("seconds", 0) for each in records if each["event"] == "step"), default=0) or 1
    for record in records:
        if record["event"] == "step":
            steps.append(_step(record, pending, longest))
            pending = []
        elif record["event"] == "error":
            steps += [_step(None, pending, longest)] * bool(pending)
            steps.append(_step(None, [_entry(record, folder)], longest))
            pending = []
        elif entry := _entry(record, folder):
            # An action that belongs to no step, such as opening the start page.
            is_bare = record.get("decider") == "user"
            steps += [_step(None, [entry], longest)] * is_bare
            pending += [entry] * (not is_bare)
    steps += [_step(None, pending, longest)] * bool(pending)
    status = records[-1]["status"] if records[-1]["event"] in ("end", "error") else "unfinished"
    calls, actions = ([each for each in records if each["event"] == kind] for kind in ("model", "action"))
    timed = (each for each in records if each["event"] == "step" or each.get("decider") == "user")
    figures = {
        "steps": sum(each["event"] == "step" for each in records),
        "actions": len(actions),
        "seconds": f"{sum(each['seconds'] for each in timed):.1f}",
        "model calls": len(calls),
        "tokens": f"{sum(each['input_tokens'] + each['output_tokens'] for each in calls):,}",
    }
    return Template(_PAGE.read_text("utf-8")).substitute(
        title=escape(next((each["text"] for each in records if each["event"] == "step"), "Deftly run")),
        time=escape(records[0]["time"][:19].replace("T", " ")),
        status=_badge(status),
        figures="".join(f"<li><b>{value}</b> {name}</li>" for name, value in figures.items()),
        steps="\n".join(steps),
    )


def _badge(status: str) -> str:
    tone = "good" if status == "done" else "doubt" if status in ("unsure", "needs-person", "unfinished") else "bad"
    return f'<span class="badge {tone}">{escape(status)}</span>'


def _step(record: Record | None, entries: list[str], longest: float) -> str:
    head = ""
    if record:
        answer = f'<p class="answer">{escape(record["answer"])}</p>' if "answer" in record else ""
        head = (
            f"<header><h2>{escape(record['text'])}</h2>{_badge(record['status'])}"
            f'<time><i style="width:{60 * record["seconds"] / longest:.0f}px"></i>{record["seconds"]:.2f} s</time>'
            f"</header>{answer}"
        )
    return f'<li class="step">{head}{"".join(entries)}</li>'


def _entry(record: Record, folder: Path) -> str:
    match record["event"]:
        case "action":
            element, (verb, *rest) = record["element"], record["action"].split(" ")
            if element:
                row = f' in "{record["row"]}"' if "row" in record else ""
                rest = [
                    f'{element["role"]} "{element["name"]}"{row}',
                    *(word for word in rest if word != element["ref"]),
                ]
            sure = (
                f", {record['confidence']:.0%} sure" * (record["decider"] == "step model")
                if "confidence" in record
                else ""
            )
            title, by = " ".join([verb, *rest]), f"{record['decider']}{sure} · {record['seconds']:.2f} s"
            text = "; ".join(filter(None, (record.get("reason"), record.get("outcome"), record.get("error"))))
        case "model":
            counts = f"{record['input_tokens']} + {record['output_tokens']} tokens"
            title, by = f"asked the {record['role']}", f"{record['model']} · {counts} · {record['seconds']:.2f} s"
            text = record.get("fault", "")
        case "part":
            title, by, text = record["text"], f"{record['decider']} · {record['status']}", record.get("answer", "")
        case "error":
            title, by, text = record["status"], "", record["message"]
        case "verdict":
            title, by, text = f"verdict: {record['verdict']}", "", record["reason"]
        case "proof" | "repair" | "skipped":
            title, by, text = record["event"], "", record["text"]
        case _:
            return ""
    seen = (
        f"<details><summary>The screen as text</summary><pre>{escape(record['screen'])}</pre></details>"
        if "screen" in record
        else ""
    )
    kind = (
        "fault" if record["event"] == "error" or "error" in record else "aside" if record["event"] != "action" else ""
    )
    return (
        f'<div class="entry {kind}"><div><code>{escape(title)}</code> <small>{escape(by)}</small>'
        f"<p>{escape(text)}</p>{seen}</div>{_figure(record, folder)}</div>"
    )


def _figure(record: Record, folder: Path) -> str:
    if not re.fullmatch(r"screen-\d+\.jpg", record.get("shot", "")) or not (folder / record["shot"]).is_file():
        return ""
    mark, (width, height) = "", record["size"]
    if "box" in record:
        x0, y0, x1, y1 = record["box"]
        shares = (x0 / width, y0 / height, (x1 - x0) / width, (y1 - y0) / height)
        mark = '<mark style="left:{:.2%};top:{:.2%};width:{:.2%};height:{:.2%}"></mark>'.format(*shares)
    data = base64.b64encode((folder / record["shot"]).read_bytes()).decode()
    return f'<figure tabindex="0"><img alt="The screen" src="data:image/jpeg;base64,{data}">{mark}</figure>'
