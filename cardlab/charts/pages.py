"""Pages that are one HTML file each, and need no network."""

from base64 import b64encode
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined


@cache
def _templates() -> Environment:
    loader = PackageLoader("cardlab.charts", "html")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    templates.filters["as_file"] = _as_file
    return templates


def _as_file(data: bytes) -> str:
    return "data:application/octet-stream;base64," + b64encode(data).decode()


def page(template: str, **values: Any) -> bytes:
    return _templates().get_template(f"{template}.html").render(values).encode(errors="replace")
