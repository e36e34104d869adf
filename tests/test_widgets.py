"""Real widget libraries from npm, judged by the value that each library reports."""

import shutil
import subprocess
from pathlib import Path

import pytest
from support import js

import deftly

FOLDER = Path(__file__).with_name("widgets")
DROPDOWNS = ["select2", "tom-select", "react-select", "mui-select", "mui-autocomplete", "ant-select", "ant-search"]


@pytest.fixture(scope="module")
def gallery(site, tmp_path_factory):
    manifest, stamp = FOLDER / "package.json", FOLDER / "node_modules" / ".installed"
    if not stamp.exists() or stamp.read_text() != manifest.read_text():
        subprocess.run(
            ["npm", "install", "--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund"],
            cwd=FOLDER,
            check=True,
        )
        shutil.copy(manifest, stamp)
    out = tmp_path_factory.mktemp("gallery")
    flags = ["--bundle", "--minify", "--jsx=automatic", "--loader:.png=dataurl", "--log-level=error", f"--outdir={out}"]
    subprocess.run([FOLDER / "node_modules/.bin/esbuild", FOLDER / "gallery.jsx", *flags], check=True)
    site.add(
        (out / "gallery.js").read_bytes(),
        "/gallery.js",
        Content_Type="text/javascript; charset=utf-8",
        Cache_Control="max-age=600",
    )
    site.add((out / "gallery.css").read_bytes(), "/gallery.css", Content_Type="text/css")
    return site.add(
        "<link rel=stylesheet href=/gallery.css><h1>Settings</h1><div id=root style='width:500px'></div><script src=/gallery.js></script>"
    )


@pytest.fixture
def widget(app, gallery):
    def show(name):
        app.act(f"navigate {gallery}?widget={name}")
        return app

    return show


@pytest.mark.parametrize("name", DROPDOWNS)
def test_dropdowns(widget, name):
    app = widget(name)
    for country in ("Germany", "Zambia"):
        app.do(f"Set the country to {country}")
        assert js(app, "state") == country
    app.check("the country is Zambia")


@pytest.mark.parametrize("name", DROPDOWNS)
def test_an_option_that_is_not_offered_changes_nothing(widget, name):
    app = widget(name)
    with pytest.raises(deftly.Unsure):
        app.do("Set the country to Atlantis")
    assert js(app, "state") is None


def test_a_short_list_that_listens_as_a_whole_is_not_one_button(page):
    app = page("""<input role=combobox aria-label=Tag id=t onclick="d.hidden = false"><div id=d hidden><ul role=listbox style="margin:0">
        <li role=option>eco<li role=option>handmade<li role=option>winter</ul></div>
        <script>d.addEventListener('click', (event) => { t.value = event.target.textContent.trim(); d.hidden = true })</script>""")
    app.do("Set the tag to eco")
    assert js(app, "t.value") == "eco"


def test_suggestions_under_a_plain_field(widget):
    app = widget("ui-autocomplete")
    app.do("Type Ger into the country field\nChoose Germany")
    assert js(app, "state") == "Germany"


@pytest.mark.parametrize("name", ["flatpickr", "ui-datepicker", "ant-date"])
@pytest.mark.parametrize(("written", "meant"), [("9 March 2027", "2027-03-09"), ("30/11/2025", "2025-11-30")])
def test_date_pickers(widget, name, written, meant):
    app = widget(name)
    app.do(f"Set the start date to {written}")
    assert js(app, "state") == meant


@pytest.mark.parametrize("name", ["nouislider", "mui-slider", "ant-slider"])
def test_sliders(widget, name):
    app = widget(name)
    app.do("Set the volume to 65")
    with pytest.raises(deftly.ActionFailed):
        app.do("Set the volume to 140")
    assert js(app, "state") == 65


@pytest.mark.parametrize("name", ["mui-switch", "ant-switch"])
def test_switches(widget, name):
    app = widget(name)
    app.do("Turn on alerts\nTurn on alerts")
    assert js(app, "state") is True
    app.do("Turn off alerts")
    assert js(app, "state") is False


@pytest.mark.parametrize("name", ["mui-tree", "ant-tree"])
@pytest.mark.parametrize(
    "task", ["Open Documents > Reports > First quarter", "Expand Documents\nExpand Reports\nClick First quarter"]
)
def test_trees(widget, name, task):
    app = widget(name)
    app.do(task)
    assert js(app, "state") == "q1"


@pytest.mark.parametrize(
    ("step", "order"),
    [
        ("Drag Store above Dry", "Wash Store Dry Fold"),
        ("Drag Wash below Fold", "Dry Fold Wash Store"),
        ("Drag Fold to the top", "Fold Wash Dry Store"),
    ],
)
def test_a_sortable_list(widget, step, order):
    app = widget("sortable")
    app.do(step)
    assert js(app, "state") == order


def test_a_rich_text_editor(widget):
    app = widget("quill")
    app.do('Set the description to "Fresh <b>words</b>, typed."')
    assert js(app, "state") == "Fresh <b>words</b>, typed."


@pytest.mark.parametrize(
    ("language", "kind", "written", "held"),
    [
        ("en", "date", "9 March 2027", "2027-03-09"),
        ("en", "date", "25/04/2027", "2027-04-25"),
        ("en-GB", "date", "03/04/2027", "2027-04-03"),
        ("en-US", "date", "03/04/2027", "2027-03-04"),
        ("de", "date", "2027-03-04", "2027-03-04"),
        ("en", "date", "03/04/2027", None),
        ("en", "date", "9 March", None),
        ("en", "date", "31 February 2027", None),
        ("en", "time", "2:30 pm", "14:30"),
        ("en", "month", "March 2027", "2027-03"),
        ("en", "datetime-local", "March 9th, 2027 at 9am", "2027-03-09T09:00"),
        ("en", "number", "$1,200.50", "1200.50"),
        ("de", "number", "1.200", "1200"),
        ("de", "number", "12,5", "12.5"),
        ("", "number", "1,200", None),
        ("en", "number", "a dozen", None),
    ],
)
def test_native_fields_take_values_as_people_write_them(page, language, kind, written, held):
    app = page(f"<html lang='{language}'><label>Value <input id=f type={kind} step=any></label>")
    if held is None:
        with pytest.raises(deftly.Unsure):
            app.do(f'Set the value to "{written}"')
    else:
        app.do(f'Set the value to "{written}"')
    assert js(app, "f.value") == (held or "")


def test_a_date_that_the_field_forgets_is_not_done(page):
    with pytest.raises(deftly.ActionFailed):
        page("<label>Due date <input onblur=\"value = ''\"></label>").do("Set the due date to 9 March 2027")
