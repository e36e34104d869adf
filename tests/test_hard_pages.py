"""Pages on which agents tend to claim success wrongly."""

import psutil
import pytest
from support import js, records, ref

import deftly

SAYS = "<p id=out></p><script>say = (text) => out.textContent = text</script>"
FORM = f"<label>Card holder <input id=f></label> <button onclick=\"say('Kept ' + f.value)\">Save</button>{SAYS}"
PDF = b"%PDF-1.1\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj 2 0 obj<</Type/Pages/Kids[]/Count 0>>endobj\ntrailer<</Root 1 0 R>>"


def frame(url):
    return f"<iframe src={url} style='width:600px;height:300px;border:9px solid'></iframe>"


@pytest.mark.parametrize("hosts", ["same", "other", "other same", "same other"])
def test_frames(page, site, other_site, hosts):
    html = FORM
    for host in hosts.split():
        html = "<p style='height:900px'>Above</p>" + frame((site if host == "same" else other_site).add(html))
    app = page(html)
    app.do("Type Ada as the card holder, then save")
    assert "Kept Ada" in str(app.look())


def test_a_frame_that_navigates_to_another_site(page, site, other_site):
    app = page(frame(site.add(f"<a href='{other_site.add(FORM)}?delay=0.2'>Continue</a>")))
    assert "Card holder" in str(app.do("Click Continue").steps[0])


def test_a_frame_that_an_action_adds(page, other_site):
    app = page(
        f"<button onclick=\"document.body.insertAdjacentHTML('beforeend', `{frame(other_site.add(FORM) + '?delay=0.2')}`)\">Pay</button>"
    )
    assert "Card holder" in str(app.act(f"click {ref(app, 'Pay')}"))


@pytest.mark.parametrize("mode", ["open", "closed"])
@pytest.mark.parametrize("tag", ["div", "my-box"])
def test_shadow_roots(page, mode, tag):
    app = page(f"""<{tag} id=a></{tag}><{tag} id=b></{tag}>{SAYS}<script>for (const [host, name] of [[a, 'Billing'], [b, 'Shipping']]) {{
        const root = host.attachShadow({{mode: '{mode}'}});
        root.innerHTML = `<section><h2>${{name}}</h2><label>City <input></label><button>Save</button></section>`;
        root.querySelector('button').onclick = () => say(name + ' ' + root.querySelector('input').value) }}</script>""")
    app.do("In the Shipping section, set the city to Oslo\nClick Save in the Shipping section")
    assert js(app, "out.textContent") == "Shipping Oslo"


def test_a_modal_over_a_frame_is_named(page, other_site):
    app = page(
        frame(other_site.add(FORM))
        + "<div id=m hidden style='position:fixed;inset:0;background:#fff'>Session expired</div>"
    )
    save = ref(app, "Save")
    js(app, "m.hidden = false")
    with pytest.raises(deftly.ActionFailed, match="Session expired"):
        app.act(f"click {save}")
    assert "Save" not in str(app.look(whole=True))


@pytest.mark.parametrize(
    "wiring",
    [
        "t.addEventListener('click', go)",
        "t.onclick = go",
        "document.addEventListener('click', (event) => event.target.closest('.tile') && go())",
        "list.addEventListener('click', go)",
    ],
)
def test_a_plain_div_that_listens_is_offered(page, wiring):
    app = page(f"""<p>Prose</p><div id=list><div class=tile id=t>Archive</div><div class=tile>Two</div><div class=tile>Three</div></div>
        {SAYS}<script>const go = () => say('Archived'); {wiring}</script>""")
    assert {element.name: element.role for element in app.look().elements}.items() >= {
        "Archive": "button",
        "Prose": "text",
    }.items()
    assert "Archived" in str(app.do("Click Archive").steps[0])


def test_the_right_region_scrolls(page):
    links = "".join(f"<p><a href=#{n}>Topic {n}</a>" for n in range(60))
    app = page(
        f"<nav id=n style='height:300px;width:200px;overflow:auto'>{links}</nav><p style='height:2000px'>Body</p>"
    )
    assert "region of" in str(app.look())
    app.do("Scroll the sidebar to the bottom")
    assert js(app, "[n.scrollTop > 1000, scrollY]") == [True, 0]
    assert "any further" in str(app.do("Scroll the sidebar down").steps[0])


VIRTUAL = f"""<h1>Tickets</h1><div id=v style="height:400px;overflow:auto"><ul id=rows style="height:30000px;position:relative;margin:0"></ul></div>{SAYS}
<script>for (let i = 0; i < 16; i++) rows.insertAdjacentHTML('beforeend', '<li style="position:absolute"><a href=#></a> <button>Close</button>');
const draw = () => [...rows.children].forEach((row, i) => {{
  const n = Math.min(Math.floor(v.scrollTop / 30), 984) + i + 1;
  row.style.top = (n - 1) * 30 + 'px'; row.firstChild.textContent = 'Ticket ' + n;
  row.firstChild.onclick = () => (say('Opened ' + n), false); row.lastChild.onclick = () => say('Closed ' + n) }});
v.onscroll = draw; draw()</script>"""


