"""Decide from an app's database, the final URL and the answer whether a task was carried out."""

import re
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path
from urllib.parse import unquote_plus

from .taskset import Task

VOLATILE_TABLES = {"django_admin_log", "django_session", "sqlite_sequence"}
VOLATILE_COLUMNS = {
    "auth_user": {"last_login", "date_joined"},
    "auth_user_groups": {"id"},
    "shop_product_tags": {"id"},
}


def objections(task: Task, seed: Path, live: Path, url: str, answer: str | None) -> list[str]:
    """List everything that differs from the task's intended outcome."""
    with closing(sqlite3.connect(":memory:")) as expected, closing(sqlite3.connect(live)) as actual:
        with closing(sqlite3.connect(seed)) as source:
            source.backup(expected)
        expected.executescript(task.change)
        wanted, present = _rows(expected), _rows(actual)
        found = [f"missing row {row}" for row in wanted - present]
        found += [f"unexpected row {row}" for row in present - wanted]
        if task.answer:
            [(right,)] = expected.execute(task.answer)
            if not _same_answer(answer, right):
                found.append(f"answered {answer!r}, not {right!r}")
    url = unquote_plus(url)
    return found + [f"URL {url} does not match {pattern}" for pattern in task.url if not re.search(pattern, url)]


def _rows(database: sqlite3.Connection) -> Counter:
    rows = Counter()
    for table in {name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}:
        if table in VOLATILE_TABLES:
            continue
        columns = [name for (name,) in database.execute("SELECT name FROM pragma_table_info(?)", (table,))]
        kept = ", ".join(f'"{name}"' for name in columns if name not in VOLATILE_COLUMNS.get(table, ()))
        rows.update((table, *row) for row in database.execute(f'SELECT {kept} FROM "{table}"'))
    return rows


def _same_answer(given: object, right: str | float) -> bool:
    """A number must be the answer's first number ("12 rows" is 12); text must be the whole answer."""
    if given is None:
        return False
    text = " ".join(str(given).split())
    if isinstance(right, str):
        return text.casefold() == right.casefold()
    number = re.search(r"-?\d[\d,]*(\.\d+)?", text)
    return number is not None and float(number[0].replace(",", "")) == right
