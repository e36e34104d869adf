"""The wire against a real server: DEFTLY_TEST_MODEL, with DEFTLY_TEST_BASE_URL and DEFTLY_TEST_VISION if need be."""

import os

import pytest
from support import records

import deftly
from deftly.models.llm.chat import Overfull, Request
from deftly.models.llm.providers import Settings, open_chat

MODEL, BASE_URL, VISION = (os.environ.get(f"DEFTLY_TEST_{name}") for name in ("MODEL", "BASE_URL", "VISION"))
pytestmark = pytest.mark.skipif(not MODEL, reason="DEFTLY_TEST_MODEL names no model")


def test_a_goal_gets_replies_that_fit_the_schema_and_no_false_done(site):
    url = site.add("<canvas></canvas><button>Idle</button>")
    options = {"model": MODEL, "base_url": BASE_URL, "vision": VISION, "max_steps": 2}
    with deftly.browser(url, **options) as app, pytest.raises(deftly.Error) as caught:
        app.do("Put the cheapest kettle in the cart")
    calls = [each for each in records(app.log) if each["event"] == "model"]
    assert not isinstance(caught.value, deftly.SetupError)
    assert all(each["input_tokens"] and "JSON" not in each.get("fault", "") for each in calls)
    assert calls[0]["picture"] or not VISION


def test_a_request_beyond_a_4k_context_is_not_cut_silently():
    with pytest.raises(Overfull):
        open_chat(MODEL, Settings(BASE_URL)).ask(
            Request("Reply.", "one two " * 3000, {"type": "object"}, 10), lambda: 300
        )
