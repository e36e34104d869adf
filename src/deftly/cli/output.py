"""What the command line prints."""

import json
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from deftly.data.errors import BadInput
from deftly.data.results import Result

if TYPE_CHECKING:
    from deftly.session.session import Session

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
OUTCOME_LENGTH = 160
_last_told: list[str] = []


def say(text: str) -> None:
    print(_CONTROL.sub("", text))


def tell(text: str) -> None:
    print(_CONTROL.sub("", text), file=sys.stderr, flush=True)


def say_json(data: object) -> None:
    print(json.dumps(data))


def progress(record: dict[str, Any]) -> None:
    """Each action as it ends, and then the step that it belonged to."""
    if record["event"] == "action" and "outcome" in record:
        element, (verb, *arguments) = record["element"], record["action"].split(" ")
        if element:
            row = f' in "{record["row"]}"' if "row" in record else ""
            arguments = [
                f'{element["role"]} "{element["name"][:40]}"{row}',
                *(a for a in arguments if a != element["ref"]),
            ]
        outcome = record["outcome"][:OUTCOME_LENGTH] + "…" * (len(record["outcome"]) > OUTCOME_LENGTH)
        outcome = f"{record['reason']}; {outcome}" if "reason" in record else outcome
        tell(f"    {' '.join([verb, *arguments])} → {outcome} ({record['seconds']:.2f} s)")
    elif record["event"] == "model":
        fault = f", unusable: {record['fault']}" if "fault" in record else ""
        counts = f"{record['input_tokens']} + {record['output_tokens']} tokens"
        tell(f"  asked the {record['role']}: {counts}{fault} ({record['seconds']:.2f} s)")
    elif record["event"] == "understood":
        tell(f"The screen says: {record['text']}\nUnderstood as: {'; '.join(record['steps'])}")
    elif record["event"] == "part":
        tell(f"  {record['status']} by the {record['decider']}: {record['text']}")
    elif record["event"] == "pull":
        share = f" {record.get('completed', 0) / record['total']:.0%}" if record.get("total") else ""
        if (line := f"{record['model']}: {record.get('status', '')}{share}") not in _last_told:
            _last_told[:] = [line]
            tell(line)
    elif record["event"] == "step":
        answer = f" → {' '.join(record['answer'].split())}" if "answer" in record else ""
        tell(f"{record['status']:>4} {record['number']}. {record['text']}{answer} ({record['seconds']:.2f} s)")


def annotate(app: "Session[Any]", file: Path) -> None:
    from deftly.contracts.pictures import marked

    try:
        marked(app.picture(), app.look().elements).save(file)
    except (OSError, ValueError) as error:
        raise BadInput(f"Can't write {file}: {getattr(error, 'strerror', None) or error}. Name a .png file.") from None


def summarise(result: Result) -> None:
    for file in result.files:
        tell(f"Saved: {file}")
    if (usage := result.usage).calls:
        tell(f"Model: {usage.calls} calls, {usage.input_tokens} + {usage.output_tokens} tokens, {usage.seconds:.1f} s")
    tell(f"Log: {result.log}")
