import json
import subprocess
import sys

import pytest
from conftest import Site
from hypothesis import given
from hypothesis import strategies as st
from model_server import advice, plan
from support import js

import deftly
from deftly.data.recordings import Entry, Expect, Move, Recording, Say, Target, parse_recording

ROWS = ["Ada Byrne", "Greta Novak", "Omar Haddad"]
TASK = (
    "Click Edit in the Greta Novak row\nSet the phone to 555-0177\nClick Save and check that a success message is shown"
)


def people(
    rows=ROWS, edit="Edit", phone="Phone", save="<button>Save</button>", extra="", saved="The contact was saved."
):
    table = "".join(
        f"<tr><td>{name}<td>Oslo<td><button onclick=\"who = '{name}'; f.hidden = false\">{edit}</button>"
        for name in rows
    )
    return f"""<title>People</title><table><thead><tr><th>Name<th>City<th></thead>{table}</table>
    <form id=f hidden onsubmit="did.push([who, p.value, event.submitter.textContent]); out.textContent = '{saved}'; return false">
    <label>{phone} <input id=p></label> <label>Fax <input></label> {save} <button>Save and add another</button></form>
    <p id=out role=status></p>{extra}<script>did = []</script>"""


@pytest.fixture(scope="module")
def recorded(site, tmp_path_factory):
    file = tmp_path_factory.mktemp("tape") / "people.deftly"
    with deftly.browser(site.add(people()), record=file) as app:
        app.do(TASK)
    return file.read_text()


@pytest.fixture
def tape(recorded, tmp_path):
    (tmp_path / "people.deftly").write_text(recorded)
    return tmp_path / "people.deftly"


def cli(*arguments):
    return subprocess.run([sys.executable, "-m", "deftly", *map(str, arguments)], capture_output=True, text=True)


POPUP = "<div style='position:fixed;inset:0;background:#fff'>News! <button>Subscribe</button><button onclick=parentNode.remove()>No thanks</button></div>"


@pytest.mark.parametrize(
    ("html", "repaired"),
    [
        (people(), ""),
        (people([*ROWS[::-1], "Greta Novakova"]), ""),
        (f"<main><div><div>{people()}</div></div></main>", ""),
        (people(extra=POPUP), ""),
        (people(phone="Telephone"), '+  type textbox "Telephone"'),
        (people(edit="Modify"), '+  click button "Modify" row="Greta Novak"'),
        (people(saved="Your changes were saved successfully."), "+  expect message"),
    ],
    ids=["same", "reordered", "wrapped", "pop-up", "field renamed", "button renamed", "message reworded"],
)
def test_a_changed_page_is_repaired_and_the_file_left_alone(page, tape, recorded, html, repaired):
    app = page(html)
    result = app.replay(tape)
    assert js(app, "did") == [["Greta Novak", "555-0177", "Save"]]
    assert repaired in result.diff if repaired else result.diff == ""
    assert tape.read_text() == recorded


@pytest.mark.parametrize(
    "html",
    [
        people(["Ada Byrne", "Greta Novakova"]),
        people(save=""),
        people(edit="Delete"),
        people(phone="Salary"),
        people([*ROWS, "Greta Novak"]),
    ],
    ids=["row gone", "button gone", "other action", "other field", "two rows"],
)
def test_a_lookalike_is_not_acted_on(page, tape, html):
    app = page(html)
    with pytest.raises(deftly.Unsure):
        app.replay(tape)
    assert js(app, "did") == []


@pytest.mark.parametrize("message", ["Please wait", "The contact was deleted."])
def test_what_should_follow_must_follow(page, tape, message):
    with pytest.raises(deftly.Unverified, match="expects the message"):
        page(people(saved=message)).replay(tape)


def test_the_command_line_overrides_and_updates(site, tape):
    tape.write_bytes(
        tape.read_text().replace('"{phone}"', '"{phone}"  # ours').replace("\n", "\r\n").encode("utf-8-sig")
    )
    tape.write_bytes(
        tape.read_bytes().replace(b"\r\nend", b"optional Click Accept cookies\r\nread the telephone\r\nend")
    )
    done = cli("replay", tape, "--url", site.add(people(phone="Telephone")), "--var", "phone=1 {2}", "--update")
    assert (done.returncode, done.stdout) == (0, "1 {2}\n")
    assert b'"Telephone"' in tape.read_bytes()
    assert b'value="{phone}"  # ours\r\n' in tape.read_bytes()


def test_a_password_becomes_a_secret_that_must_be_granted(tmp_path, monkeypatch):
    file = tmp_path / "demo.deftly"
    assert cli("run", "--demo", "--record", file).returncode == 0
    assert ("tulip-7" in file.read_text(), "secret PASSWORD" in file.read_text()) == (False, True)
    monkeypatch.setenv("PASSWORD", "tulip-7")
    assert "--secret PASSWORD" in cli("replay", file).stderr
    assert cli("replay", file, "--secret", "PASSWORD", "--var", "price=7.25").stdout == "7.25\n"


