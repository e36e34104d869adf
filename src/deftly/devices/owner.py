"""Run coroutines on the event loop that owns a device's objects: ours, or that of a Playwright page's owner."""

import asyncio
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from typing import Any, Protocol, TypeVar

from deftly.data.errors import BadInput

T = TypeVar("T")


class Owner(Protocol):
    def start(self, work: Coroutine[Any, Any, T]) -> Future[T]: ...

    def stop(self) -> None: ...


class OwnThread:
    """Callers may then be on any thread, or in a loop of their own."""

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="deftly-device", daemon=True)
        self._thread.start()

    def start(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    def stop(self) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()


class PageOwner:
    """Playwright has no public way to its loop, so this leans on `_sync` and `_loop`. Tests watch both."""

    def __init__(self, page: Any) -> None:
        if not hasattr(page, "_impl_obj") or not hasattr(page, "goto"):
            raise BadInput("`page` must be a Playwright Page.")
        self._page, self._thread = page, threading.current_thread()

    def start(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        is_sync = hasattr(self._page, "_sync")
        if is_sync and threading.current_thread() is self._thread:
            return self._run_now(work)
        if is_sync or asyncio._get_running_loop() is self._page._loop:
            work.close()
            raise BadInput(
                "Playwright's sync pages work only on their own thread."
                if is_sync
                else "With an async Playwright page, call Deftly from another thread, as with `asyncio.to_thread`."
            )
        return asyncio.run_coroutine_threadsafe(work, self._page._loop)

    def _run_now(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        future: Future[T] = Future()
        try:
            future.set_result(self._page._sync(work))
        except Exception as error:
            future.set_exception(error)
        return future

    def stop(self) -> None:
        pass
