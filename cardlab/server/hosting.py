"""The choices of whoever runs the server."""

import ipaddress
import re
import secrets
import socket
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlsplit

from cardlab.core.errors import CardlabError
from cardlab.course.lessons import NOTEBOOKS


@dataclass(frozen=True)
class Hosting:
    host: str = "127.0.0.1"
    port: int = 8866
    token: str = ""
    visitors: int = 40
    spare: int = 1
    folder: Path = NOTEBOOKS
    data: Path | None = None
    base_url: str = "/"
    grace: float = 90
    embed_in: tuple[str, ...] = ()  # the sites whose pages may show ours in a frame

    def address(self, port: int) -> str:
        name = socket.gethostname() if self.host in ("", "0.0.0.0", "::") else self.host
        query = f"?token={quote(self.token, safe='')}" if self.token else ""
        return f"http://{f'[{name}]' if ':' in name else name}:{port}{self.base_url}{query}"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def choose_token(host: str, token: str | None, open_to_anyone: bool) -> str:
    """Beyond this machine there is always a token, unless the host has said otherwise."""
    if open_to_anyone and token:
        raise CardlabError("Give --token or --open-to-anyone, not both.")
    if token and len(token) < 8:
        raise CardlabError("A token needs at least 8 characters, or it could be guessed.")
    return token or ("" if open_to_anyone or is_loopback(host) else secrets.token_hex(12))


def read_base_url(typed: str) -> str:
    """With a slash at each end, however it was typed."""
    parts = [part for part in typed.split("/") if part]
    if not all(re.fullmatch(r"[\w~-][\w.~-]*", part, re.ASCII) for part in parts):
        raise CardlabError(
            "--base-url is only the path of the address, such as /cards/. "
            "It may hold letters, digits and - _ . ~ between its slashes."
        )
    return "/".join(["", *parts, ""])


def read_site(typed: str) -> str:
    """The scheme, host and port of a site, from any address on it."""
    site = urlsplit(typed.strip() if "://" in typed else f"https://{typed.strip()}")
    if site.scheme not in ("http", "https") or not re.fullmatch(
        r"[a-z\d.-]+(:\d+)?", site.netloc.lower()
    ):
        raise CardlabError("--embed-in names one site, such as https://canvas.school.example.")
    return f"{site.scheme}://{site.netloc.lower()}"
