import subprocess
import sys

import pytest
from jinja2 import UndefinedError

from cardlab.render import html
from cardlab.widgets.exercises import LongRun


def test_a_users_text_stays_text():
    assert html.from_text("<p>{{ name }}</p>", name="<b>") == "<p>&lt;b&gt;</p>"
    page = html.from_file("charts/html/heading.html", title="<i>", verdict="<i>", lines=["<i>"])
    assert page.count("&lt;i&gt;") == 3
    assert "&lt;i&gt;" in LongRun("<i>", list).snapshot()


def test_a_missing_value_is_an_error():
    with pytest.raises(UndefinedError):
        html.from_text("{{ name }}")


def test_what_a_filter_returns_is_escaped_too():
    html.add_filters(bracketed="<{}>".format)
    assert html.from_text("{{ 1|bracketed }}") == "&lt;1&gt;"


@pytest.mark.slow
def test_jinja_is_loaded_only_when_it_is_used():
    code = "import sys, cardlab.render.html; assert 'jinja2' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
