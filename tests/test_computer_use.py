"""Computer-use models, through the providers' real SDKs. Their replies are scripted at the wire."""

import json

import pytest
from computer_server import ComputerServer
from support import js, records

import deftly

PAGE = """<style>body{margin:0;height:3000px} body>*{position:fixed;left:0;width:200px;height:40px;margin:0}</style>
<input id=who aria-label=Name style=top:0><button style=top:50px onclick="out.textContent = 'Stored ' + who.value">Keep</button>
<button style=top:100px onclick="gone = 1">Delete account</button><p id=out style=top:150px></p>
<script>seen = []; for (const kind of ["mousedown", "mouseup", "dblclick", "keydown"]) addEventListener(kind, (event) =>
seen.push([kind, event.key ?? `${event.button}@${event.clientX},${event.clientY}`, event.shiftKey ? "shift" : ""].join(" ").trim()))</script>"""
DONE = "RESULT: done\nPROOF: Stored Ada"
CLAUDE = [
    ("left_click", {"coordinate": [50, 20]}),
    ("type", {"text": "Ada"}),
    ("left_click", {"coordinate": [50, 70]}),
    ("screenshot", {}),
]
OPENAI = [
    ("click", {"button": "left", "x": 50, "y": 20}),
    ("type", {"text": "Ada"}),
    ("click", {"button": "left", "x": 50, "y": 70}),
]


@pytest.fixture(scope="module")
def server():
    with ComputerServer() as running:
        yield running
        running.shutdown()


