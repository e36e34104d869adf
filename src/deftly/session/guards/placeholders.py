"""Variables and secrets, written `{NAME}`. A backslash before the brace makes it plain text."""

import re
from collections.abc import Container, Mapping
from urllib.parse import quote

from deftly.data.errors import BadInput, Blocked
from deftly.session.guards.hosts import Host, same_site

_PLACEHOLDER = re.compile(r"(\\?)(?<!\{)\{([^\W\d]\w*)\}")


def as_plain_text(text: str) -> str:
    return _PLACEHOLDER.sub(lambda found: f"{found[1]}\\{{{found[2]}}}", text)


class Placeholders:
    def __init__(self, variables: Mapping[str, object], secrets: Mapping[str, str]) -> None:
        self.variables = {name: str(value) for name, value in variables.items()}
        self.given = dict(self.variables)
        self._hosts: dict[str, list[Host]] = {}
        self.secrets: dict[str, str] = {}
        for key, value in secrets.items():
            name, _, host = key.partition("@")
            if not value:
                raise BadInput(f"The secret {name} is empty.")
            self.secrets[name] = value
            if host:
                self._hosts.setdefault(name, []).append(Host.parse(host))
        for name in (*self.variables, *self.secrets):
            if not name.isidentifier() or name in self.variables.keys() & self.secrets.keys():
                raise BadInput(f"{name!r} can't name a variable or secret. Use a name once, of letters, digits and _.")

    def is_defined(self, name: str) -> bool:
        return name in self.variables or name in self.secrets

    def note(self, name: str, value: str) -> None:
        if name in self.given or name in self.secrets:
            raise BadInput(f"{{{name}}} has a value already. Note this one under another name.")
        self.variables[name] = value

    def require_known(self, text: str, noted_earlier: Container[str] = ()) -> None:
        for escaped, name in _PLACEHOLDER.findall(text):
            if not escaped and all(name not in names for names in (self.variables, self.secrets, noted_earlier)):
                raise BadInput(
                    f"{{{name}}} is not defined. Give --var or --secret, or write \\{{{name}}} to mean the text."
                )

    def expand(self, text: str) -> str:
        """Fill in variables alone. Their values stay text, whatever braces they hold."""
        return _PLACEHOLDER.sub(
            lambda found: (
                found[0] if found[1] or found[2] not in self.variables else as_plain_text(self.variables[found[2]])
            ),
            text,
        )

    def literal_in(self, text: str) -> str:
        """What the text stands for, unless it names a secret, whose name may be told."""
        return "" if _PLACEHOLDER.search(expanded := self.expand(text)) else expanded

    def for_typing(self, text: str, site: str, start: str) -> str:
        for escaped, name in _PLACEHOLDER.findall(text):
            if not escaped and name in self.secrets:
                # A screen that is no web page has no site.
                hosts, is_home = self._hosts.get(name), not site or same_site(site, start)
                if not (any(host.matches(site) for host in hosts) if hosts else is_home):
                    home = " or ".join(host.name for host in hosts) if hosts else "the site where the run started"
                    raise Blocked(
                        f"{{{name}}} is only for {home}. To use it on another host, give --secret {name}@HOST."
                    )
        return self._fill(text, self.variables | self.secrets)

    def for_other_use(self, text: str, *, in_address: bool = False) -> str:
        if any(not escaped and name in self.secrets for escaped, name in _PLACEHOLDER.findall(text)):
            raise Blocked("A secret can only be typed into a field.")
        if not in_address:
            return self._fill(text, self.variables)
        # A variable may be the site; further on, it is one piece of the path or query.
        quoted = {name: quote(value, safe="") for name, value in self.variables.items()}
        head = found.end() if (found := _PLACEHOLDER.match(text)) else 0
        return self._fill(text[:head], self.variables) + self._fill(text[head:], quoted)

    def _fill(self, text: str, values: Mapping[str, str]) -> str:
        self.require_known(text)
        return _PLACEHOLDER.sub(lambda found: found[0][1:] if found[1] else values[found[2]], text)
