"""Open sessions. Each device is imported only when it is asked for."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from deftly.contracts.device import Device, Scope
from deftly.data.actions import Navigate
from deftly.data.errors import BadInput, needing
from deftly.devices.sight import Sighted
from deftly.session.addresses import absolute
from deftly.session.guards.hosts import Host, HostGuard, parts
from deftly.session.opening import Opening, Options
from deftly.session.runlog import home

if TYPE_CHECKING:
    from deftly.devices.browser.device import BrowserDevice
    from deftly.devices.still import StillDevice
    from deftly.session.session import Session
    from deftly.vision.files import Source


def browser(
    url: str | None = None,
    *,
    show: bool = False,
    profile: str | None = None,
    cdp: str | None = None,
    page: Any = None,
    allow: Sequence[str] = (),
    pixels: bool = False,
    **options: Unpack[Options],
) -> "Session[BrowserDevice]":
    """Start Chromium, attach to it (`cdp`) or borrow a Playwright `page`. docs/usage.md has each option."""
    from deftly.devices.browser import connection, profiles
    from deftly.devices.browser.device import BrowserDevice

    opening = Opening.of(options)
    if sum(source is not None for source in (profile, cdp, page)) > 1:
        raise BadInput("Give only one of a profile, a running browser and a page.")
    if allow and (cdp is not None or page is not None):
        raise BadInput(
            "Allowed hosts can be enforced only in a browser that Deftly starts. Leave out one or the other."
        )
    start = "" if url is None else absolute(opening.guard.placeholders.for_other_use(url, in_address=True), "")
    hosts = opening.guard.hosts = HostGuard([allow] if isinstance(allow, str) else allow, start)
    names = (*hosts.allowed, Host(parts(start)[1].removeprefix("www.") or "localhost")) if hosts.allowed else ()
    saved = None if profile is None else profiles.path_of(home(), profile)
    log = opening.new_log()
    patterns = tuple(pattern for host in names for pattern in host.patterns)
    device = BrowserDevice(
        connection.Options(show, log.folder / "downloads", saved, cdp, url is not None, page, patterns)
    )
    with _closed_on_failure(device):
        session = opening.session(device, _driver(device, opening, pixels, scrolls=pixels), log)
        device.await_start()
        if url is not None:
            session.act(Navigate(url))
        elif cdp is not None or page is not None:
            here = device.observe(Scope()).url
            hosts.start = "" if here.startswith("about:") else here
    return session


def desktop(
    *commands: str,
    share: Sequence[str | Path] | str | Path = (),
    network: bool = False,
    show: bool = False,
    pixels: bool = False,
    host: bool = False,
    monitor: int = 1,
    **options: Unpack[Options],
) -> "Session[Device]":
    """Run programs in a sandbox or, only with `host=True`, drive the user's own desktop. See docs/desktop.md."""
    opening = Opening.of(options)
    if host:
        if commands or share or network or show:
            raise BadInput("--host drives the desktop as it is, so it takes no program, --share, --network or --show.")
        return _own_desktop(monitor, opening)
    if not commands:
        raise BadInput("Name a program to run in the sandbox or, for your own desktop, give --host.")
    with needing("desktop"):
        from deftly.devices.desktop import isolation

        isolation.bus_launcher()
        from deftly.devices.desktop.device import DesktopDevice

    shares, log = isolation.shared([share] if isinstance(share, str | Path) else share), opening.new_log()
    access = isolation.Access(log.folder / "home", shares, network)
    device = DesktopDevice(commands, access, show=show, reads_trees=not pixels)
    with _closed_on_failure(device):
        session: Session[Device] = opening.session(device, _driver(device, opening, pixels, scrolls=True), log)
        device.await_start()
    return session


def _own_desktop(monitor: int, opening: Opening) -> "Session[Device]":
    with needing("desktop"):
        from deftly.devices.desktop.host import HostDevice

        device: Device = HostDevice(monitor)
    with _closed_on_failure(device):
        return opening.session(device, _driver(device, opening, True, scrolls=True), opening.new_log())


def image(picture: "Source", **options: Unpack[Options]) -> "Session[StillDevice]":
    """Read a screenshot: a file, its bytes or a Pillow image. Actions on it are planned, not made."""
    with needing("vision"):
        from deftly.devices.still import StillDevice

    opening = Opening.of(options)
    opening.guard.only_plans = True
    device = StillDevice(picture, opening.detector)
    return opening.session(device, device, opening.new_log())


def open_target(given: dict[str, Any]) -> "Session[Any]":
    """For front ends, which pass on the options that they were given."""
    given = dict(given)
    if "app" in given or "host" in given:
        return desktop(*given.pop("app", ()), **given)
    return image(given.pop("image"), **given) if "image" in given else browser(**given)


def _driver(device: Device, opening: Opening, pixels: bool, *, scrolls: bool) -> Device:
    sighted = Sighted(device, alone=pixels, detector=opening.detector)
    if not scrolls:
        return sighted
    from deftly.devices.panorama import Panorama

    return Panorama(sighted)


@contextlib.contextmanager
def _closed_on_failure(device: Device) -> Iterator[None]:
    try:
        yield
    except BaseException:
        device.close()
        raise
