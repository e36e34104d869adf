"""MCP through the official client, and named sessions through the command line."""

import asyncio
import base64
import json
import os
import signal
import stat
import subprocess
import sys

import psutil
import pytest
from mcp import Client, StdioServerParameters
from mcp.types import ElicitResult

from deftly.cli.named import socket_path

SHOP = """<title>Shop</title><label>Note <input></label><button onclick="out.textContent = 'Gone'; document.cookie = 'a=1'">Delete</button>
<button onclick="setTimeout(() => this.insertAdjacentHTML('afterend', '<a href=#>Late link</a>'), 200)">More</button><p id=out></p><p>Total: 87.00"""


def converse(talk, *options, mode="auto", allow=True):
    async def elicit(_, request):
        assert "Delete" in request.message
        return ElicitResult(action="accept", content={"allow": allow})

    async def main():
        server = StdioServerParameters(
            command=sys.executable, args=["-m", "deftly", "mcp", *options], env=dict(os.environ)
        )
        async with Client(server, mode=mode, elicitation_callback=elicit) as client:

            async def call(tool, **arguments):
                reply = await client.call_tool(tool, arguments)
                return reply.content[0] if tool == "screenshot" else "ERROR " * reply.is_error + reply.content[0].text

            await talk(call)

    asyncio.run(main())


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_an_mcp_client_works_a_page(site, mode):
    async def talk(call):
        assert "Call open" in await call("look")
        assert '[button#d "More"]' in await call("open", url=site.add(SHOP))
        changed = await call("act", actions=['type b "Hi"', "click d"])
        assert ("[f Late link]" in changed, "87.00" in changed) == (True, False)
        assert (await call("do", steps="Clear the note\nWhat is the total?")).endswith("answer: 87.00")
        assert await call("read", question="the total") == "87.00"
        picture = await call("screenshot")
        assert (picture.type, base64.b64decode(picture.data)[:2]) == ("image", b"\xff\xd8")
        assert "Call approve" in await call("do", steps="Click Delete")
        assert await call("approve") == "Approved, once."
        assert "Gone" in await call("do", steps="Click Delete")
        assert "needs-person" in await call("act", actions=["click c"])
        assert "may not open file" in await call("open", url=f"file://{__file__}")
        long = await call("open", url=site.add("".join(f"<p>Line {n}" for n in range(3000))))
        assert len(long) < len(first := await call("look", whole=True)) < 10_000
        assert "Line 0\n" not in await call("look", start=int(first.rpartition("=")[2][:-1]))
        assert await call("close") == "closed"
        assert "may not open file" in await call("open", url=f"file://{__file__}")

    converse(talk, mode=mode)


@pytest.mark.parametrize(("approvals", "goes_through"), [("client", True), ("never", False), ("ask", False)])
def test_the_server_settles_approvals_and_hosts(site, approvals, goes_through):
    async def talk(call):
        assert "not an allowed host" in await call("open", url=site.add(SHOP).replace("127.0.0.1", "localhost"))
        await call("open", url=site.add(SHOP))
        await call("do", steps="Click Delete")
        await call("approve")
        await call("do", steps="Click Delete")
        assert ("Gone" in await call("look")) == goes_through

    converse(talk, "--approvals", approvals, "--allow", "127.0.0.1", allow=False)


@pytest.mark.parametrize("ending", ["end of input", signal.SIGTERM, signal.SIGKILL])
def test_stdout_is_the_protocol_and_no_browser_outlives_the_server(site, ending):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "open", "arguments": {"url": site.add(SHOP)}}},
    ]
    with subprocess.Popen(
        [sys.executable, "-m", "deftly", "mcp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as server:
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0"} | message), file=server.stdin, flush=True)
            assert "id" not in message or json.loads(server.stdout.readline())["id"] == message["id"]
        family = psutil.Process(server.pid).children(recursive=True)
        server.stdin.close() if ending == "end of input" else server.send_signal(ending)
        assert server.stdout.read() == ""
    assert family
    assert [each for each in psutil.wait_procs(family, timeout=10)[1] if each.status() != psutil.STATUS_ZOMBIE] == []


def cli(*arguments, session="one"):
    done = subprocess.run(
        [sys.executable, "-m", "deftly", *arguments, "--session", session], capture_output=True, text=True
    )
    return done.returncode, done.stdout + done.stderr


def test_named_sessions_are_live_private_and_apart(site):
    url = site.add(SHOP.replace("<p id=out></p>", "<p id=out></p><script>out.textContent = document.cookie</script>"))
    assert cli("look")[0] == 2
    try:
        assert "Note" in cli("open", "--url", url)[1]
        assert cli("open", "--url", url) == (
            2,
            "deftly: That session is open already. Close it, or give another --session.\n",
        )
        assert [stat.S_IMODE(path.stat().st_mode) for path in (socket_path("one"), socket_path("one").parent)] == [
            0o600,
            0o700,
        ]
        assert cli("act", "type b Hello there", "click c")[0] == 0
        assert cli("read", "the note") == (0, "Hello there\n")
        assert cli("do", "Click the unicorn")[0] == 3
        assert "a=1" not in cli("open", "--url", url, "--guarded", session="two")[1]
        assert cli("do", "Click Delete", session="two")[0] == 3
        assert "Gone" in cli("look")[1]
    finally:
        closings = [cli("close", session=name) for name in ("one", "two")]
    assert closings == [(0, "closed\n")] * 2
    assert cli("look")[0] == 2
