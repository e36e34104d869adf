"""A user's Playwright page, sync or async, seen through the async object that both kinds wrap.

Playwright keeps one public wrapper for each object, so wrapping it again would break the user's own. Its inner
objects have the same methods, but without defaults.
"""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any, cast

from playwright.async_api import Page


def borrow(page: Any) -> Page:
    return cast(Page, _Inner(page._impl_obj))


class _Inner:
    def __init__(self, inner: Any) -> None:
        self._inner = inner
        self._listeners: dict[object, Callable[..., None]] = {}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Inner) and other._inner is self._inner

    def __hash__(self) -> int:
        return id(self._inner)

    def on(self, event: str, listener: Callable[..., None]) -> None:
        self._listeners[event, listener] = lambda given=None: listener(_wrapped(given))
        self._inner.on(event, self._listeners[event, listener])

    def remove_listener(self, event: str, listener: Callable[..., None]) -> None:
        self._inner.remove_listener(event, self._listeners.pop((event, listener)))

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._inner, name)
        return partial(_call, found) if inspect.ismethod(found) else _wrapped(found)


def _wrapped(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_wrapped, value))
    return _Inner(value) if type(value).__module__.startswith("playwright.") else value


def _call(method: Callable[..., Any], *given: Any, **named: Any) -> Any:
    omitted = list(inspect.signature(method).parameters.values())[len(given) :]
    blanks = {each.name: None for each in omitted if each.default is each.empty}
    result = method(*(each._inner if isinstance(each, _Inner) else each for each in given), **blanks | named)
    return _awaited(result) if inspect.isawaitable(result) else _wrapped(result)


async def _awaited(result: Any) -> Any:
    return _wrapped(await result)
