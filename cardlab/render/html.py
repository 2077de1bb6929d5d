"""All HTML comes from this one Jinja environment. It escapes every value not marked `|safe`."""

import posixpath
from base64 import b64encode
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jinja2 import Environment, Template


def from_file(template: str, /, **values: Any) -> str:
    """Fill in a template, named by its path in the package, as "charts/html/report.html".

    A template names those that it extends or imports by their paths from its own folder.
    """
    return _environment().get_template(template).render(values)


def from_text(template: str, /, **values: Any) -> str:
    """Fill in a template that is too short for a file. It must be a constant, never an f-string."""
    return _compiled(template).render(values)


def add_filters(**filters: Callable[..., Any]) -> None:
    """Offer more filters to every template."""
    _environment().filters.update(filters)


@cache
def _compiled(template: str) -> "Template":
    return _environment().from_string(template)


@cache
def _environment() -> "Environment":
    import jinja2

    class Relative(jinja2.Environment):
        def join_path(self, template: str, parent: str) -> str:
            return posixpath.normpath(posixpath.join(posixpath.dirname(parent), template))

    loader = jinja2.FileSystemLoader(Path(__file__).parents[1])
    environment = Relative(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    environment.filters["data_url"] = _data_url
    return environment


def _data_url(data: bytes, kind: str = "application/octet-stream") -> str:
    return f"data:{kind};base64,{b64encode(data).decode()}"
