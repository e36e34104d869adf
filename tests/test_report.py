import os
import time

import pytest
from PIL import Image
from support import js, records

import deftly
from deftly.report import write_report
from deftly.session.pruning import prune

EVIL = "</pre><img src=x onerror=document.title='forged'><b id=forged>$title"
PAGE = f"""<label>Token <input style="width:300px"></label><p style="height:1500px" id=p></p>
<button onclick="this.after('Pressed')">Deep</button><script>p.textContent = document.title = `{EVIL}`</script>"""


def test_a_traced_run_is_shown_and_page_text_stays_text(site, app):
    with (
        deftly.browser(site.add(PAGE), trace=True, secrets={"KEY": "Vi0let-91"}) as run,
        pytest.raises(deftly.CheckFailed),
    ):
        run.do('Type {KEY} as the token\nPress Tab\nClick Deep\nCheck that "Absent" is shown')
    report = write_report(run.log)
    assert "Vi0let" not in report.read_text()
    after_typing = next(each for each in records(run.log) if each.get("action") == "press Tab")
    assert max(Image.open(run.log.with_name(after_typing["shot"])).getpixel((200, 18))) < 20
    app.act(f"navigate {report}")
    assert js(app, "[document.getElementById('forged'), document.querySelectorAll('mark').length]") == [None, 2]
    assert js(app, "[...document.images].map((each) => each.naturalWidth)") == [1280] * 4
    assert EVIL in js(app, "document.body.textContent")
    backgrounds = set()
    for scheme in ("light", "dark"):
        app.device.with_page(lambda page, scheme=scheme: page.emulate_media(color_scheme=scheme))
        backgrounds.add(js(app, "getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2


def test_an_ordinary_run_takes_a_picture_only_when_it_fails(site):
    with deftly.browser(site.add(PAGE)) as run:
        run.do("Click Deep")
        assert list(run.log.parent.glob("*.jpg")) == []
        with pytest.raises(deftly.Unsure):
            run.do("Click the unicorn")
    assert len(list(run.log.parent.glob("*.jpg"))) == 1
    run.log.write_text(run.log.read_text()[:-20])
    assert "unicorn" in write_report(run.log).read_text()


def test_old_runs_go_and_their_downloads_stay(tmp_path):
    for name, age in (("1", 9e4), ("2", 9e4), ("3", 0), ("4", 9e4)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "run.jsonl").write_bytes(bytes(100_000))
        os.utime(tmp_path / name / "run.jsonl", (0, time.time() - age))
    (tmp_path / "1" / "downloads").mkdir()
    prune(tmp_path, 150_000)
    assert sorted(str(path.relative_to(tmp_path)) for path in tmp_path.glob("*/*")) == [
        "1/downloads",
        "3/run.jsonl",
        "4/run.jsonl",
    ]
