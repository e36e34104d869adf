"""Measure the reading of screenshots."""

import argparse
import os
from pathlib import Path

PARTS = ("detection", "web", "phone", "speed", "large")


def main() -> None:
    cli = argparse.ArgumentParser(prog="python -m benchmarks.pixels", description=__doc__)
    cli.add_argument("data", type=Path, help="folder that holds web-screenshots and sphinx-grounding")
    cli.add_argument("shots", type=Path, help="the labelled screenshots that `deftly.training shoot` takes")
    cli.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    cli.add_argument("--failures", action="store_true", help="list them, except in the apps that are set aside")
    given = cli.parse_args()
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from . import detection, public, timing

    work = {
        "detection": lambda: detection.mean_precision(given.shots),
        "web": lambda: public.web_recall(given.data),
        "phone": lambda: public.phone_grounding(given.data, given.failures),
        "speed": lambda: timing.speed(given.shots),
        "large": lambda: timing.large(given.shots),
    }
    for part in given.parts:
        work[part]()


if __name__ == "__main__":
    main()
