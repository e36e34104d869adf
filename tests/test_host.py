"""The user's own desktop, played by an Xvfb that the tests start, and the tool with which a chat agent looks at it."""

import asyncio
import base64
import contextlib
import io
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import xcffib
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from mcp import Client, StdioServerParameters
from PIL import Image

import deftly
from deftly.devices.desktop.host import Monitor
from deftly.devices.desktop.xtest import XControls
from deftly.screen_tools import ScreenTool

PROGRAMS = Path(__file__).with_name("programs")


def soon(is_so):
    deadline = time.monotonic() + 20
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextlib.contextmanager
def running(name, *arguments):
    with subprocess.Popen(["/usr/bin/python3", PROGRAMS / name, *map(str, arguments)]) as program:
        try:
            soon(lambda: Monitor().capture().getbbox())
            yield
        finally:
            program.kill()
    soon(lambda: not Monitor().capture().getbbox())


def test_the_desktop_is_driven_by_its_pixels_until_the_panic_key(display, tmp_path):
    with running("form.py", tmp_path / "out"), deftly.desktop(host=True) as app:
        app.do("Type Ada as the visitor name\nClick Save")
        assert json.loads((tmp_path / "out").read_text()) == ["Ada", False]
        person = XControls(connection := xcffib.connect(), lambda: None)
        for key, is_down in [
            ("Control", True),
            ("Alt", True),
            ("q", True),
            ("q", False),
            ("Alt", False),
            ("Control", False),
        ]:
            person.key(key, is_down)
        connection.core.GetInputFocus().reply()
        with pytest.raises(deftly.Cancelled, match=r"Ctrl\+Alt\+Q"):
            app.do("Wait for the screen to show Goodbye\nTick Print a badge")
        connection.disconnect()


def test_a_second_monitor_is_captured_and_clicked_at_its_offset(display, tmp_path):
    halves = [("left", "640/169x800/211+0+0", "screen"), ("right", "640/169x800/211+640+0", "none")]
    for half in halves:
        subprocess.run(["xrandr", "--setmonitor", *half], check=True, capture_output=True)
    try:
        right = next(number for number in (1, 2) if Monitor(number).box.x0 == 640)
        with running("events.py", tmp_path / "out"), deftly.desktop(host=True, monitor=right) as app:
            assert app.look().size == (640, 800)
            app.act("click_at 100 200")
        assert "down 1 740 200" in (tmp_path / "out").read_text()
        with pytest.raises(deftly.BadInput, match="no monitor 3"):
            deftly.desktop(host=True, monitor=3)
    finally:
        for name, *_ in halves:
            subprocess.run(["xrandr", "--delmonitor", name], capture_output=True)


def test_the_users_screen_needs_their_word_and_wayland_is_explained(display, monkeypatch):
    for ask in (deftly.desktop, deftly.screen_tool):
        with pytest.raises(deftly.BadInput, match="host"):
            ask()
    assert subprocess.run([sys.executable, "-m", "deftly", "describe"], capture_output=True).returncode == 2
    monkeypatch.setenv("XDG_SESSION_TYPE", "wayland")
    with pytest.raises(deftly.SetupError, match=r"Wayland.*--app"):
        deftly.desktop(host=True)


def test_a_sandbox_can_be_watched(display):
    def white(picture):
        return (np.asarray(picture) == 255).all(2).sum()

    with deftly.desktop("mousepad", show=True) as app:
        soon(lambda: 0 < white(Monitor().capture()) - white(app.picture()) + 3000 < 6000)
    soon(lambda: not Monitor().capture().getbbox())


def test_a_picture_is_fitted_to_its_budget_and_never_prints_as_base64():
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 255, (2160, 3840, 3), np.uint8))
    block = ScreenTool(lambda: noise, None)()
    picture = Image.open(io.BytesIO(base64.b64decode(block["base64"])))
    assert len(block["base64"]) <= 200_000 and picture.width * picture.height <= 1280 * 800
    assert len(f"{block} {[block]}") < 200


def test_a_vision_model_describes_with_no_tools_and_cannot_echo_base64(display, llm):
    llm.will_say(json.dumps({"description": f"A dark screen {'QUJD' * 200}"}))
    assert (
        deftly.screen_tool(host=True, model="openai:eyes", base_url=llm.origin)("Is it dark?")
        == "A dark screen (encoded data)"
    )
    (body,) = llm.bodies
    assert "tools" not in body and body["messages"][-1]["content"][1]["image_url"]["url"].startswith("data:image/jpeg")


@pytest.mark.parametrize("describe", [True, False])
def test_a_langchain_agent_looks_at_the_screen(display, llm, tmp_path, describe):
    llm.will_say({"name": "look_at_screen", "arguments": "{}"}, "It is a form.")
    model = ChatOpenAI(model="m", base_url=llm.origin, api_key="none")
    agent = create_agent(model, [deftly.screen_tool(host=True, describe=describe).for_langchain()])
    with running("form.py", tmp_path / "out"):
        assert (
            agent.invoke({"messages": [("user", "What is on my screen?")]})["messages"][-1].content == "It is a form."
        )
    seen = llm.bodies[-1]["messages"][-1]["content"]
    assert '"Visitor name"' in seen if describe else [part["type"] for part in seen] == ["image_url"]


def test_an_mcp_client_may_be_allowed_only_to_look(display, tmp_path):
    async def converse():
        arguments = ["-m", "deftly", "mcp", "--host", "--look-only"]
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        ) as client:
            tools = [tool.name for tool in (await client.list_tools()).tools]
            return tools, [
                (await client.call_tool("look_at_screen", {"describe": each})).content[0] for each in (False, True)
            ]

    with running("form.py", tmp_path / "out"):
        tools, (picture, words) = asyncio.run(converse())
    assert (tools, picture.type) == (["look_at_screen"], "image")
    assert "Nothing saved yet" in words.text


def test_watching_speaks_only_of_a_real_change(display, tmp_path):
    command = [sys.executable, "-m", "deftly", "describe", "--host", "--watch", "--every", "0.2"]
    with running("form.py", tmp_path / "out"), subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as watcher:
        try:
            while "Nothing saved yet" not in (line := watcher.stdout.readline()):
                assert line
            with deftly.desktop(host=True) as app:
                app.do("Click Save")
            assert 'new: "The visitor was saved"' in watcher.stdout.readline()
        finally:
            watcher.kill()
