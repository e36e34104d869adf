"""What a source is given (a Site) and what it returns (an App)."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

HOST = "127.0.0.1"
USER = "admin"
PASSWORD = "made-up-password"


@dataclass(frozen=True)
class Site:
    """One app's port and its folder of throwaway data."""

    workdir: Path
    port: int

    @property
    def state(self) -> Path:
        return self.workdir / "state" / str(self.port)

    def url(self, path: str) -> str:
        return f"http://{HOST}:{self.port}/{path}"

    def tool(self, name: str) -> Path:
        return self.workdir / "venv" / "bin" / name

    def run(self, tool: str, *args: object, stdin: str = "") -> None:
        """Run a seeding command from the virtual environment."""
        command = [self.tool(tool), *map(str, args)]
        subprocess.run(command, cwd=self.state, input=stdin, text=True, stdout=subprocess.DEVNULL, check=True)


@dataclass(frozen=True)
class App:
    """A server command and the pages worth capturing, relative to the site's root."""

    name: str
    source: str
    licence: str
    command: list[object]
    pages: list[str]
    login: tuple[str, dict[str, str]] | None = None
    # What its pages are laid out for: web, phone or desktop.
    form: str = "web"
    # Whether the step model learns from it, as well as the detector.
    steps: bool = True

    def describe(self, site: Site) -> dict[str, object]:
        """The app's entry in apps.json."""
        return {
            "name": self.name,
            "source": self.source,
            "licence": self.licence,
            "form": self.form,
            "steps": self.steps,
            "login": self.login and {"url": site.url(self.login[0]), "fields": self.login[1]},
            "pages": [site.url(page) for page in self.pages],
        }