@pytest.fixture
def opened(server, site, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", server.origin)

    def using(model, *programs, **options):
        options |= (
            {"model": f"anthropic:{model}"}
            if "claude" in model
            else {"model": f"openai:{model}", "base_url": server.origin}
        )
        return (
            deftly.desktop(*programs, computer_use=True, **options)
            if programs
            else deftly.browser(site.add(PAGE), computer_use=True, **options)
        )

    return using


@pytest.mark.parametrize(
    "model", ["claude-sonnet-5-6", "claude-opus-4-6", "claude-haiku-4-5", "gpt-5.6", "computer-use-preview"]
)
def test_each_tool_version_does_a_task_and_is_audited(opened, server, model):
    server.will_say(
        *([CLAUDE] if "claude" in model else [OPENAI] if "gpt" in model else [[each] for each in OPENAI]), DONE
    )
    with opened(model) as app:
        result = app.do("Store the name Ada")
        assert js(app, "out.textContent") == "Stored Ada"
    assert [(each["action"], each["decider"]) for each in records(result.log) if each["event"] == "action"][1:] == [
        (action, "computer-use model") for action in ("click_at 50 20", 'write "Ada"', "click_at 50 70")
    ]


def test_every_action_of_the_toolset_is_made(opened, server):
    at = {"coordinate": [400, 300]}
    server.will_say(
        [
            ("right_click", at),
            ("middle_click", {"text": "shift"}),
            ("double_click", at),
            ("triple_click", at),
            ("mouse_move", {"coordinate": [410, 310]}),
        ],
        [
            ("left_mouse_down", {}),
            ("left_mouse_up", {}),
            ("left_click_drag", {"start_coordinate": [500, 300], "coordinate": [600, 350]}),
            ("cursor_position", {}),
        ],
        [
            ("key", {"text": "Page_Up", "repeat": 2}),
            ("hold_key", {"text": "a", "duration": 0}),
            ("wait", {"duration": 0}),
            ("zoom", {"region": [0, 0, 200, 100]}),
        ],
        [("scroll", {"scroll_direction": "down", "scroll_amount": 3})],
        CLAUDE,
        DONE,
    )
    with opened("claude-sonnet-5-6") as app:
        app.do("Store the name Ada")
        seen = js(app, "seen")
        assert js(app, "scrollY") == 300
    assert {
        "mousedown 2@400,300",
        "mousedown 1@400,300 shift",
        "dblclick 0@400,300",
        "mousedown 0@410,310",
        "mouseup 0@600,350",
        "keydown a",
    } < set(seen)
    assert (seen.count("keydown PageUp"), seen.count("mousedown 0@400,300")) == (2, 5)
    assert "X=600, Y=350" in json.dumps(server.bodies[-1]) and '"is_error": true' not in json.dumps(server.bodies[-1])


def test_every_action_of_openais_tool_is_made(opened, server):
    at = {"x": 400, "y": 300}
    path = [{"x": 500, "y": 300}, {"x": 550, "y": 380}, {"x": 600, "y": 350}]
    server.will_say(
        [
            ("double_click", at),
            ("click", at | {"button": "wheel", "keys": ["SHIFT"]}),
            ("move", at),
            ("drag", {"path": path}),
            ("keypress", {"keys": ["SHIFT", "ARROWLEFT"]}),
        ],
        [("scroll", at | {"scroll_x": 0, "scroll_y": 250}), ("screenshot", {}), ("wait", {}), *OPENAI],
        DONE,
    )
    with opened("gpt-5.6") as app:
        app.do("Store the name Ada")
        assert {
            "dblclick 0@400,300",
            "mousedown 1@400,300 shift",
            "mouseup 0@600,350",
            "keydown ArrowLeft shift",
        } < set(js(app, "seen"))
        assert js(app, "scrollY") == 250


def test_an_error_goes_back_to_the_model_and_stops_its_turn(opened, server):
    server.will_say(
        [("left_click", {"coordinate": [5000, 20]}), ("type", {"text": "Oops"})],
        [("key", {"text": "Hyper_Z"})],
        {"stop": "pause_turn"},
        {"stop": "max_tokens"},
        CLAUDE,
        DONE,
    )
    with opened("claude-sonnet-5-6") as app:
        app.do("Store the name Ada")
    assert all(cause in json.dumps(server.bodies[2]) for cause in ("outside the screen", "is not a key"))


def test_done_needs_proof_and_steps_are_capped(opened, server):
    with opened("claude-sonnet-5-6", max_steps=3) as app:
        server.will_say(DONE)
        with pytest.raises(deftly.Unverified, match="exact words"):
            app.do("Store the name Ada")
        server.will_say(*([("mouse_move", {"coordinate": [x, 300]})] for x in range(300, 310)))
        with pytest.raises(deftly.StepLimit):
            app.do("Store the name Ada")
        server.will_say({"stop": "refusal"})
        with pytest.raises(deftly.ModelError, match="refused"):
            app.do("Store the name Ada")


def test_guards_and_safety_checks_wait_for_a_person(opened, server):
    answers = [None, None, "y"]
    with opened("gpt-5.6", person=lambda _: answers.pop(0)) as app:
        for turn in (
            [("click", {"button": "left", "x": 50, "y": 120})],
            [("warn", {"id": "1", "message": "Odd text"}), *OPENAI],
        ):
            server.will_say(turn, DONE)
            with pytest.raises(deftly.NeedsPerson):
                app.do("Store the name Ada")
        assert js(app, "[window.gone, who.value]") == [None, ""]
        server.will_say(turn, DONE)
        assert app.do("Store the name Ada").status == "done"


def test_a_secret_is_typed_and_never_sent(opened, server):
    server.will_say([CLAUDE[0], ("type", {"text": "{WORD}"}), *CLAUDE[2:]], "RESULT: done\nPROOF: Stored")
    with opened("claude-sonnet-5-6", secrets={"WORD": "tulip-7"}) as app:
        app.do("Store {WORD}")
        assert js(app, "who.value") == "tulip-7"
    assert "tulip-7" not in json.dumps(server.bodies) + app.log.read_text()


def test_it_works_in_the_sandbox(opened, server, tmp_path):
    (file := tmp_path / "note.txt").touch()
    server.will_say(
        [("type", {"text": "Привет"}), ("key", {"text": "ctrl+s"}), ("screenshot", {})], "RESULT: done\nPROOF: Привет"
    )
    with opened("claude-sonnet-5-6", f"mousepad {file}", share=tmp_path) as app:
        app.do("Write a greeting and save it")
    assert file.read_text("utf-8") == "Привет"