@pytest.mark.parametrize(
    ("step", "said"),
    [
        ("Open Ticket 737", "Opened 737"),
        ("Click Close in the Ticket 73 row", "Closed 73"),
        ("Open the last ticket", "Opened 1000"),
    ],
)
def test_a_virtual_list_is_searched_by_scrolling(page, step, said):
    app = page(VIRTUAL)
    assert "scrolls" in str(app.look())
    app.do(step)
    assert js(app, "out.textContent") == said


def test_a_virtual_list_is_not_taken_for_its_drawn_rows(page):
    app = page(VIRTUAL)
    with pytest.raises(deftly.Unsure):
        app.do("Open Ticket 1737")
    with pytest.raises(deftly.Unsure):
        app.read("How many tickets are there?")
    with pytest.raises(deftly.CheckFailed):
        app.check("Ticket 90 is not in the list")
    assert js(app, "out.textContent") == ""


def test_a_ref_dies_when_its_row_is_reused(page):
    app = page(VIRTUAL)
    close = ref(app, "Close", 2)
    js(app, "v.scrollTop = 3000; draw()")
    with pytest.raises(deftly.StaleRef, match="row"):
        app.act(f"click {close}")
    assert js(app, "out.textContent") == ""


def test_a_huge_table_is_read_in_part_and_searched_in_full(page):
    rows = "".join(f"<tr><td>INV-{n}<td>Open<td><button>Approve</button>" for n in range(10000, 15000))
    app = page(
        f"""{SAYS}<table onclick="say(event.target.closest('tr').cells[0].textContent)"><thead><tr><th>Invoice<th>Status<th></thead>{rows}</table>"""
    )
    assert len(app.look().elements) < 150
    app.do("Approve invoice INV-13210")
    assert js(app, "out.textContent") == "INV-13210"
    assert app.read("How many rows are there?") == "5000"


@pytest.mark.parametrize(
    ("answer", "said"),
    [("Confirm", "true"), ("Cancel", "false"), ("Accept the dialog", "true"), ("Dismiss the dialog", "false")],
)
def test_a_confirmation_is_a_screen(page, answer, said):
    app = page(f"<button onclick=\"say(confirm('Delete it?'))\">Delete</button><button>Other</button>{SAYS}")
    app.do("Click Delete")
    assert "Delete it?" in str(app.look())
    with pytest.raises(deftly.Unsure):
        app.do("Click Other")
    app.do(answer)
    assert js(app, "out.textContent") == said


def test_a_prompt_and_an_alert(page):
    app = page(
        f"<button onclick=\"alert('Hello ' + prompt('Your name?'))\">Greet</button><button onclick=\"say('On')\">Next</button>{SAYS}"
    )
    app.do('Click Greet\nType "Ada"\nClick OK\nCheck that "Hello Ada" is shown\nClick Next')
    assert js(app, "out.textContent") == "On"


def test_a_task_does_not_end_on_an_open_question(page):
    app = page("<button onclick=\"confirm('Delete it?')\">Delete</button>")
    with pytest.raises(deftly.NeedsPerson):
        app.do("Click Delete", last=True)
    app.do("Cancel")


@pytest.mark.parametrize(
    "opener",
    ["<a href='{}' target=_blank>Help</a>", "<button onclick=\"window.open('{}', '', 'width=400')\">Help</button>"],
)
def test_tabs_and_popups(site, other_site, opener):
    second = other_site.add("<title>Manual</title><button onclick=window.close()>Finish</button>") + "?delay=0.2"
    with deftly.browser(site.add(f"<title>Start</title>{opener.format(second)}")) as app:
        assert "a new tab opened" in str(app.do("Click Help").steps[0])
        titles = [app.look().title]
        for step in (
            "Go back to the first tab",
            "Switch to the Manual tab",
            "Click Finish",
            "Click Help",
            "Close this tab",
        ):
            app.do(step)
            titles.append(app.look().title)
        assert titles == ["Manual", "Start", "Manual", "Start", "Manual", "Start"]


@pytest.fixture
def report(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "report.pdf").write_bytes(PDF)


