"""Addresses as people type them."""

import re
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from deftly.data.errors import BadInput

SCHEMES = ("http", "https", "file", "about", "data")
_LOCAL = re.compile(
    r"(localhost|[\w.-]+\.(localhost|test|local)|[\d.]+|\[[\da-f:]+\])(:\d+)?([/?#]|$)|[\w.-]+:\d+([/?#]|$)", re.I
)


def absolute(address: str, current: str) -> str:
    """A path continues the current site; a bare host gets its scheme; an existing file is opened."""
    address = address.strip()
    if not address:
        raise BadInput("The address is empty. Give one such as http://localhost:8000.")
    if current.startswith("http") and address.startswith(("/", "?", "#", "./", "../")):
        return urljoin(current, address)
    if _LOCAL.match(address):
        return f"http://{address}"
    try:
        scheme = urlsplit(address).scheme
    except ValueError as error:
        raise BadInput(f"{address} is not an address: {error}.") from None
    if scheme in SCHEMES:
        return address
    if len(address) < 255 and Path(address).is_file():
        return urljoin(current, address) if current.startswith("http") else Path(address).resolve().as_uri()
    if scheme or address.startswith(("/", ".")) or re.search(r"^[^/?#]*\s", address):
        raise BadInput(f"{address} is neither a web address nor a file. Give one such as http://localhost:8000.")
    if re.match(r"[^/]*\.(html?|php|aspx?)\b", address):
        if not current.startswith(("http", "file")):
            raise BadInput(f"There is no file {address}. Check its name and folder.")
        return urljoin(current, address)
    return f"https://{address}"
