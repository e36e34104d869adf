"""Open sessions."""

from deftly.data.actions import Navigate
from deftly.data.errors import BadInput
from deftly.devices.browser.device import BrowserDevice
from deftly.session.runlog import Listener, RunLog
from deftly.session.session import Session


def browser(
    url: str | None = None, *, show: bool = False, model: str | None = None, progress: Listener | None = None
) -> Session[BrowserDevice]:
    """Start Chromium, at `url` if given. `progress` is called with each record of the run log."""
    if model is not None:
        raise BadInput("Language models are not supported yet. Leave out `model` to use the step model.")
    log = RunLog(progress)
    device = BrowserDevice(show=show)
    try:
        # The model loads while the browser starts.
        from deftly.policies.steps.policy import StepPolicy

        session = Session(device, StepPolicy(), log)
        device.await_start()
        if url is not None:
            session.act(Navigate(url))
    except BaseException:
        device.close()
        raise
    return session
