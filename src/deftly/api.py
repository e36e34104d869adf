"""Open sessions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from deftly.contracts.device import Scope
from deftly.contracts.policy import Grounder, Policy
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

if TYPE_CHECKING:
    from deftly.models.llm.providers import Settings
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
    record: str | Path | None = None,
    trace: bool = False,
    uploads: Sequence[str | Path] = (),
    model: str | None = None,
    decider: str | None = None,
    base_url: str | None = None,
    vision: str | None = None,
    model_timeout: float | None = None,
    knowledge: str | Path | None = None,
) -> "Session[BrowserDevice]":
    """Start Chromium, attach to it (`cdp`) or borrow a Playwright `page`. docs/usage.md has each option."""
    if model is None and any(each is not None for each in (decider, base_url, vision, model_timeout, knowledge)):
        raise BadInput("The options for a language model need one to be named, with --model.")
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
    guard.upload_folders = tuple(Path(folder).expanduser().resolve() for folder in uploads)
    names = (*hosts.allowed, Host(parts(start)[1].removeprefix("www.") or "localhost")) if hosts.allowed else ()
    saved = None if profile is None else profiles.path_of(home(), profile)
    log = RunLog(progress)
    patterns = tuple(pattern for host in names for pattern in host.patterns)
    device = BrowserDevice(Options(show, log.folder / "downloads", saved, cdp, url is not None, page, patterns))
    try:
        # The model loads while the browser starts.
        from deftly.policies.steps.policy import StepPolicy
        from deftly.session.session import Session

        steps = StepPolicy()
        policy: Policy = steps
        if model is not None:
            from deftly.models.llm.providers import Settings

            settings = Settings(base_url, vision, model_timeout, person, progress or (lambda _: None))
            policy = _with_model(steps, model, decider, settings, knowledge)
        session = Session(device, steps, policy, log, guard, trace)
        if record is not None:
            session.record(record)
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


def _with_model(
    steps: Grounder, model: str, decider: str | None, settings: "Settings", knowledge: str | Path | None
) -> Policy:
    from deftly.models.llm.providers import open_chat
    from deftly.models.step_model import shared_model
    from deftly.policies.goals.knowledge import Knowledge
    from deftly.policies.goals.policy import GoalPolicy

    planner = second = open_chat(model, settings)
    if decider is not None:
        # The address is for the planner's provider and for `openai:`, which must not fall back on the hosted one.
        shares = decider.partition(":")[0] in (planner.name.partition(":")[0], "openai") or ":" not in decider
        second = open_chat(decider, settings if shares else replace(settings, base_url=None))
    notes = None if knowledge is None else Path(knowledge).expanduser()
    return GoalPolicy(steps, planner, second, Knowledge(shared_model().encoder, home() / "knowledge.sqlite", notes))