@pytest.mark.parametrize(
    ("html", "task"),
    [
        ("<label>Evidence <input type=file id=f></label>", "Attach report.pdf"),
        ("<input type=file id=f hidden><button onclick=f.click()>Browse</button>", "Attach report.pdf"),
        ("<input type=file id=f hidden><button onclick=f.click()>Browse</button>", "Click Browse\nUpload report.pdf"),
        (
            "<p><label>Photo <input type=file></label><p><label>Contract <input type=file id=f></label>",
            "Upload report.pdf as the contract",
        ),
    ],
)
def test_uploads(page, report, html, task):
    app = page(html)
    app.do(task)
    assert js(app, "[f.files[0].name, f.files[0].size]") == ["report.pdf", len(PDF)]


def test_an_upload_that_fails_is_not_done(page, report):
    app = page("<input type=file onchange=\"fetch('/up?status=413', {method: 'POST', body: files[0]})\">")
    with pytest.raises(deftly.BadInput, match=r"absent\.pdf"):
        app.do("Attach absent.pdf")
    with pytest.raises(deftly.ActionFailed, match="413"):
        app.do("Attach report.pdf")


@pytest.mark.parametrize("link", ["href='{}'", "href='{}' download", "href='{}' target=_blank"])
def test_a_download_stays_in_the_run_folder(page, site, link):
    url = (
        site.add("a,b", Content_Type="text/csv", Content_Disposition='attachment; filename="../../evil.csv"')
        + "?delay=0.2"
    )
    app = page(f"<a {link.format(url)}>Export</a>")
    result = app.do("Click Export")
    (file,) = result.files
    assert (file.parent, file.read_text()) == (app.log.parent / "downloads", "a,b")
    assert f"(3 bytes) to {file}" in str(result.steps[0])


@pytest.mark.parametrize("target", ["", "target=_blank"])
def test_a_pdf_is_saved(page, site, target):
    app = page(f"<a href={site.add(PDF, '/terms.pdf', Content_Type='application/pdf')} {target}>Terms</a>")
    assert [file.read_bytes() for file in app.do("Open Terms").files] == [PDF]
    assert "Terms" in str(app.look())


def test_an_app_that_starts_empty_is_waited_for(page):
    assert "Ready" in str(page(f"{SAYS}<script>setTimeout(say, 700, 'Ready')</script>").look())
    assert "[blank]" in str(page("<div></div>").look())


def test_a_page_that_never_rests(page):
    app = page(f"""<p id=clock></p><button>Dead</button><button onclick="say('Alive')">Live</button>{SAYS}<script>
        setInterval(() => clock.textContent = performance.now(), 10);
        (function poll() {{ fetch('/poll?delay=0.05').then(() => setTimeout(poll, 20)) }})();
        (function spin() {{ requestAnimationFrame(spin) }})();
        fetch('/hold?delay=60')</script>""")
    assert app.do("Click Live").steps[0].changes == ('new: "Alive"',)
    with pytest.raises(deftly.Unverified):
        app.do("Click Dead")


@pytest.mark.parametrize(
    ("style", "buttons", "chosen"),
    [
        ("inset:0", ["Accept all", "Manage", "Reject all"], "Reject all"),
        ("inset:0", ["Subscribe", "No thanks"], "No thanks"),
        ("inset:0", ["Alle akzeptieren", "Ablehnen"], "Ablehnen"),
        ("inset:0 0 70% 0", ["Sign up", "×"], "×"),
        ("inset:0", ["Accept all"], None),
    ],
)
def test_a_popup_is_dismissed_by_its_least_committing_choice(page, style, buttons, chosen):
    choices = "".join(
        f"<button onclick='chosen = textContent; parentNode.remove()'>{name}</button>" for name in buttons
    )
    app = page(
        f"{FORM}<div style='position:fixed;{style};background:#eee;padding:60px'><p>We value you</p>{choices}</div><script>chosen = null</script>"
    )
    if chosen:
        app.do("Click Save")
        assert "dismissed a pop-up" in next(each["reason"] for each in records(app.log)[-4:] if "reason" in each)
    else:
        with pytest.raises(deftly.Unsure):
            app.do("Click Save")
    assert js(app, "[chosen, out.textContent]") == [chosen, "Kept " if chosen else ""]


def test_a_dialog_that_the_user_opened_is_not_dismissed(page):
    app = page(
        f"{FORM}<button onclick=d.showModal()>Delete</button><dialog id=d>Sure? <button>Yes</button><button onclick=d.close()>Cancel</button></dialog>"
    )
    with pytest.raises(deftly.Unsure, match="covers"):
        app.do("Click Delete\nClick Save")
    assert js(app, "d.open")


def test_a_browser_that_dies_is_said_to_have_died(site):
    before = set(psutil.Process().children())
    with deftly.browser(site.add(FORM)) as app:
        (driver,) = set(psutil.Process().children()) - before
        driver.children()[0].kill()
        for _ in range(2):
            with pytest.raises(deftly.DeviceLost, match="died"):
                app.do("Click Save")
    assert "died" in records(app.log)[-2]["message"]
