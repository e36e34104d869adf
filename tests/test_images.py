"""Saved screenshots, taken from real Chromium."""

import io
import json
import shutil
import subprocess
import sys

import numpy as np
import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from model_server import advice, plan
from onnx import helper, numpy_helper
from PIL import Image, ImageOps

import deftly
from deftly.contracts.arranging import arranged
from deftly.contracts.tracking import Tracker
from deftly.data.screen import Box, Element, Screen
from deftly.vision import tesseract

STYLE = """<style>body{font:15px/1.5 "Liberation Sans";margin:30px} label{display:block;margin-top:12px}
input:not([type=checkbox]){width:260px;padding:8px;border:1px solid #999;border-radius:4px;font:inherit}
button{padding:9px 22px;border:0;border-radius:5px;color:#fff;font:inherit;background:#1f62d0;margin:14px 14px 0 0}
td,th{padding:8px 24px;text-align:left;border-bottom:1px solid #ccc}</style>"""
LOGIN = f"""{STYLE}<h1>Sign in to your account</h1><label>Email address</label><input><label>Password</label><input type=password>
<label><input type=checkbox checked> Remember me</label><label><input type=checkbox> Weekly newsletter</label>
<button>Sign in</button><button style="background:#d32f2f">Cancel</button><p><a href=#>Forgot your password?</a>"""
TABLE = f"""{STYLE}<table><tr><th>Customer<th>City<th>Total<th>Action
{"".join(f"<tr><td>{a}<td>{b}<td>{c}<td><a href=#>Edit</a>" for a, b, c in [("Ada Byrne", "Oslo", "87.00"), ("Greta Novak", "Brno", "42.50"), ("Tom Reyes", "Lima", "19.25")])}</table>"""
GLASS = '<svg width=24 height=24 fill=none stroke=#333 stroke-width=2><circle cx=10 cy=10 r=7 /><path d="M15 15l7 7"/></svg>'
BIN = '<svg width=24 height=24 fill=none stroke=#333 stroke-width=2><path d="M3 6h18M9 6V3h6v3M5 6l1 16h12l1-16M10 10v8M14 10v8"/></svg>'


@pytest.fixture(scope="module")
def shot(app):
    def take(html, scale=1, size=(800, 560)):
        async def capture(page):
            context = await page.context.browser.new_context(
                viewport={"width": size[0], "height": size[1]}, device_scale_factor=scale
            )
            tab = await context.new_page()
            await tab.set_content(html)
            png = await tab.screenshot(full_page=True)
            await context.close()
            return png

        return Image.open(io.BytesIO(app.device.with_page(capture))).convert("RGB")

    return take


@pytest.fixture(scope="module")
def login(shot, tmp_path_factory):
    file = tmp_path_factory.mktemp("shots") / "login.png"
    shot(LOGIN).save(file)
    return file


def look(picture, **options):
    with deftly.image(picture, **options) as app:
        return app.look()


def controls(screen):
    return [(each.role, each.name, "checked" in each.states) for each in screen.elements if each.is_control]


def cli(*arguments):
    return subprocess.run([sys.executable, "-m", "deftly", *map(str, arguments)], capture_output=True, text=True)


FORM = [
    ("textbox", "Email address", False),
    ("textbox", "Password", False),
    ("checkbox", "Remember me", True),
    ("checkbox", "Weekly newsletter", False),
    ("button", "Sign in", False),
    ("button", "Cancel", False),
    ("link", "Forgot your password?", False),
]


def test_a_form_is_read_with_labels_states_and_colours(login, tmp_path):
    done = cli("look", "--image", login, "--json", "--annotate", tmp_path / "marked.png")
    elements = {each["name"]: each for each in json.loads(done.stdout)["elements"] if each["role"] != "text"}
    assert [elements[name]["color_name"] for name in ("Sign in", "Cancel")] == ["blue", "red"]
    assert np.abs(np.subtract(elements["Cancel"]["color"], (0xD3, 0x2F, 0x2F))).max() < 6
    marked = Image.open(tmp_path / "marked.png")
    assert marked.getpixel(tuple(elements["Cancel"]["box"][2:])) == (0xD6, 0, 0x7F)
    assert controls(look(login)) == FORM


def turned(picture, file):
    exif = Image.Exif()
    exif[0x0112] = 6
    picture.rotate(90, expand=True).save(file, "JPEG", exif=exif, quality=92)


def see_through(picture, file):
    is_ground = (np.asarray(picture) == 255).all(2)
    Image.fromarray(np.where(is_ground[..., None], 0, np.asarray(picture.convert("RGBA"))).astype(np.uint8)).save(
        file, "PNG"
    )


