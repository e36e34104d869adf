"""Deftly carries out plain-language tasks on a screen. Names load on first use, to keep start-up fast."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from deftly.api import browser, desktop, image
    from deftly.data.errors import (
        ActionFailed,
        BadInput,
        Blocked,
        Cancelled,
        CheckFailed,
        DeviceLost,
        Error,
        ModelError,
        NeedsPerson,
        SetupError,
        StaleRef,
        StepLimit,
        Stuck,
        TimeLimit,
        Unsure,
        Unverified,
    )
    from deftly.data.results import Match, Result, Step
    from deftly.data.screen import Element, Screen
    from deftly.screen_tools import screen_tool
    from deftly.session.session import Session

__version__ = "0.1.0"
__all__ = [
    "ActionFailed",
    "BadInput",
    "Blocked",
    "Cancelled",
    "CheckFailed",
    "DeviceLost",
    "Element",
    "Error",
    "Match",
    "ModelError",
    "NeedsPerson",
    "Result",
    "Screen",
    "Session",
    "SetupError",
    "StaleRef",
    "Step",
    "StepLimit",
    "Stuck",
    "TimeLimit",
    "Unsure",
    "Unverified",
    "browser",
    "desktop",
    "image",
    "screen_tool",
]
_HOMES = ("data.errors", "data.screen", "data.results", "api", "session.session", "screen_tools")


def __getattr__(name: str) -> object:
    if name in __all__:
        for home in _HOMES:
            if found := getattr(import_module(f"deftly.{home}"), name, None):
                return found
    raise AttributeError(f"module 'deftly' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
