import shutil
import subprocess
import sys

from model_server import plan

SHOP = """<label>Password <input type=password id=p></label><button onclick="out.textContent = p.value == 'tulip-7' ? 'Welcome back' : ''">Unlock</button>
<button onclick="out.textContent = 'The kettle was added successfully.'">Add to cart</button><p id=out role=status></p>"""


def run_suite(folder, source, *arguments):
    (folder / "test_shop.py").write_text(f"import pytest\n{source}")
    return subprocess.run(
        [sys.executable, "-m", "pytest", "-q", *arguments], cwd=folder, capture_output=True, text=True
    )


def test_a_suite_written_with_a_model_runs_without_one(site, llm, tmp_path):
    source = f"""
pytestmark = pytest.mark.deftly({site.add(SHOP)!r})

@pytest.mark.parametrize("case", ["a/b", "a:b"])
def test_cart(deftly_app, case):
    deftly_app.do("Type tulip-7 as the password, then click Unlock")
    deftly_app.check('"Welcome back" is shown')
    deftly_app.do("Put the cheapest kettle in the cart")
    deftly_app.check('"The kettle was added" is shown')
"""
    llm.will_say(plan("Click Add to cart", "Check that a success message is shown", "done"))
    assert (
        "2 passed" in run_suite(tmp_path, source, "--deftly-model", "openai:m", "--deftly-base-url", llm.origin).stdout
    )
    recordings = [file.read_text() for file in tmp_path.glob("recordings/test_shop/*.deftly")]
    assert [("tulip-7" in text, 'click button "Add to cart"' in text) for text in recordings] == [(False, True)] * 2
    assert "2 passed" in run_suite(tmp_path, source, "-n", "2").stdout
    assert len(llm.texts) == 2


def test_a_failed_check_shows_the_screen_and_leaves_a_report(site, tmp_path):
    source = f"""
@pytest.fixture(scope="session")
def browser_type_launch_args():
    return {{"executable_path": {shutil.which("chromium") or shutil.which("google-chrome")!r}}}

def test_page(page, deftly_app):
    page.goto({site.add(SHOP)!r})
    deftly_app.do("Click Add to cart")
    assert "added" in page.inner_text("#out")
    deftly_app.check('"Sold out" is shown')
"""
    out = run_suite(tmp_path, source).stdout
    assert all(
        text in out for text in ('"Sold out" is not shown', "The screen held", "The kettle was added", "report.html")
    )


def test_other_suites_import_nothing_heavy(tmp_path):
    source = "import sys\ndef test_light():\n    assert sorted(name for name in sys.modules if name.startswith('deftly')) == ['deftly', 'deftly.pytest_plugin']"
    assert "1 passed" in run_suite(tmp_path, source).stdout
