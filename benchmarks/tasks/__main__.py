"""Run the task benchmark from the command line."""

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path

from . import report
from .agents import AGENTS
from .runner import run_task
from .servers import serve
from .taskset import SETS, load


def parser() -> argparse.ArgumentParser:
    cli = argparse.ArgumentParser(prog="python -m benchmarks.tasks", description=__doc__)
    cli.add_argument("workdir", type=Path, help="folder for the installed apps, their databases and their logs")
    cli.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    cli.add_argument("--only", nargs="+", metavar="ID", help="run just these tasks")
    cli.add_argument("--agent", choices=AGENTS, default="deftly")
    cli.add_argument("--out", type=Path, help="write every step's result to this JSON file")
    return cli


def main() -> int:
    cli = parser()
    args = cli.parse_args()
    chosen = {name: [task for task in load(name) if not args.only or task.id in args.only] for name in args.sets}
    if unknown := set(args.only or ()) - {task.id for tasks in chosen.values() for task in tasks}:
        cli.error(f"no such task in the chosen sets: {', '.join(sorted(unknown))}")

    sets = {}
    clean = True
    for name, tasks in chosen.items():
        if not tasks:
            continue
        results = []
        with serve(SETS[name], args.workdir.resolve()) as server:
            for task in tasks:
                results.append(run_task(task, server, AGENTS[args.agent]))
                print(report.task_lines(results[-1]), flush=True)
        summary = report.summarise(results)
        print(report.set_line(name, summary), end="\n\n", flush=True)
        clean &= summary.passed == summary.tasks and not summary.wrong_steps
        sets[name] = {"summary": asdict(summary), "tasks": [{"passed": r.passed, **asdict(r)} for r in results]}
        if args.out:
            args.out.write_text(json.dumps({"agent": args.agent, "sets": sets}, indent=1) + "\n", encoding="utf-8")
    # Any other agent's failures are measurements; the reference's are defects of the benchmark.
    return int(args.agent == "reference" and not clean)


if __name__ == "__main__":
    sys.exit(main())
