"""Install the apps' dependencies under the work folder, again only when their sources change."""

import hashlib
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

APPS = Path(__file__).parent / "apps"


def python_apps(workdir: Path) -> Path:
    """Return the interpreter of a virtual environment that holds Django and Datasette."""
    venv, requirements = workdir / "venv", APPS / "requirements.txt"
    python = venv / "bin" / "python"

    def install() -> None:
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "-r", requirements], check=True)

    _when_changed([requirements], venv / "installed.stamp", install)
    return python


def react_bundle(workdir: Path) -> Path:
    """Return the path of the react-admin app's bundled script."""
    source, folder = APPS / "react_site", workdir / "react"
    manifest, scripts = source / "package.json", sorted(source.glob("*.jsx"))
    folder.mkdir(parents=True, exist_ok=True)

    def install() -> None:
        shutil.copy(manifest, folder)
        subprocess.run(["npm", "install", "--no-package-lock", "--no-audit", "--no-fund"], cwd=folder, check=True)

    def bundle() -> None:
        for script in scripts:
            shutil.copy(script, folder)
        options = ["--bundle", "--minify", "--jsx=automatic", "--log-level=warning", "--outfile=bundle.js"]
        subprocess.run([folder / "node_modules/.bin/esbuild", "app.jsx", *options], cwd=folder, check=True)

    _when_changed([manifest], folder / "installed.stamp", install)
    _when_changed([manifest, *scripts], folder / "bundled.stamp", bundle)
    return folder / "bundle.js"


def _when_changed(sources: list[Path], stamp: Path, build: Callable[[], None]) -> None:
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
    if not stamp.exists() or stamp.read_text() != digest:
        build()
        stamp.write_text(digest)
