"""Score a language model on goals for the benchmark apps, judged by each app's own data."""

import argparse
import json
import os
import tempfile
import tomllib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import median

import deftly

from .tasks import judge
from .tasks.servers import Server, serve
from .tasks.taskset import HERE, Task


@dataclass
class Score:
    id: str
    error: str = ""
    objections: list[str] = field(default_factory=list)
    actions: int = 0
    requests: list[int] = field(default_factory=list)
    tokens: int = 0
    html_tokens: int = 0

    @property
    def verdict(self) -> str:
        return "FAIL" if self.error else "FALSE DONE" if self.objections else "pass"


def run_goal(goal: dict, server: Server, options: argparse.Namespace) -> Score:
    task = Task(goal["id"], goal["start"], (), goal.get("change", ""), (), goal.get("answer", ""))
    score, pages, answer = Score(task.id), [], None

    def watch(record: dict) -> None:
        if record["event"] == "model":
            score.requests.append(record["input_tokens"])
        # An agent that sends HTML sends it before each action, and once more to see the result.
        if options.html and pages and record["event"] == "action" and "outcome" in record:
            pages.append(app.device.with_page(lambda page: page.content()))

    server.reset()
    models = {"model": options.model, "decider": options.decider, "base_url": options.base_url}
    with tempfile.TemporaryDirectory() as home:
        # No goal learns from an earlier one.
        os.environ["DEFTLY_HOME"] = home
        with deftly.browser(server.origin + task.start, **models, progress=watch, person=lambda _: None) as app:
            pages.append(app.device.with_page(lambda page: page.content()))
            try:
                result = app.do(goal["say"], last=True)
                answer = result.answer
            except deftly.SetupError:
                raise
            except deftly.Error as error:
                result, score.error = error.result, f"{error.status}: {error.cause}"
            score.objections = judge.objections(task, server.seed, server.live, app.look().url, answer)
    score.actions, score.tokens = len(result.steps), result.usage.input_tokens + result.usage.output_tokens
    if options.html:
        from .tokens import count

        score.html_tokens = sum(map(count, pages))
    return score


def summary(scores: list[Score]) -> str:
    verdicts, requests = [each.verdict for each in scores], [size for each in scores for size in each.requests]
    actions, tokens, html = (
        sum(getattr(each, name) for each in scores) for name in ("actions", "tokens", "html_tokens")
    )
    lines = [
        f'GOALS {verdicts.count("pass")}/{len(scores)} passed, {verdicts.count("FALSE DONE")} false "done"',
        f"CALLS {len(requests)} for {actions} actions: {len(requests) / max(actions, 1):.2f} each",
        f"REQUEST tokens: median {median(requests or [0]):.0f}, largest {max(requests, default=0)}",
    ]
    return "\n".join(
        lines + ([f"TOKENS {tokens} against {html} of HTML: {1 - tokens / html:.1%} saved"] if html else [])
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.goals", description=__doc__)
    parser.add_argument("workdir", type=Path, help="folder for the installed apps")
    parser.add_argument("--model", required=True)
    parser.add_argument("--decider")
    parser.add_argument("--base-url")
    parser.add_argument("--half", choices=("a", "b", "c"))
    parser.add_argument("--only", nargs="+", metavar="PREFIX", help="run the goals whose ids start so")
    parser.add_argument("--html", action="store_true", help="also count the tokens of each page's HTML")
    parser.add_argument("--out", type=Path, help="write each goal's score to this JSON file")
    options = parser.parse_args()
    goals = tomllib.loads((HERE / "sets" / "goals.toml").read_text("utf-8"))["goal"]
    goals = [goal for goal in goals if options.half in (None, goal["half"])]
    goals = [goal for goal in goals if goal["id"].startswith(tuple(options.only or [""]))]
    scores = []
    for app in dict.fromkeys(goal["app"] for goal in goals):
        with serve(app, options.workdir.resolve()) as server:
            for goal in (goal for goal in goals if goal["app"] == app):
                scores.append(score := run_goal(goal, server, options))
                why = score.error or "; ".join(score.objections[:2])
                counts = f"{score.actions:2} actions {len(score.requests):2} calls"
                print(f"{score.id:<15}{score.verdict:<11}{counts}  {why}", flush=True)
    print(summary(scores))
    if options.out:
        options.out.write_text(json.dumps([asdict(score) for score in scores], indent=1), encoding="utf-8")


if __name__ == "__main__":
    main()
