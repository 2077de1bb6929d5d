import json
from itertools import count

import pytest

from cardlab.widgets import kernel
from cardlab.widgets.questions import page


@pytest.fixture
def run(tmp_path, monkeypatch, request):
    """`run(*cells)` writes a lesson and opens it in a new tab. Prose begins with #.

    Its code may use the test module's NAMES, and `about` is the metadata of its cells.
    """
    messages = count()

    def run(*cells, name="lesson", **about):
        file, made = tmp_path / f"{name}.ipynb", []
        kinds = ["markdown" if cell[0] == "#" else "code" for cell in cells]
        stored = [
            {"cell_type": k, "source": c, "metadata": about}
            for k, c in zip(kinds, cells, strict=True)
        ]
        file.write_text(json.dumps({"cells": stored}))
        page._page.cache_clear()
        monkeypatch.setattr(kernel, "divert_outputs", lambda taker_for: None)
        monkeypatch.setattr(kernel, "notebook_file", lambda: file)
        for code in (cell for cell in cells if cell[0] != "#"):
            cell = *[str(next(messages))] * 2, code
            monkeypatch.setattr(kernel, "running_cell", lambda cell=cell: cell)
            made.append(eval(code, request.module.NAMES))
        return made

    return run