def test_a_goal_replays_without_its_model(site, llm, tmp_path):
    llm.will_say(
        advice("click", r"Greta Novak \| Oslo \| \[button#(\w+)", steps=["Set the phone to 555-0177", "Click Save"]),
        advice("done", proof="The contact was saved"),
        plan("never asked"),
    )
    with deftly.browser(site.add(people()), model="openai:m", base_url=llm.origin, record=tmp_path / "g") as app:
        app.do("Give our newest colleague the number 555-0177")
    result = json.loads(cli("replay", tmp_path / "g", "--json").stdout)
    assert (result["status"], [step["decider"] for step in result["steps"]], len(llm.texts)) == (
        "done",
        ["replay"] * 3,
        2,
    )


def test_a_model_plans_again_from_the_step_that_broke(site, llm, tape):
    llm.will_say(advice("click", r'button#(\w+) "Onward'), advice("done", proof="The contact was saved"))
    with deftly.browser(site.add(people(save="<button>Onward</button>")), model="openai:m", base_url=llm.origin) as app:
        assert [step.decider for step in app.replay(tape).steps] == ["replay", "replay", "planner"]


def test_targets_cross_frames_and_shadow_roots(site, tmp_path):
    inner = (
        "<div id=h></div><script>h.attachShadow({mode: 'closed'}).innerHTML = '<label>Code <input></label>'</script>"
    )
    with Site("localhost") as other:
        frames = [f"<iframe title={name} src={other.add(inner)}></iframe>" for name in ("Billing", "Shipping")]
        with deftly.browser(site.add("".join(frames)), record=tmp_path / "f") as app:
            app.act(f"type {[each.ref for each in app.look().elements if each.name == 'Code'][1]} X12")
        with deftly.browser(site.add("".join(frames[::-1]))) as app:
            app.replay(tmp_path / "f")
            assert [each.value for each in app.look().elements if each.name == "Code"] == ["X12", ""]
        other.shutdown()


def test_a_step_by_position_stays_one(site, tmp_path):
    with deftly.browser(site.add(people()), record=tmp_path / "p") as app:
        app.do("Click Edit in the first row")
    with deftly.browser(site.add(people(ROWS[::-1]))) as app:
        app.replay(tmp_path / "p")
        assert js(app, "who") == "Omar Haddad"


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("deftly-recording 1", "deftly-recording 2", "line 1: version 2"),
        ("deftly-recording 1", "Click Save", "line 1: this is not"),
        ('click button "Save"', 'exec button "Save"', "'exec' is not"),
        ('click button "Save"', "click button “Save”", "straight"),
        ('click button "Save"', "click", "a target is"),
        ("\nend\n", "\n", "cut short"),
    ],
)
def test_a_damaged_recording_is_refused_before_any_action(page, tape, old, new, said):
    tape.write_text(tape.read_text().replace(old, new))
    app = page(people())
    with pytest.raises(deftly.BadInput, match=said):
        app.replay(tape)
    assert js(app, "f.hidden")


def test_a_recording_uploads_nothing_from_afar(page, tmp_path, tmp_path_factory):
    (private := tmp_path_factory.mktemp("far") / "keys.txt").write_text("x")
    for line in (f'step Go\n  upload file "Photo" value="{private}"', f"step Attach {private}"):
        (tmp_path / "u").write_text(f"deftly-recording 1\n{line}\nend\n")
        with pytest.raises(deftly.Blocked):
            page("<input type=file aria-label=Photo>").replay(tmp_path / "u")


def test_nothing_is_overwritten_by_mistake(tmp_path, tape, recorded):
    (tmp_path / "steps.txt").write_text("Click Save")
    assert cli("run", "--demo", "--record", tmp_path / "steps.txt").returncode == 2
    assert cli("run", "--demo", "--record", tape, "Type ada as the username\nClick the unicorn").returncode == 3
    assert ((tmp_path / "steps.txt").read_text(), tape.read_text()) == ("Click Save", recorded)


TARGETS = st.builds(Target, st.sampled_from(["button", "textbox"]), st.text() | st.just("onto"), st.text(), st.text())
ITEMS = (
    st.builds(Move, st.just("type"), st.tuples(TARGETS), st.text())
    | st.builds(Move, st.just("drag"), st.tuples(TARGETS, TARGETS))
    | st.builds(Expect, st.just("page"), st.text())
    | st.builds(Say, st.text(), st.text())
)


@given(st.lists(ITEMS, max_size=4), st.text())
def test_a_recording_survives_its_text(items, value):
    recording = Recording("http://a", {"v": value}, ["S"], [Entry("step", "Do it", items)])
    assert parse_recording(str(recording), "r") == recording


@pytest.mark.parametrize("step", ["Click Save, wait, then check", "The phone is 5, then click Save and check"])
def test_no_check_of_a_step_is_skipped(page, tmp_path, step):
    lines = ['  type textbox "Phone" value="5"', '  click button "Save"', "  look"]
    (tmp_path / "r").write_text("\n".join(["deftly-recording 1", f'step {step} that "Stored" is shown', *lines, "end"]))
    with pytest.raises(deftly.CheckFailed, match="Stored"):
        page("<label>Phone <input></label><button onclick=\"this.after('Busy')\">Save</button>").replay(tmp_path / "r")
