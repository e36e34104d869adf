"""Count the calls and tokens of benchmark tasks over MCP, beside agent-browser.

No model takes part. Deftly's client sends the steps as written. agent-browser's is a perfect one: it knows each
action, and needs a snapshot only to get refs after the page has changed, and to read or check.
"""

import argparse
import asyncio
import json
import os
import shlex
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from mcp import Client, StdioServerParameters

from .pages import peers
from .tasks import judge
from .tasks.servers import Server, serve
from .tasks.taskset import SETS, Action, Task, load
from .tokens import count

TASKS = {"django": 4, "datasette": 3, "react-a": 3}
LOOKING = ("see", "absent", "read")


class Bill:
    def __init__(self) -> None:
        self.calls = self.tokens = 0

    def add(self, request: str, reply: str) -> str:
        self.calls, self.tokens = self.calls + 1, self.tokens + count(request) + count(reply)
        return reply


async def ours(task: Task, server: Server, whole: Bill, stepwise: Bill) -> int:
    """Returns the size of the tool schemas and instructions."""
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "deftly", "mcp", "--approvals", "client"], env=dict(os.environ)
    )
    texts = [step.text for step in task.steps]
    async with Client(command) as client:
        for bill, batches in ((whole, ["\n".join(texts)]), (stepwise, texts)):
            server.reset()
            calls = [("open", {"url": server.origin + task.start}), *(("do", {"steps": each}) for each in batches)]
            answer = None
            for name, arguments in calls:
                reply = await client.call_tool(name, arguments)
                text = bill.add(f"{name} {json.dumps(arguments)}", reply.content[0].text)
                assert not reply.is_error, f"{task.id}: {text}"
                answer = text.rpartition("answer: ")[2] if "answer: " in text else answer
            assert not judge.objections(task, server.seed, server.live, "", answer), task.id
            await client.call_tool("close", {})
        tools = (await client.list_tools()).tools
        listed = [
            {"name": each.name, "description": each.description, "input_schema": each.input_schema} for each in tools
        ]
        return count(json.dumps(listed, separators=(",", ":")) + (client.instructions or ""))


def theirs(task: Task, server: Server, peer: peers.AgentBrowser, bill: Bill) -> None:
    """Acts by the task's own selectors, and is billed as if by a ref."""
    server.reset()
    peer.call("cookies", "clear")
    bill.add(f"open {server.origin}{task.start}", peer.call("open", server.origin + task.start))
    has_refs = False
    for action in (action for step in task.steps for action in step.solution):
        if action.verb == "url":
            continue
        peer.call("wait", "--load", "networkidle")
        if action.verb in LOOKING:
            bill.add("snapshot", peer.call("snapshot"))
            has_refs = True
            continue
        if not has_refs and action.verb != "press":
            bill.add("snapshot -i", peer.call("snapshot", "-i"))
        command = _command(action)
        bill.add(shlex.join([command[0], "@e12", *command[2:]]), peer.call(*command))
        has_refs = action.verb in ("fill", "type", "select")
    peer.call("wait", "--load", "networkidle")
    left = judge.objections(task, server.seed, server.live, "", None)
    assert all(each.startswith("answered") for each in left), f"{task.id}: {left}"


def _command(action: Action) -> list[str]:
    if action.verb == "press":
        return ["press", action.value]
    selector = f"xpath={action.selector}" if action.selector.startswith(("/", "(")) else action.selector
    return [action.verb, selector, *[action.value] * (action.verb != "click")]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.mcp", description=__doc__)
    parser.add_argument("workdir", type=Path, help="folder for the installed apps")
    parser.add_argument("tools", type=Path, help="folder with agent-browser installed")
    options = parser.parse_args()
    whole, stepwise, other = Bill(), Bill(), Bill()
    with tempfile.TemporaryDirectory() as scratch:
        chromium = peers.loopback_chromium(Path(scratch))
        os.environ |= {"DEFTLY_BROWSER": str(chromium), "DEFTLY_HOME": scratch}
        peer = peers.AgentBrowser(options.tools.resolve(), chromium, Path(scratch))
        try:
            for name, number in TASKS.items():
                with serve(SETS[name], options.workdir.resolve()) as server:
                    # The final address isn't given to an MCP client, so only the data and the answer are judged.
                    for task in (replace(task, url=()) for task in load(name)[:number]):
                        fixed = asyncio.run(ours(task, server, whole, stepwise))
                        theirs(task, server, peer, other)
                        print(task.id, flush=True)
        finally:
            peer.close()
    print(f"SCHEMAS and instructions: {fixed} tokens")
    print(f"agent-browser: {other.calls} calls, {other.tokens} tokens")
    for title, bill in (("a task a call", whole), ("a step a call", stepwise)):
        shares = f"{bill.calls / other.calls:.0%} and {bill.tokens / other.tokens:.0%}"
        print(f"deftly, {title}: {bill.calls} calls, {bill.tokens} tokens: {shares}")


if __name__ == "__main__":
    main()
