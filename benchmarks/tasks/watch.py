"""The Python side of watch.js."""

import json
import time
from pathlib import Path
from typing import Any

from .agents import Agent
from .taskset import Step

SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
RETRIES = 10


def begin(agent: Agent, step: Step, origin: str) -> None:
    """Tell the page which elements the coming step may touch."""
    _evaluate(agent, f"location.origin === {json.dumps(origin)} && taskWatch.begin({json.dumps(step.allowed)})")


def wrong_actions(agent: Agent, origin: str) -> list[str]:
    """Describe what was touched since `begin` and should not have been."""
    return _evaluate(agent, f"location.origin === {json.dumps(origin)} ? taskWatch.wrong() : ['left the app']")


def _evaluate(agent: Agent, js: str) -> Any:
    for _ in range(RETRIES):
        try:
            return agent.evaluate(js)
        except Exception:  # A navigation destroys the page's context; each agent raises its own type.
            time.sleep(0.2)
    return agent.evaluate(js)
