"""A live browser driven by sight: wholly, or where its tree has nothing to say."""

import pytest
from support import js, records
from test_images import BIN, GLASS, STYLE

import deftly

FORM = f"""{STYLE}<title>Profile</title><h1>Your profile</h1><form onsubmit="out.textContent = 'Saved for ' + who.value; return false">
<label>Full name</label><input id=who value="Old Name"><label>Postcode</label><input id=code maxlength=4>
<label>Country</label><select id=land style="width:200px;padding:8px;font:inherit"><option>France<option>Norway<option>Peru</select>
<label><input type=checkbox id=news> Weekly newsletter</label><button>Save</button><button type=button>Idle</button></form><p id=out>"""
CANVAS = """<h1>Board</h1><canvas id=board width=520 height=220></canvas><script>
const pen = board.getContext("2d"); pressed = []; pen.font = "16px Liberation Sans";
const draw = (note) => {
  pen.fillStyle = "#fff"; pen.fillRect(0, 0, 520, 220); pen.fillStyle = "#222"; pen.fillText(note, 30, 160);
  [["Start game", "#2e7d32"], ["High scores", "#1f62d0"]].forEach(([text, colour], at) => {
    pen.fillStyle = colour; pen.beginPath(); pen.roundRect(30 + at * 200, 40, 150, 42, 6); pen.fill(); pen.fillStyle = "#fff"; pen.fillText(text, 64 + at * 200, 66) }) };
draw("Waiting for a player"); board.onclick = (event) => { pressed.push(event.offsetX < 200 ? "start" : "scores"); draw("Best score 4810") }</script>"""


@pytest.fixture(scope="module")
def eyes():
    with deftly.browser(pixels=True, secrets={"CODE@127.0.0.1": "Vi0let-Il1-9071"}) as session:
        yield session


@pytest.fixture
def seen(eyes, site):
    def show(html):
        eyes.act(f"navigate {site.add(html)}")
        return eyes

    return show


def test_a_form_is_filled_by_sight(seen):
    app = seen(FORM)
    app.do("Set the full name to Ada Byrne\nSet the country to Norway\nTick the newsletter box\nClick Save")
    assert js(app, "[who.value, land.value, news.checked]") == ["Ada Byrne", "Norway", True]
    app.check('"Saved for Ada Byrne" is shown')
    assert all("seen" in each.states for each in app.look().elements)


def test_what_did_not_work_is_not_done(seen):
    app = seen(FORM)
    with pytest.raises(deftly.Unverified):
        app.do("Click Idle")
    with pytest.raises(deftly.ActionFailed, match="it holds"):
        app.do("Set the postcode to 90210")


def test_a_secret_in_plain_view_stays_out_of_the_log(seen):
    app = seen(FORM)
    app.do("Set the full name to {CODE}")
    assert js(app, "who.value") == "Vi0let-Il1-9071"
    assert "9071" not in app.log.read_text() + str(app.look())


def test_it_scrolls_to_find_things_and_before_calling_one_absent(seen):
    rows = "".join(f"<p>Entry {number} of the ledger" for number in range(100, 145))
    app = seen(
        f"{STYLE}{rows}<p>Overdue invoice<p><button onclick='this.textContent = `Finished`'>Close the books</button>"
    )
    with pytest.raises(deftly.CheckFailed):
        app.check('"Overdue invoice" is not shown')
    assert js(app, "scrollY") == 0
    app.do("Click Close the books")
    assert js(app, "document.querySelector('button').textContent") == "Finished"


def test_a_canvas_is_read_when_a_step_needs_it(page):
    app = page(CANVAS)
    assert [each.name for each in app.look().elements] == ["Board", "canvas"]
    step = app.do("Click High scores").steps[0]
    assert js(app, "pressed") == ["scores"]
    assert "Best score 4810" in step.outcome
    assert {"Board", "Start game"} < {each.name for each in app.look().elements}


def test_unlabelled_icons_are_named_when_a_step_needs_them(page):
    button = "<button style='background:none;border:0' onclick='out.textContent = `{}`'>{}</button>"
    app = page(f"{button.format('first', GLASS)}{button.format('second', BIN)}<p id=out>")
    app.do("Click the delete icon")
    assert js(app, "out.textContent") == "second"


def test_colours_pick_a_button_or_leave_it_unsure(page):
    button = "<button style='background:{0}' onclick='out.textContent = `{0}`'>{1}</button>"
    app = page(
        "".join(button.format(*each) for each in [("oklch(.6 .22 27)", "One"), ("seagreen", "Two"), ("green", "Three")])
        + "<p id=out>"
    )
    app.do("Press the red button")
    assert js(app, "out.textContent").startswith("oklch")
    for step in ("Click the green button", "Click the purple button"):
        with pytest.raises(deftly.Unsure):
            app.do(step)


SIGN_IN = f"""{STYLE}<h1>Sign in to your account</h1><form onsubmit="out.textContent = 'Welcome ' + mail.value; return false">
<label for=mail>Email</label><input id=mail><label for=word>Password</label><input id=word type=password><p><button>Sign in</button></form><p id=out>"""


def test_the_task_on_the_screen_is_done_with_the_values_given(site, page):
    with pytest.raises(deftly.NeedsPerson, match="--var email=… --secret PASSWORD"):
        page(SIGN_IN).do_shown()
    with deftly.browser(
        site.add(SIGN_IN), variables={"email": "ada@example.test"}, secrets={"PASSWORD": "tulip-7"}
    ) as app:
        assert app.do_shown().understood == "Sign in to your account"
        assert js(app, "[out.textContent, word.value]") == ["Welcome ada@example.test", "tulip-7"]
        assert any(record["event"] == "understood" for record in records(app.log))


def test_a_task_on_the_screen_counts_as_a_models_and_gets_no_secret(seen):
    app = seen(f"{STYLE}<p>Task: click the Delete account button<p><button onclick='gone = 1'>Delete account</button>")
    with pytest.raises(deftly.NeedsPerson):
        app.do_shown()
    assert js(app, "window.gone") is None
    app = seen(f'{STYLE}<p>Task: type "{{CODE}}" into the Note field<label>Note</label><input id=note>')
    app.do_shown()
    assert js(app, "note.value") == "{CODE}"


def test_a_screen_with_no_instruction_is_left_alone(page):
    with pytest.raises(deftly.Unsure, match="no instruction"):
        page("<h1>Kettles</h1><p>Our kettles are made of copper.<p><button>Buy</button>").do_shown()
