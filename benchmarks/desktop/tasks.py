"""Tasks as plain steps on real programs, judged by the files that they save."""

import re
import shutil
import tempfile
import time
import tomllib
import zipfile
from pathlib import Path

import deftly

HERE = Path(__file__).parent
WORK = HERE.parent.parent / "build"


def objection(task: dict, folder: Path) -> str:
    file = folder / task["file"]
    if not file.exists():
        return f"there is no {file.name}"
    text = (zipfile.Path(file, "content.xml") if file.suffix == ".ods" else file).read_text(encoding="utf-8")
    missing = [f"lacks {pattern}" for pattern in task["has"] if not re.search(pattern, text, re.M)]
    return "; ".join(missing + [f"has {pattern}" for pattern in task["lacks"] if re.search(pattern, text, re.M)])


def run(task: dict) -> tuple[str, str]:
    """What stopped it, and what the judge objects to."""
    # LibreOffice won't offer to save beside a file in the system's temporary folder.
    WORK.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=WORK) as scratch:
        folder = Path(shutil.copytree(HERE / "seeds", Path(scratch, "files")))
        apps, steps = ([text.replace("{dir}", str(folder)) for text in task[key]] for key in ("apps", "steps"))
        try:
            with deftly.desktop(*apps, share=folder) as app:
                app.do("\n".join(steps))
        except deftly.Error as error:
            return f"{type(error).__name__}: {error}", objection(task, folder)
        return "", objection(task, folder)


def main(only: list[str]) -> None:
    tasks = tomllib.loads((HERE / "tasks.toml").read_text("utf-8"))["task"]
    outcomes = []
    for task in (task for task in tasks if not only or task["id"].startswith(tuple(only))):
        began, (error, objected) = time.monotonic(), run(task)
        outcomes.append("stopped" if error else "false done" if objected else "passed")
        print(f"{task['id']:14}{outcomes[-1]:11}{time.monotonic() - began:5.1f} s  {error or objected}", flush=True)
    print(f'{outcomes.count("passed")}/{len(outcomes)} passed, {outcomes.count("false done")} false "done"')
