"""Each provider's real library against a loopback server."""

import json
import socket
from types import SimpleNamespace

import pytest
from model_server import Fault, advice

import deftly
from deftly.models.llm import chat
from deftly.models.llm.providers import KEYS, Settings, open_chat
from deftly.models.llm.sight import SIGHTS, sight_of
from deftly.policies.goals.consulting import Adviser, Question

MODELS = ["ollama:m", "openai:m", "anthropic:m", "gemini:m"]
SCREEN = deftly.Screen(tuple(deftly.Element(ref, "button", f"Button {ref}") for ref in ("b", "c")))
GOOD = advice("click", ref="c")


@pytest.fixture(autouse=True)
def on_loopback(llm, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in ("DEFTLY_API_KEY", "GOOGLE_API_KEY", "OPENROUTER_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    for provider in ("openai", "anthropic", "gemini"):
        monkeypatch.setenv(KEYS[provider][0], f"key-of-{provider}")
    for name in ("OLLAMA_HOST", "OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL"):
        monkeypatch.setenv(name, llm.origin)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def consult(model, screen=SCREEN, **settings):
    calls = []
    hands = SimpleNamespace(seconds_left=lambda: 60, count_call=lambda _, *counts: calls.append(counts[:2]))
    question = Question("planner", "Goal: x", "Plan.", ("click", "none"), "x")
    return Adviser(open_chat(model, Settings(**settings))).advise(question, screen, hands)[0], calls


@pytest.mark.parametrize("model", MODELS)
def test_the_schema_lists_only_the_refs_on_screen(llm, model):
    llm.will_say(GOOD)
    reply, calls = consult(model)
    assert (reply.action, reply.ref, calls, len(llm.paths)) == ("click", "c", [(100, 10)], 1)
    assert '"enum": ["none", "b", "c"]' in json.dumps(llm.bodies[0])
    assert model == "ollama:m" or f"key-of-{model[:-2]}" in str(llm.headers[0])


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("", "empty"),
        ("I would click c", "JSON"),
        (advice("click", ref="zz"), "not on the screen"),
        (advice("click"), "needs a ref"),
        (advice(), "neither"),
        (Fault(text='{"action": "cl', ending="cut"), "cut off"),
        (Fault(text="No.", ending="refused"), "refused|JSON"),
        (Fault(429, "slow down"), "429"),
        (Fault(503, "loading"), "503"),
    ],
)
def test_a_bad_answer_is_tried_again_and_then_explained(llm, model, bad, cause):
    llm.will_say(bad, GOOD)
    assert consult(model)[0].ref == "c"
    llm.will_say(bad)
    with pytest.raises(deftly.ModelError, match=cause):
        consult(model)
    assert len(llm.bodies) <= 4


@pytest.mark.parametrize("model", MODELS)
def test_a_time_out_a_bad_key_and_a_missing_model(llm, model):
    llm.will_say(Fault(delay=1))
    with pytest.raises(deftly.ModelError, match="no answer within"):
        consult(model, seconds=0.2)
    for status, cause in ((401, "refused the key"), (404, "not found")):
        llm.will_say(Fault(status, f"wrong key-of-{model[:-2]}"))
        with pytest.raises(deftly.SetupError, match=cause) as caught:
            consult(model)
        assert len(llm.bodies) == 1
        assert model == "ollama:m" or "key-of" not in str(caught.value)


def test_an_overfull_context_shrinks_the_screen(llm):
    long = deftly.Screen(tuple(deftly.Element(f"t{n}", "text", f"Line {n}") for n in range(2000)))
    overfull = Fault(400, "the input length exceeds the context length")
    llm.will_say(overfull, advice(steps=["Save"]))
    consult("ollama:m", long)
    assert len(llm.texts[1]) < 0.7 * len(llm.texts[0])
    llm.will_say(overfull)
    with pytest.raises(deftly.ModelError, match="too small"):
        consult("ollama:m", long)


def test_thoughts_and_fences_around_the_object_are_ignored(llm):
    llm.will_say('<think>{no}</think>```json\n{"action": "click", "ref": "button#b"}\n```')
    assert consult("ollama:m")[0].ref == "b"


def test_ollama_gets_a_context_and_may_not_truncate(llm):
    llm.will_say(GOOD)
    consult("ollama:m")
    (body,) = llm.bodies
    assert (body["options"]["num_ctx"], body["truncate"], body["shift"], body["stream"]) == (4096, False, False, False)


def test_a_base_url_gets_no_key_that_was_not_meant_for_it(llm, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "org-private")
    llm.will_say(GOOD)
    consult("openai:m", base_url=f"{llm.origin}/v1")
    monkeypatch.setenv("DEFTLY_API_KEY", "own")
    consult("openai:m", base_url=f"{llm.origin}/v1")
    assert [each.get("authorization") for each in llm.headers] == [None, "Bearer own"]
    assert llm.paths == ["/v1/chat/completions"] * 2
    assert "org-private" not in str(llm.headers)
    assert not llm.bodies[0].get("stream")


def test_keys_come_from_a_dot_env_file_or_are_missed(llm, monkeypatch, tmp_path):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    with pytest.raises(deftly.SetupError, match="ANTHROPIC_API_KEY"):
        consult("anthropic:m")
    (tmp_path / ".env").write_bytes('\ufeffexport ANTHROPIC_API_KEY="saved"\r\n'.encode())
    llm.will_say(GOOD)
    consult("anthropic:m")
    assert llm.headers[0]["authorization"] == "Bearer saved"


def test_a_server_that_is_down_is_named(monkeypatch):
    monkeypatch.setattr(chat, "FIRST_PAUSE", 0)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        for model in ("openai:m", "ollama:m"):
            with pytest.raises(deftly.SetupError, match="is running"):
                consult(model, base_url=f"http://127.0.0.1:{unused.getsockname()[1]}")


def test_local_pulls_only_with_consent(llm, monkeypatch):
    llm.will_say()
    llm.installed = [{"name": "qwen3.5:9b", "remote_host": "https://cloud.example"}]
    with pytest.raises(deftly.SetupError, match="ollama pull"):
        open_chat("local", Settings())
    assert "/api/pull" not in llm.paths
    told = []
    assert open_chat("local", Settings(ask=lambda _: "y", progress=told.append)).name == "ollama:qwen3.5:9b"
    assert [each["status"] for each in told] == ["pulling", "success"]
    monkeypatch.setenv("OLLAMA_HOST", "models.example")
    with pytest.raises(deftly.SetupError, match="another machine"):
        open_chat("local", Settings())


@pytest.mark.parametrize("written", ["gpt", "qwen3.5:9b", "ollama:", ""])
def test_a_model_needs_its_provider(written):
    with pytest.raises(deftly.BadInput, match="PROVIDER:NAME"):
        open_chat(written, Settings())


@pytest.mark.parametrize(
    ("model", "written"),
    [
        ("qwen3.5:9b", "750, 250"),
        ("gemini-3-pro", "250,750"),
        ("claude-sonnet-5-6", "(960, 180)"),
        ("qwen2.5vl", "945 175"),
    ],
)
def test_each_family_points_in_its_own_way(model, written):
    assert sight_of(model).point_on((1920, 1080), written) == (1440, 270)
    assert SIGHTS["1000"].point_on((1920, 1080), "1200, 5") is None
    assert sight_of("llama3.2:3b") is None
