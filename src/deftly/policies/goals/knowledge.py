"""Notes and past runs. Only the few that fit a goal enter the prompt."""

import contextlib
import json
import re
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from deftly.data.errors import BadInput, SetupError
from deftly.models import lexicon
from deftly.models.encoder import Encoder
from deftly.policies.goals.excerpts import clipped, tokens

BUNDLED = Path(__file__).with_name("notes.md")
VERSION = 1
HINT_TOKENS, MOST_HINTS, SHORTLIST, RUNS_SEARCHED = 220, 3, 16, 500
LARGEST_NOTES = 20_000_000
FITS, FITS_WELL = 0.45, 0.55
_HOST = re.compile(r"localhost|[\w-]+(\.[\w-]+)+")


class Note(NamedTuple):
    title: str
    text: str
    # The host that it is about, or "" for any.
    host: str = ""
    # How readily it is offered: the user's own notes most, ours least.
    favour: float = 0.0


class Knowledge:
    def __init__(self, encoder: Encoder, database: Path, folder: Path | None) -> None:
        self._encoder, self._database = encoder, database
        self._notes = [*_notes_in(BUNDLED.read_text("utf-8"), "", "", 0), *(_own_notes(folder) if folder else ())]

    def hints(self, goal: str, url: str) -> str:
        host = urlsplit(url).hostname or ""
        notes = [note for note in self._notes if f".{host}".endswith(f".{note.host}") or not note.host]
        notes += self._past_runs(url)
        words, sketch = set(lexicon.specific(goal)), self._encoder.sketch(goal)

        def overlap(note: Note) -> float:
            in_title, in_text = (len(words.intersection(lexicon.specific(text))) for text in (note.title, note.text))
            return note.favour + 0.6 * min((in_title + in_text / 2) / max(len(words), 1), 1)

        notes = sorted(notes, key=lambda note: -overlap(note) - float(self._encoder.sketch(note.title) @ sketch))
        scores = {note: overlap(note) + self._kinship(goal, note.title) for note in notes[:SHORTLIST]}
        hints, left = "", HINT_TOKENS
        for note in sorted(scores, key=lambda note: -scores[note])[:MOST_HINTS]:
            # One general note is enough, and only where nothing better is known.
            if scores[note] >= FITS and left > 40 and (note.favour or (not hints and scores[note] >= FITS_WELL)):
                hints += "\n- " + clipped(f"{note.title}: {note.text}" if note.favour else note.text, min(left, 150))
                left = HINT_TOKENS - tokens(hints)
        return hints

    def _kinship(self, goal: str, title: str) -> float:
        """From the two closest words, since the encoder is tuned to labels and not to sentences."""
        ours, theirs = ([word for word in lexicon.specific(text) if word.isalpha()][:12] for text in (goal, title))
        if not (ours and theirs):
            return 0
        return 1.25 * max(float((self._encoder.embed(ours) @ self._encoder.embed(theirs).T).max()) - 0.6, 0)

    def remember(self, url: str, goal: str, steps: Sequence[str]) -> None:
        with self._open() as database:
            database.execute("INSERT OR REPLACE INTO runs VALUES (?, ?, ?)", (_site(url), goal, json.dumps(steps)))

    def _past_runs(self, url: str) -> list[Note]:
        with self._open() as database:
            query = "SELECT goal, steps FROM runs WHERE site = ? ORDER BY rowid DESC LIMIT ?"
            runs = database.execute(query, (_site(url), RUNS_SEARCHED)).fetchall()
        return [Note(goal, f"done here before by {'; '.join(json.loads(steps))}", "", 0.001) for goal, steps in runs]

    @contextlib.contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            self._database.touch(0o600)
            with contextlib.closing(sqlite3.connect(self._database, timeout=30)) as database, database:
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version > VERSION:
                    raise SetupError(f"{self._database} is from a later Deftly. Upgrade, or set DEFTLY_HOME.")
                if version < VERSION:
                    database.execute("CREATE TABLE IF NOT EXISTS runs (site, goal, steps, PRIMARY KEY (site, goal))")
                    database.execute(f"PRAGMA user_version = {VERSION}")
                yield database
        except (sqlite3.Error, OSError) as error:
            raise SetupError(f"Can't use {self._database}: {error}. Move it away to start afresh.") from None


def _site(url: str) -> str:
    address = urlsplit(url)
    return address.netloc.rpartition("@")[2] or address.path


def _own_notes(folder: Path) -> Iterator[Note]:
    """A file or folder that is named after a host applies to that host alone."""
    files = sorted(path for path in folder.rglob("*") if path.suffix.lower() in (".md", ".markdown") and path.is_file())
    files = [file for file in files if not any(part.startswith(".") for part in file.relative_to(folder).parts)]
    if not files:
        raise BadInput(f"--knowledge takes a folder of Markdown files, and {folder} holds none.")
    if sum(file.stat().st_size for file in files) > LARGEST_NOTES:
        raise BadInput(f"The notes in {folder} are larger than {LARGEST_NOTES // 10**6} MB. Name a smaller folder.")
    for file in files:
        names = (part.lower() for part in (*file.relative_to(folder).parent.parts, file.stem))
        host = next(filter(_HOST.fullmatch, names), "").removeprefix("www.")
        try:
            text = file.read_text("utf-8-sig")
        except (OSError, UnicodeDecodeError):
            text = "\0"
        if "\0" in text:
            raise BadInput(f"{file} can't be read as UTF-8 text. Save it as UTF-8.")
        yield from _notes_in(text, file.stem, host, 0.15 if host else 0.1)


def _notes_in(markdown: str, title: str, host: str, favour: float) -> Iterator[Note]:
    """One note for each section or, of a long section, for each paragraph."""
    parts = re.split(r"(?m)^#{1,6}[ \t]+(.*)$", markdown)
    for heading, body in zip([title, *parts[1::2]], parts[::2], strict=True):
        for text in [body] if len(body) < 600 else re.split(r"\n\s*\n|\n(?=[-*] )", body):
            if text.strip():
                yield Note(heading.strip(), " ".join(text.split()), host, favour)
