"""Input and the panic key on the user's own X display."""

import contextlib
import select
import socket
import threading
from collections.abc import Callable
from typing import Any

import xcffib
from xcffib import xproto

from deftly.data.errors import SetupError
from deftly.devices.desktop.controls import Controls
from deftly.devices.desktop.xtest import XControls

_HELD = xproto.ModMask.Control | xproto.ModMask._1
# The key must also work with Caps Lock or Num Lock on.
_LOCKS = (0, xproto.ModMask.Lock, xproto.ModMask._2, xproto.ModMask.Lock | xproto.ModMask._2)


def open_controls(closing: contextlib.ExitStack, panic: Callable[[], None], let_work: Callable[[], None]) -> Controls:
    hands: Any = xcffib.connect()
    ears: Any = xcffib.connect()
    for connection in (hands, ears):
        closing.callback(connection.disconnect)
    controls = XControls(hands, let_work)
    closing.callback(controls.restore)
    try:
        for locks in _LOCKS:
            ears.core.GrabKeyChecked(True, controls.root, _HELD | locks, controls.code_of("q"), 1, 1).check()
    except xproto.AccessError:
        raise SetupError("The panic key Ctrl+Alt+Q is taken, perhaps by another run on this desktop.") from None
    ours, theirs = socket.socketpair()
    listener = threading.Thread(target=_listen, args=(ears, theirs, panic), name="deftly-panic", daemon=True)
    listener.start()
    closing.callback(listener.join)
    closing.callback(ours.close)
    return controls


def _listen(connection: Any, stop: socket.socket, panic: Callable[[], None]) -> None:
    with stop, contextlib.suppress(xcffib.XcffibException):
        while stop not in select.select([connection.get_file_descriptor(), stop], [], [])[0]:
            while event := connection.poll_for_event():
                if isinstance(event, xproto.KeyPressEvent):
                    panic()
