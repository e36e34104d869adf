"""Structured reading, through scrolling and pages."""

import json
import re
import subprocess
import sys
from datetime import date

import pytest
from pydantic import BaseModel

import deftly


class Ticket(BaseModel):
    number: int
    status: str
    owner: str | None = None


class Tickets(BaseModel):
    tickets: list[Ticket]


HEAD = "<thead><tr><th>Number<th>Status</thead>"
ROWS = "const rows = (from, to) => Array.from({length: to - from}, (_, n) => `<tr style='height:30px'><td>${from + n}<td>Open`).join('');"
LISTS = {
    "next": f"<table>{HEAD}<tbody id=b></table><button id=n onclick='draw(at += 20)'>Next</button><script>{ROWS} at = 0; draw = () => {{ b.innerHTML = rows(at, at + 20); n.disabled = at == 40 }}; draw()</script>",
    "numbers": f"<table>{HEAD}<tbody id=b></table><p id=p></p><script>{ROWS} const at = +location.search.slice(1) || 1; b.innerHTML = rows(at * 20 - 20, at * 20); p.innerHTML = [1, 2, 3].map((n) => n == at ? `<b style='display:inline-block'>${{n}}</b>` : `<a href=?${{n}}>${{n}}</a>`).join(' ')</script>",
    "more": f"<table>{HEAD}<tbody id=b></table><button onclick='b.innerHTML = rows(0, at += 20); hidden = at == 60'>Load more</button><script>{ROWS} at = 20; b.innerHTML = rows(0, 20)</script>",
    "endless": f"<table>{HEAD}<tbody id=b></table><script>{ROWS} at = 30; b.innerHTML = rows(0, 30); onscroll = () => at < 60 && b.insertAdjacentHTML('beforeend', rows(at, at += 15))</script>",
    "virtual": f"<div id=v style='height:200px;overflow:auto'><div style='height:1900px;position:relative'><table id=t style='position:absolute;border-spacing:0'>{HEAD}<tbody id=b></table></div></div><script>{ROWS} v.onscroll = () => {{ const at = Math.min(Math.floor(v.scrollTop / 30), 50); t.style.top = at * 30 + 'px'; b.innerHTML = rows(at, at + 10) }}; v.onscroll()</script>",
}


@pytest.mark.parametrize("kind", LISTS)
def test_a_list_is_read_to_its_end(page, kind):
    assert page(LISTS[kind]).read(Tickets).tickets == [Ticket(number=n, status="Open") for n in range(60)]


def test_values_are_converted_by_the_pages_language(page):
    class Invoice(BaseModel):
        total: float
        due: date
        paid: bool

    class Invoices(BaseModel):
        invoices: list[Invoice]

    table = "<table><thead><tr><th>Total<th>Due<th>Paid</thead><tr><td>1.200,50 €<td>03.04.2027<td><input type=checkbox checked></table>"
    assert page(f"<html lang=de>{table}").read(Invoices).invoices == [
        Invoice(total=1200.5, due=date(2027, 4, 3), paid=True)
    ]


def test_a_model_copies_cards_and_may_not_make_values_up(site, llm):
    cards = "".join(f"<li><b>Nr. {n}</b><p>Now {state}</p>" for n, state in ((7, "open"), (8, "closed"), (9, "open")))
    llm.will_say(
        '{"rows": [["7", "urgent", ""]]}',
        lambda text: json.dumps({"rows": [[*row, ""] for row in re.findall(r"Nr. (\d) Now (\w+)", text)]}),
    )
    with deftly.browser(site.add(f"<ul>{cards}</ul>"), model="openai:m", base_url=llm.origin) as app:
        assert [(each.number, each.status) for each in app.read(Tickets).tickets] == [
            (7, "open"),
            (8, "closed"),
            (9, "open"),
        ]
    assert '"urgent" is not on the screen' in llm.texts[1]


@pytest.mark.parametrize(
    ("schema", "code", "said"),
    [
        (json.dumps(Tickets.model_json_schema()), 0, '{"number": 59, "status": "Open"}]}'),
        ('{"properties": {"weather": {"type": "string"}}, "required": ["weather"]}', 3, "weather"),
        ('{"type": "object",\n}', 2, "line 2"),
        ('{"type": "thing"}', 2, "not valid"),
        ('{"properties": {"a": {"$ref": "other.json"}}}', 2, "other.json"),
    ],
)
def test_a_schema_file(site, tmp_path, schema, code, said):
    (tmp_path / "schema.json").write_text(schema, encoding="utf-8-sig")
    command = [
        sys.executable,
        "-m",
        "deftly",
        "run",
        "--url",
        site.add(LISTS["next"]),
        "--schema",
        tmp_path / "schema.json",
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, said in (done.stderr if code else done.stdout)) == (code, True)
