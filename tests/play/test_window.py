"""A room and a window onto it, with no widget and no browser."""

import subprocess
import sys

import pytest

from cardlab import Match, StrategicTrader
from cardlab.play.dealing import OwnWindow
from cardlab.play.room import Room
from cardlab.play.seating import Seating


class Page(dict):
    def show(self, **parts):
        self.update(parts)


def test_two_windows_onto_one_room_see_the_same_move():
    game = StrategicTrader()
    room, pages = Room(Match(game, 2), Seating.of(game, None)), [Page(), Page()]
    windows = [OwnWindow(room, page) for page in pages]
    for window in windows:
        window.enter(room)
    windows[0].receive({"type": "act", "move": "end", "version": pages[0]["frame"]["version"]})
    assert [(page["frame"]["at"], page["frame"]["botsMove"]) for page in pages] == [(1, True)] * 2


@pytest.mark.slow
def test_a_room_and_its_coach_load_no_widget():
    program = "import sys, cardlab.play.dealing, cardlab.coach.coaching; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"ipywidgets", "traitlets", "tornado", "pandas", "scipy"} & set(loaded)