@pytest.mark.parametrize(
    "save",
    [
        lambda picture, file: picture.save(file, "JPEG", quality=70),
        lambda picture, file: picture.save(file, "WEBP"),
        lambda picture, file: picture.convert("L").save(file, "PNG"),
        lambda picture, file: Image.fromarray(np.asarray(picture.convert("L")).astype(np.uint16) * 257).save(
            file, "PNG"
        ),
        lambda picture, file: picture.quantize(128).save(file, "PNG"),
        lambda picture, file: ImageOps.invert(picture).save(file, "PNG"),
        see_through,
        turned,
    ],
    ids=["jpeg", "webp", "grey", "16-bit", "palette", "dark", "alpha", "exif"],
)
def test_a_picture_reads_the_same_however_it_is_saved(login, tmp_path, save):
    save(Image.open(login), tmp_path / "shot")
    assert controls(look(tmp_path / "shot")) == FORM


@pytest.mark.parametrize(("scale", "size"), [(2, (800, 560)), (3, (400, 860)), (2, (1920, 1080))])
def test_a_dense_screen_gives_boxes_in_its_own_pixels(shot, login, scale, size):
    screen, plain = look(shot(LOGIN, scale, size)), look(login)
    assert controls(screen) == FORM
    large, small = (next(each for each in one.elements if each.name == "Cancel") for one in (screen, plain))
    assert large.box.overlap(Box(*(edge * scale for edge in small.box))) > 0.85


def test_a_long_page_is_read_to_its_end(shot):
    rows = "".join(f"<p>Entry number {number} of the ledger" for number in range(100, 220))
    screen = look(shot(f"{STYLE}{rows}<p><button>Finish</button>"))
    assert [each.name for each in screen.elements] == [f"Entry number {n} of the ledger" for n in range(100, 220)] + [
        "Finish"
    ]


@pytest.mark.parametrize("size", [(800, 600), (1, 1), (4000, 3)])
def test_a_blank_picture_is_an_empty_screen(size):
    assert look(Image.new("RGB", size, "white")).elements == ()


def test_bad_files_are_refused_with_their_cause(login, tmp_path):
    (tmp_path / "cut.png").write_bytes(login.read_bytes()[:3000])
    (tmp_path / "text.png").write_text("not a picture")
    Image.new("1", (9000, 9000)).save(tmp_path / "huge.png")
    for name, cause in {
        "cut": "damaged",
        "text": "not a PNG",
        "huge": "more than 64,000,000",
        "absent": "No such file",
    }.items():
        with pytest.raises(deftly.BadInput, match=cause):
            deftly.image(tmp_path / f"{name}.png")


def test_rows_and_columns_are_recovered(shot):
    with deftly.image(shot(TABLE)) as app:
        assert app.read("the total of Greta Novak") == "42.50"
        link, row = app.find("Edit in Tom Reyes's row")[0].element, app.find("Lima")[0].element
        assert (link.name, abs(link.box.y0 - row.box.y0) < 4) == ("Edit", True)
        with pytest.raises(deftly.CheckFailed):
            app.check("the city of Ada Byrne is Lima")


def test_icons_are_named(shot):
    screen = look(
        shot(f"{STYLE}<h2>Inbox</h2><p>Three new messages have come<p style='word-spacing:50px'>{GLASS} {BIN}")
    )
    assert [each.name for each in screen.elements if "icon" in each.states] == ["search", "delete"]


FOREIGN = f"""{STYLE}<p>Order details<p>Настройки учётной записи<p>Сохранить изменения<p>Поиск по каталогу
<p style="font:19px 'DejaVu Sans'">تسجيل الدخول<p style="font:17px 'DejaVu Sans'">שמירת השינויים בחשבון"""


def test_cyrillic_and_arabic_are_read_and_other_scripts_reported(shot):
    screen = look(shot(FOREIGN))
    names = [each.name for each in screen.elements]
    assert names[0] == "Order details"
    assert names[2:] == ["Сохранить изменения", "Поиск по каталогу", "تسجيل الدخول", "(unreadable text)"]
    assert screen.beyond == ("1 line of text not read: its script is not supported",)


def test_without_tesseract_nothing_is_made_up_or_called_absent(shot, monkeypatch):
    picture = shot(FOREIGN)
    monkeypatch.setattr(shutil, "which", lambda _: None)
    monkeypatch.setattr(tesseract, "languages_for", tesseract.languages_for.__wrapped__)
    with deftly.image(picture) as app:
        assert {each.name for each in app.look().elements} == {"Order details", "(unreadable text)"}
        assert "Cyrillic needs tesseract with its rus data" in str(app.look())
        with pytest.raises(deftly.Unsure, match="not read"):
            app.check('"Поиск" is not shown')


