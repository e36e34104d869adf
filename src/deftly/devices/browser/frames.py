"""One document of a tab, and calls into the page script that runs in it."""

import json
from functools import cache
from importlib.resources import files
from typing import Any

from playwright.async_api import CDPSession
from playwright.async_api import Error as PlaywrightError

from deftly.data.errors import ActionFailed, Covered, StaleRef

READER_SCRIPTS = (
    "names",
    "shadows",
    "clickable",
    "groups",
    "colours",
    "walk",
    "activity",
    "reader",
    "scrolling",
    "hands",
)
_LOST_DOCUMENT = (
    "Cannot find context",
    "context was destroyed",
    "navigated or closed",
    "Promise was collected",
    "No frame",
)
_WITH_SHADOW_ROOTS = {
    "serialization": "deep",
    "maxDepth": 2,
    "additionalParameters": {"includeShadowTree": "all", "maxNodeDepth": 0},
}


class DocumentGone(Exception):
    """The page moved on during a call."""


@cache
def script(*names: str) -> str:
    return "\n".join((files(__package__) / "page" / f"{name}.js").read_text("utf-8") for name in names)


class Frame:
    def __init__(self, cdp: CDPSession, frame_id: str, parent: "Frame | None" = None, ref: str = "") -> None:
        # `ref` is that of the iframe element in the parent's document.
        self.cdp, self.id, self.parent, self.ref = cdp, frame_id, parent, ref
        self.children: dict[str, Frame] = {}
        self.world: int | None = None

    def family(self) -> list["Frame"]:
        return [self, *(frame for child in self.children.values() for frame in child.family())]

    def forget_document(self) -> None:
        self.world, self.children = None, {}

    async def call(self, command: str, arguments: dict[str, Any]) -> Any:
        """Run a command of page/hands.js."""
        call = f"deftly({json.dumps(command)},{json.dumps(arguments)})"
        gesture = command in ("openChooser", "savePdf")
        reply = json.loads(
            (await self._evaluate(call, awaitPromise=True, returnByValue=True, userGesture=gesture))["value"]
        )
        match reply.get("refusal"):
            case None:
                return reply["result"]
            case "covered":
                raise Covered(reply["reason"], reply["refs"])
            case kind:
                raise (StaleRef if kind == "stale" else ActionFailed)(reply["reason"])

    async def id_of_child(self, ref: str) -> str | None:
        node = await self._evaluate(f"deftlyNode({json.dumps(ref)})", objectGroup="deftly")
        described = await self._send("DOM.describeNode", {"objectId": node["objectId"]}) if "objectId" in node else None
        await self._send("Runtime.releaseObjectGroup", {"objectGroup": "deftly"})
        return described["node"].get("frameId") if described else None

    async def adopt_closed_roots(self) -> bool:
        """Hand the page script any closed shadow roots among its suspects. Returns whether there were any."""
        hosts = await self._evaluate("deftlySuspects()", serializationOptions=_WITH_SHADOW_ROOTS, objectGroup="deftly")
        roots = [host.get("value", {}).get("shadowRoot") for host in hosts["deepSerializedValue"]["value"]]
        closed = [root["value"]["backendNodeId"] for root in roots if root and root["value"].get("mode") == "closed"]
        for node in closed:
            place = {"backendNodeId": node, "executionContextId": self.world, "objectGroup": "deftly"}
            root = (await self._send("DOM.resolveNode", place))["object"]["objectId"]
            await self._send(
                "Runtime.callFunctionOn", {"objectId": root, "functionDeclaration": "function () { deftlyAdopt(this) }"}
            )
        await self._send("Runtime.releaseObjectGroup", {"objectGroup": "deftly"})
        return bool(closed)

    async def _evaluate(self, expression: str, **options: Any) -> Any:
        if (world := self.world) is None:
            made = await self._send("Page.createIsolatedWorld", {"frameId": self.id, "worldName": "deftly"})
            world = self.world = made["executionContextId"]
            expression = f"if (typeof deftly !== 'function') (() => {{ {script(*READER_SCRIPTS)} }})(); {expression}"
        reply = await self._send("Runtime.evaluate", {"expression": expression, "contextId": world, **options})
        if details := reply.get("exceptionDetails"):
            description = details.get("exception", {}).get("description", details["text"])
            if description.startswith("ReferenceError: deftly"):
                self.forget_document()
                raise DocumentGone
            raise ActionFailed(f"the page script failed: {description}")
        return reply["result"]

    async def _send(self, method: str, parameters: dict[str, Any]) -> Any:
        try:
            return await self.cdp.send(method, parameters)
        except PlaywrightError as error:
            if self.parent or any(sign in error.message for sign in _LOST_DOCUMENT):
                self.forget_document()
                raise DocumentGone from None
            raise
