"""Capture screens, print one, or rebuild the step model or the networks that read pixels."""

import argparse
import os
from pathlib import Path

from deftly.models.step_model import WEIGHTS
from deftly.training import captures

UPDATES = 7000
VISION_UPDATES = {"detector": 15000, "icons": 3500, "scripts": 1500}
# The ranker is first trained without these apps, to measure it on apps that it hasn't seen.
MEASURED_APPS = ("roundup", "sqladmin", "tabler-classic", "django-unfold")


def build(data: Path, public: Path, work: Path, out: Path) -> None:
    from deftly.models.encoder import Encoder
    from deftly.training import encoder, phones, ranker, tones
    from deftly.training.corpus import Corpus, control_names

    for folder in (work, out):
        folder.mkdir(parents=True, exist_ok=True)
    screens = captures.load(data / "screens")
    labels = control_names(screens.values())
    encoder.export(encoder.train(data, work, labels, UPDATES), work, out)
    tuned = Encoder(out)
    tones.train(data / "messages.txt", tuned, labels, out)

    annotated = phones.annotated_screens(public)
    corpus = Corpus(data, screens | annotated, tuned)
    written = [(name, case) for name, _, case in corpus.written()]
    cases = written + [(name, case) for name, screen in screens.items() for case in corpus.generated(screen)]
    cases += [(name, case) for name, screen in annotated.items() for case in corpus.generated(screen, 3)]
    cases += [("public", case) for case in corpus.public(public)]
    trial = ranker.train([case for name, case in cases if not name.startswith(MEASURED_APPS)])
    ranker.report(trial, [case for name, case in written if name.startswith(MEASURED_APPS)], "unseen apps")
    ranker.export(ranker.train([case for _, case in cases]), cases[0][1].features.shape[1], out)


def build_vision(apps: Path, work: Path, out: Path, only: list[str]) -> None:
    """Each part goes on from its checkpoint."""
    from deftly.training.vision import detector, icons, scripts, shots

    out.mkdir(parents=True, exist_ok=True)
    taken = shots.load(work / "shots", held_out=False)
    parts = {
        "detector": lambda updates: detector.train(taken, updates, work, out),
        "icons": lambda updates: icons.train(apps.with_name("icons.json"), updates, work, out),
        "scripts": lambda updates: scripts.train(taken, updates, work, out),
    }
    for name in only:
        parts[name](VISION_UPDATES[name])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m deftly.training", description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("training"), help="the repository's training folder")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("capture").add_argument("apps", type=Path, help="the apps.json that serve.py writes")
    printing = commands.add_parser("sheet")
    printing.add_argument("screen", metavar="APP/NUMBER")
    printing.add_argument("--public", type=Path, help="for phone/NUMBER, the folder that holds screen-annotation")
    rebuild = commands.add_parser("build")
    rebuild.add_argument("public", type=Path, help="folder that holds screen-annotation and uibert-refexp")
    rebuild.add_argument("--work", type=Path, default=Path("build/training"), help="for checkpoints")
    rebuild.add_argument("--out", type=Path, default=WEIGHTS)
    vision = commands.add_parser("vision")
    for command in (commands.add_parser("shoot"), commands.add_parser("desktops"), vision):
        command.add_argument("apps", type=Path, help="the apps.json that serve.py writes")
        command.add_argument(
            "--work", type=Path, default=Path("build/training"), help="for screenshots and checkpoints"
        )
    vision.add_argument("--out", type=Path, default=WEIGHTS.parents[1] / "vision" / "weights")
    vision.add_argument("--only", nargs="+", choices=VISION_UPDATES, default=[*VISION_UPDATES])
    options = parser.parse_args()
    os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    if options.command == "capture":
        from deftly.training.capture import capture

        capture(options.apps, options.data / "screens")
    elif options.command == "desktops":
        from deftly.training import desktops
        from deftly.training.vision.desktops import shoot as shoot_desktops

        desktops.capture(options.data / "screens")
        shoot_desktops(
            options.data / "apps" / "tk_forms.py", options.apps.with_name("words.json"), options.work / "shots"
        )
    elif options.command == "shoot":
        from deftly.training.vision.browsing import shoot as take_shots

        take_shots(options.apps, options.work / "shots")
    elif options.command == "vision":
        build_vision(options.apps, options.work, options.out, options.only)
    elif options.command == "sheet":
        from deftly.training.phones import annotated_screens
        from deftly.training.sheets import sheet

        screens = annotated_screens(options.public) if options.public else captures.load(options.data / "screens")
        print(sheet(options.screen, screens[options.screen]))
    else:
        build(options.data, options.public, options.work, options.out)


if __name__ == "__main__":
    main()