def test_a_task_is_planned_and_never_called_done(login):
    done = cli(
        "run",
        "Type ada@example.test as the email\nType tulip-7 as the password\nTick Remember me\nPress the red button",
        "--image",
        login,
    )
    result, cancel = json.loads(done.stdout), next(each for each in look(login).elements if each.name == "Cancel")
    assert (done.returncode, result["status"]) == (0, "planned")
    assert [(each["action"], each["element"]["name"]) for each in result["actions"]] == [
        ("type", "Email address"),
        ("type", "Password"),
        ("click", "Cancel"),
    ]
    assert cancel.box.holds((result["actions"][2]["x"], result["actions"][2]["y"]))
    assert "Press the red button" in result["actions"][2]["reason"]
    assert "Cancel" in result["summary"] and "\n" not in result["summary"]
    assert "tulip-7" not in done.stdout + done.stderr


def test_a_picture_cannot_bear_out_what_follows_an_action(login):
    with deftly.image(login) as app:
        with pytest.raises(deftly.Unsure, match="can't show") as raised:
            app.do("Tick the newsletter box\nCheck that the newsletter box is ticked")
        assert len(raised.value.result.plan) == 1
        with pytest.raises(deftly.CheckFailed):
            app.check("the newsletter box is ticked")


def test_the_task_on_a_picture_becomes_a_plan(login):
    done = cli("run", "--from-screen", "--image", login, "--var", "email=ada@example.test")
    result = json.loads(done.stdout)
    assert result["understood"] == "Sign in to your account"
    assert [(each.get("text"), each["element"]["name"]) for each in result["actions"]][2] == (None, "Sign in")
    assert [each["element"]["name"] for each in result["actions"]][:2] == ["Email address", "Password"]
    assert result["actions"][0]["text"] == "ada@example.test"


def test_a_model_finds_an_implied_task_and_plans_it_once(shot, llm):
    llm.will_say(
        advice("done", text="Refuse the optional cookies"), plan("Click Reject", "Click Something on the next page")
    )
    notice = shot(f"{STYLE}<p>We use cookies to improve this site.<p><button>Accept</button><button>Reject</button>")
    with deftly.image(notice, model="openai:m", base_url=llm.origin) as app:
        result = app.do_shown()
    assert (result.status, result.understood, result.usage.calls) == ("planned", "Refuse the optional cookies", 2)
    assert [each["element"]["name"] for each in result.plan] == ["Reject"]


def test_a_yolo_export_takes_the_detectors_place(login, tmp_path):
    """The model has YOLO11's interface, and always answers with one box around the heading."""
    boxes = np.zeros((1, 6, 8400), np.float32)
    boxes[0, :, 7], boxes[0, :, 8] = (180, 140, 330, 44, 0.0, 0.9), (181, 140, 330, 44, 0.0, 0.6)
    given = helper.make_tensor_value_info("images", onnx.TensorProto.FLOAT, [1, 3, 640, 640])
    found = helper.make_tensor_value_info("output0", onnx.TensorProto.FLOAT, [1, 6, 8400])
    graph = helper.make_graph(
        [helper.make_node("Constant", [], ["output0"], value=numpy_helper.from_array(boxes))], "yolo", [given], [found]
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)
    onnx.save(model, tmp_path / "nameless.onnx")
    helper.set_model_props(model, {"names": "{0: 'text_input', 1: 'Button'}", "imgsz": "[640, 640]"})
    onnx.save(model, tmp_path / "mine.onnx")
    (only,) = (
        each for each in look(login, detector=tmp_path / "mine.onnx").elements if each.role not in ("text", "link")
    )
    assert (only.role, only.name, only.box) == ("button", "Sign in to your account", (19, 28, 431, 82))
    with pytest.raises(deftly.BadInput, match="names no classes"):
        deftly.image(login, detector=tmp_path / "nameless.onnx")


ELEMENTS = st.lists(
    st.builds(
        lambda role, name, x, y, width, height: Element("", role, name, box=Box(x, y, x + width, y + height)),
        st.sampled_from(["text", "link", "textbox", "checkbox", "image"]),
        st.sampled_from(["", "Name", "Total", "12", "Edit"]),
        st.integers(0, 12).map(lambda column: column * 90),
        st.integers(0, 500),
        st.integers(1, 200),
        st.integers(1, 80),
    ),
    max_size=40,
)


@given(ELEMENTS)
def test_arranging_loses_nothing_and_refs_are_unique_and_last(elements):
    ordered, groups = arranged(elements)
    assert sorted(map(repr, ordered)) == sorted(map(repr, elements))
    for place, inner in enumerate(groups):
        for outer in groups[place + 1 :]:
            assert set(inner.span) <= set(outer.span) or set(inner.span).isdisjoint(outer.span)
    tracker = Tracker()
    first, again = (tracker.follow(Screen(ordered, groups)) for _ in range(2))
    assert len(first.places) == len(elements)
    assert first.elements == again.elements
