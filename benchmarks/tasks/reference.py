"""The verbs of the reference solutions."""

import re
from urllib.parse import unquote_plus

from playwright.sync_api import Page

from .taskset import Action

TIMEOUT_MS = 15_000


def perform(page: Page, action: Action) -> str | None:
    """Carry out one action; `read` returns the element's text."""
    page.set_default_timeout(TIMEOUT_MS)
    page.wait_for_load_state()
    if action.verb == "url":
        page.wait_for_url(lambda url: bool(re.search(action.selector, unquote_plus(url))))
        return None
    prefix = "xpath=" if action.selector.startswith(("/", "(")) else "css="
    element = page.locator(prefix + action.selector).filter(visible=True).first
    match action.verb:
        case "click":
            element.click()
        case "fill":
            element.fill(action.value)
        case "type":
            element.click()
            page.keyboard.press("ControlOrMeta+A")
            page.keyboard.type(action.value)
        case "select":
            element.select_option(label=action.value)
        case "press":
            element.press(action.value)
        case "see":
            element.wait_for()
        case "absent":
            element.wait_for(state="detached")
        case "read":
            return element.evaluate("node => node.matches('input, textarea') ? node.value : node.innerText")
        case _:
            raise ValueError(f"unknown verb {action.verb!r}")
    return None
