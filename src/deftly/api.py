"""Open sessions."""

from collections.abc import Mapping, Sequence
from typing import Any

from deftly.contracts.device import Scope
from deftly.data.actions import Navigate
from deftly.data.errors import BadInput
from deftly.devices.browser import profiles
from deftly.devices.browser.connection import Options
from deftly.devices.browser.device import BrowserDevice
from deftly.session.addresses import absolute
from deftly.session.guards.guard import Guard, Person, at_the_terminal
from deftly.session.guards.hosts import Host, HostGuard, parts
from deftly.session.guards.limits import MAX_ACTIONS, SECONDS, Limits
from deftly.session.guards.placeholders import Placeholders
from deftly.session.runlog import Listener, RunLog, home
from deftly.session.session import Session


def browser(
    url: str | None = None,
    *,
    show: bool = False,
    profile: str | None = None,
    cdp: str | None = None,
    page: Any = None,
    variables: Mapping[str, object] | None = None,
    secrets: Mapping[str, str] | None = None,
    allow: Sequence[str] = (),
    max_steps: int = MAX_ACTIONS,
    timeout: float = SECONDS,
    person: Person = at_the_terminal,
    progress: Listener | None = None,
    model: str | None = None,
) -> Session[BrowserDevice]:
    """Start Chromium, attach to it (`cdp`) or borrow a Playwright `page`. docs/python.md has each option."""
    if model is not None:
        raise BadInput("Language models are not supported yet. Leave out `model` to use the step model.")
    if sum(source is not None for source in (profile, cdp, page)) > 1:
        raise BadInput("Give only one of a profile, a running browser and a page.")
    if allow and (cdp is not None or page is not None):
        raise BadInput(
            "Allowed hosts can be enforced only in a browser that Deftly starts. Leave out one or the other."
        )
    placeholders = Placeholders(variables or {}, secrets or {})
    start = "" if url is None else absolute(placeholders.for_other_use(url, in_address=True), "")
    hosts = HostGuard([allow] if isinstance(allow, str) else allow, start)
    guard = Guard(hosts, placeholders, Limits(max_steps, timeout), person)
    names = (*hosts.allowed, Host(parts(start)[1].removeprefix("www.") or "localhost")) if hosts.allowed else ()
    saved = None if profile is None else profiles.path_of(home(), profile)
    log = RunLog(progress)
    patterns = tuple(pattern for host in names for pattern in host.patterns)
    device = BrowserDevice(Options(show, log.folder / "downloads", saved, cdp, url is not None, page, patterns))
    try:
        # The model loads while the browser starts.
        from deftly.policies.steps.policy import StepPolicy

        session = Session(device, StepPolicy(), log, guard)
        device.await_start()
        if url is not None:
            session.act(Navigate(url))
        elif cdp is not None or page is not None:
            here = device.observe(Scope()).url
            hosts.start = "" if here.startswith("about:") else here
    except BaseException:
        device.close()
        raise
    return session
