"""Which addresses a run may reach."""

import ipaddress
import re
import socket
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from deftly.data.errors import BadInput

_PORTS = {"http": 80, "ws": 80, "https": 443, "wss": 443}
_CONTAINED = ("data:", "blob:", "about:blank", "about:srcdoc")


@dataclass(frozen=True)
class Host:
    """`example.org` is that host and its www twin, on any port. `*.example.org` adds every subdomain."""

    name: str
    port: int | None = None
    subdomains: bool = False

    @classmethod
    def parse(cls, written: str) -> "Host":
        try:
            address = urlsplit(written.strip() if "://" in written else f"//{written.strip()}")
            name, port = address.hostname or "", address.port
            bare = name.removeprefix("*.").rstrip(".").encode("idna").decode()
        except ValueError:
            bare = ""
        if not re.fullmatch(r"[\w.-]+|[\da-f:]+", bare) or address.path.strip("/") or address.username:
            raise BadInput(f"{written!r} is not a host. Write example.org, *.example.org or localhost:8000.")
        return cls(bare.removeprefix("www."), port, name.startswith("*."))

    def matches(self, url: str) -> bool:
        scheme, name, port = parts(url)
        named = name.removeprefix("www.") == self.name or (self.subdomains and name.endswith(f".{self.name}"))
        return scheme in _PORTS and named and self.port in (None, port)

    @property
    def patterns(self) -> tuple[str, ...]:
        return (self.name, f"*.{self.name}" if self.subdomains else f"www.{self.name}")


def parts(url: str) -> tuple[str, str, int | None]:
    """Scheme, host and port, as a browser reads them."""
    try:
        address = urlsplit(url.strip().replace("\\", "/"))
        name = (address.hostname or "").rstrip(".").encode("idna").decode()
        return address.scheme, name, address.port or _PORTS.get(address.scheme)
    except ValueError:
        return "", "", None


def same_site(url: str, start: str) -> bool:
    """The same host and port, or its upgrade to HTTPS."""
    (scheme, name, port), (first_scheme, first_name, first_port) = parts(url), parts(start)
    if first_scheme == "file":
        return url.partition("#")[0].partition("?")[0] == start.partition("#")[0].partition("?")[0]
    encrypted, was_encrypted = (each in ("https", "wss") for each in (scheme, first_scheme))
    kept = (encrypted, port) == (was_encrypted, first_port) or (encrypted and (first_port, port) == (80, 443))
    return scheme in _PORTS and kept and name.removeprefix("www.") == first_name.removeprefix("www.")


def is_private(name: str) -> bool:
    try:
        found = socket.getaddrinfo(name, None)
    except OSError:
        # The browser resolves these by itself.
        return name.endswith((".localhost", ".local")) or "." not in name
    return any(not ipaddress.ip_address(address[4][0]).is_global for address in found)


class HostGuard:
    def __init__(self, allow: Sequence[str], start: str) -> None:
        self.allowed = tuple(map(Host.parse, allow))
        self.start = start
        self.visited: set[str] = set()
        # The page on which a model chose the latest action, or None if the user chose it.
        self.model_acts_on: str | None = None

    def visit(self, url: str) -> None:
        self.visited.add(parts(url)[1])

    def judge(self, url: str) -> str | None:
        scheme, name, _ = parts(url)
        if url.startswith(_CONTAINED) or same_site(url, self.start) or any(host.matches(url) for host in self.allowed):
            return None
        if self.allowed and not (scheme == "file" == parts(self.start)[0] and self.model_acts_on is None):
            where = urlsplit(url).netloc.rpartition("@")[2] if name else f"{scheme}:"
            return f"{where} is not an allowed host" + f" (add --allow {name})" * bool(name)
        if (here := self.model_acts_on) is None:
            return None
        if scheme not in _PORTS:
            return f"a model may not open {scheme}: addresses"
        from_private = parts(here)[0] in _PORTS and is_private(parts(here)[1])
        if not from_private and is_private(name):
            return f"a model may not move from a public site to the private address {name}"
        return None
