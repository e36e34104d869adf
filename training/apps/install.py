"""Fetch pinned packages into the work directory, once each."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

REQUIREMENTS = Path(__file__).with_name("requirements.txt")


def python_packages(workdir: Path) -> None:
    venv = workdir / "venv"
    stamp = venv / REQUIREMENTS.name
    if stamp.exists() and stamp.read_text() == REQUIREMENTS.read_text():
        return
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    subprocess.run([venv / "bin" / "pip", "install", "-q", "--no-compile", "-r", REQUIREMENTS], check=True)
    shutil.copy(REQUIREMENTS, stamp)


def npm_package(workdir: Path, spec: str) -> Path:
    """Unpack NAME@VERSION without its dependencies or install scripts."""
    target = workdir / "npm" / spec.replace("/", "-")
    if not target.exists():
        target.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=workdir) as scratch:
            subprocess.run(["npm", "pack", "--loglevel=error", spec], cwd=scratch, check=True)
            subprocess.run(
                ["tar", "--warning=none", "-xzf", next(Path(scratch).glob("*.tgz"))], cwd=scratch, check=True
            )
            Path(scratch, "package").rename(target)
    return target


def debian_package(workdir: Path, name: str, version: str) -> Path:
    """Unpack a Debian package without installing it."""
    target = workdir / "debian" / f"{name}-{version}"
    if not target.exists():
        target.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=workdir) as scratch:
            subprocess.run(["apt-get", "-qq", "download", f"{name}={version}"], cwd=scratch, check=True)
            subprocess.run(["dpkg", "-x", next(Path(scratch).glob("*.deb")), "root"], cwd=scratch, check=True)
            Path(scratch, "root").rename(target)
    return target
