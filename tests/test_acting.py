import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import js, ref

import deftly

SAYS = "<p id=out></p><script>const say = (text) => out.textContent = text</script>"


@pytest.mark.parametrize(
    ("verb", "event"),
    [("click", "click"), ("double_click", "dblclick"), ("right_click", "contextmenu"), ("hover", "mouseenter")],
)
def test_pointer_events_are_real(page, verb, event):
    app = page(f"<p style='height:900px'></p><button on{event}=\"say('trusted ' + event.isTrusted)\">Go</button>{SAYS}")
    assert '"trusted true"' in str(app.act(f"{verb} {ref(app, 'Go')}"))


def test_an_action_says_when_nothing_changed(page):
    app = page("<button>Dead</button>")
    assert str(app.act(f"click {ref(app, 'Dead')}")).endswith("nothing changed")


@pytest.mark.parametrize(
    "work",
    [
        "fetch('/x?delay=0.3').then(r => r.text()).then(() => say('Ready'))",
        "setTimeout(() => fetch('/x?delay=0.1').then(() => setTimeout(say, 100, 'Ready')), 300)",
        "const r = new XMLHttpRequest(); r.open('GET', '/x?delay=0.2'); r.onload = () => say('Ready'); r.send()",
    ],
)
def test_an_action_waits_for_the_work_that_it_started(page, work):
    app = page(f'<button onclick="{work}">Go</button>{SAYS}')
    assert '"Ready"' in str(app.act(f"click {ref(app, 'Go')}"))


def test_a_failed_request_is_reported(page):
    app = page("""<button onclick="fetch('/save?status=500', {method: 'POST'})">Save</button>""")
    assert "POST /save was answered 500" in str(app.act(f"click {ref(app, 'Save')}"))


def test_links_and_history(page, site):
    site.add("<title>Second</title>Arrived", "/second")
    app = page("<title>First</title><a href='/second?delay=0.2'>Next</a>")
    old = ref(app, "Next")
    assert app.act(f"click {old}").screen.title == "Second"
    with pytest.raises(deftly.StaleRef):
        app.act(f"click {old}")
    assert [app.act(move).screen.title for move in ("back", "forward", "reload")] == ["First", "Second", "Second"]


@pytest.mark.parametrize("text", ["Ünï 北京 😀", ' <b>"x" & \\y</b> ', "7", ""])
def test_typing_replaces_the_text_exactly(page, text):
    app = page("<input id=f aria-label=Name value=old>")
    app.act(deftly.data.actions.Type(ref(app, "Name"), text))
    assert js(app, "f.value") == text


def test_typing_that_is_cut_short_fails(page):
    app = page("<input aria-label=Code maxlength=3>")
    with pytest.raises(deftly.ActionFailed, match='holds "abc", not "abcdef"'):
        app.act(f"type {ref(app, 'Code')} abcdef")


@pytest.mark.parametrize("attribute", ["disabled", "readonly"])
def test_a_locked_field_keeps_its_value(page, attribute):
    app = page(f"<input id=f aria-label=Code value=kept {attribute}>")
    with pytest.raises(deftly.ActionFailed, match=r"disabled|read-only"):
        app.act(f"type {ref(app, 'Code')} new")
    assert js(app, "f.value") == "kept"


def test_select_check_press_and_extract(page):
    app = page(f"""<form onsubmit="event.preventDefault(); say('Sent')"><input aria-label=Note value=Hello>
        <select aria-label=Size><option>Small<option>Large</select>
        <label><input type=checkbox id=c style=display:none> Gift</label><button>Send</button></form>{SAYS}""")
    assert 'now holds "Large"' in str(app.act(f"select {ref(app, 'Size')} large"))
    with pytest.raises(deftly.Unsure, match='"Small", "Large"'):
        app.act(f"select {ref(app, 'Size')} Huge")
    assert "now checked" in str(app.act(f"check {ref(app, 'Gift')}"))
    assert "already" in str(app.act(f"check {ref(app, 'Gift')}"))
    assert js(app, "c.checked")
    assert '"Sent"' in str(app.act(f"press Enter {ref(app, 'Note')}"))
    assert app.act(f"extract {ref(app, 'Note')}").answer == "Hello"


def test_a_box_that_refuses_the_tick_fails(page):
    app = page("<label><input type=checkbox onclick='return false'> Agree</label>")
    with pytest.raises(deftly.ActionFailed, match="still off"):
        app.act(f"check {ref(app, 'Agree')}")


def test_scrolling_reports_its_end(page):
    app = page("<p style='height:1000px'>Top</p><p>End</p>")
    assert '"End"' in str(app.act("scroll bottom"))
    assert "any further" in str(app.act("scroll down"))


def test_drag_and_drop(page):
    app = page(f"""<p draggable=true>Card</p>
        <p style='padding:40px' ondragover='event.preventDefault()' ondrop="say('Dropped')">Bin</p>{SAYS}""")
    assert '"Dropped"' in str(app.act(f"drag {ref(app, 'Card')} {ref(app, 'Bin')}"))


def test_wait_for_text(page):
    app = page(f"{SAYS}<script>setTimeout(say, 400, 'Export ready')</script>")
    assert "Export ready" in str(app.act("wait export ready").screen)


def test_a_session_works_from_other_threads_and_inside_an_event_loop(page):
    app = page("<p>Here</p>")

    async def look():
        return app.look()

    with ThreadPoolExecutor(3) as pool:
        screens = [*pool.map(lambda _: app.look(), range(3)), asyncio.run(look())]
    assert all("Here" in str(screen) for screen in screens)
