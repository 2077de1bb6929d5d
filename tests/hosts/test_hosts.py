"""cardlab fits in beside what Colab and Binder ship."""

import re
import sys
import tomllib
from pathlib import Path
from unittest.mock import Mock

import pytest
from packaging.requirements import Requirement

import cardlab
from cardlab.widgets import kernel
from cardlab.widgets.exercises import Prediction

HERE = Path(__file__).parent
VIEW = "application/vnd.jupyter.widget-view+json"


PROJECT = tomllib.loads((HERE.parents[1] / "pyproject.toml").read_text("utf-8"))["project"]
NEEDS = [Requirement(line) for line in PROJECT["dependencies"]]


def shipped_by(host):
    lines = (HERE / f"{host}.txt").read_text("utf-8").splitlines()[1:]
    return dict(line.split("==") for line in lines)


@pytest.mark.parametrize("host", ["colab", "binder"])
def test_no_floor_is_above_what_is_shipped(host):
    shipped = shipped_by(host)
    both = [need for need in NEEDS if need.name in shipped]
    assert "ipykernel" in {need.name for need in both}
    assert [str(need) for need in both if shipped[need.name] not in need.specifier] == []


def test_the_manuals_line_for_colab_names_all_that_the_library_lacks_there():
    manual = (HERE.parents[1] / "docs" / "hosting.md").read_text("utf-8")
    named = re.search(r"%pip install --no-deps \S+ (.*)", manual)[1].split()
    lacking = {need.name for need in NEEDS} - set(shipped_by("colab"))
    assert lacking == {*named, "jupyterlab", "pip", "tzdata", "voila", "xlsxwriter"}


def test_colab_is_told_how_to_draw_a_table_and_is_given_no_second_picture(monkeypatch):
    colab = Mock(_widgets=Mock(_installed_url="its manager"))
    monkeypatch.setitem(sys.modules, "google.colab", colab)
    monkeypatch.setitem(sys.modules, "google.colab.output", colab)
    monkeypatch.setattr(kernel, "display", display := Mock())
    (table := cardlab.table(cardlab.Merchant(), 7))._ipython_display_()
    ((bundle,), how), *others = display.call_args_list
    assert bundle[VIEW]["model_id"] == table.model_id and not others
    assert how["metadata"][VIEW]["colab"]["custom_widget_manager"] == {"url": "its manager"}


def test_an_exercise_is_shown_by_any_version_of_ipywidgets(monkeypatch):
    monkeypatch.setattr(kernel, "display", display := Mock())
    (guess := Prediction("How often?", ["Seldom", "Often"]))._ipython_display_()
    assert display.call_args_list[0].args[0][VIEW]["model_id"] == guess.model_id
