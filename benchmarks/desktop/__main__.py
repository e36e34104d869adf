"""Measure the desktop device."""

import argparse


def main() -> None:
    cli = argparse.ArgumentParser(prog="python -m benchmarks.desktop", description=__doc__)
    cli.add_argument("part", choices=("tasks", "speed"))
    cli.add_argument("only", nargs="*", metavar="ID", help="just the tasks whose names start so")
    given = cli.parse_args()
    if given.part == "tasks":
        from .tasks import main as run_tasks

        run_tasks(given.only)
    else:
        from .speed import main as measure

        measure()


if __name__ == "__main__":
    main()
