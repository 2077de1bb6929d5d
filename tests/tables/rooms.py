"""A server of rooms, with pages and an alarm clock that the tests work by hand."""

from cardlab.core.chance import Stream
from cardlab.storage.store import Store
from cardlab.tables.rooms import codes
from cardlab.tables.rooms.connection import Connection
from cardlab.tables.rooms.room import Room
from tests.tables.pages import Page


class Server:
    def __init__(self, folder, wait):
        self.folder, self.wait, self.store, self.alarm = folder, wait, Store(folder), None
        self.codes = codes.Codes(self.store, self._room)

    def _room(self, record):
        return Room(record, self.store, Page().run, self._later)

    def _later(self, seconds, work):
        self.alarm = seconds, work
        return lambda: setattr(self, "alarm", None)

    def pass_time(self, seconds):
        until = self.wait.now + seconds
        while self.alarm and self.wait.now + self.alarm[0] <= until:
            (delay, work), self.alarm = self.alarm, None
            self.wait(delay + 0.001)
            work()
        self.wait(max(0, until - self.wait.now))

    def open(self, visitor, name=None):
        page = Page()
        page.receiver = Connection(self.room, f"id-of-{visitor}", page)
        if name:
            page.click("join", name=name)
        return page

    def gather(self, game, people=2, start=True):
        self.code = self.codes.create("id-of-0", game)
        pages = [self.open(n, f"Friend {n}") for n in range(people)]
        if start:
            assert pages[0].click("start") == ""
        return pages

    def restarted(self):
        other = Server(self.folder, self.wait)
        other.code = self.code
        return other

    @property
    def room(self):
        return self.codes.room(self.code)

    @property
    def state(self):
        return self.room.record.matches[0].match.state

    def play(self, pages, each=lambda: None):
        while not self.room.record.over:
            each()
            for page in pages:
                take_a_turn(page)
                each()
            self.pass_time(1)


def take_a_turn(page):
    """Make the move that the page asks for, if it asks for one."""
    frame = page["frame"]
    if frame.get("race"):
        page.click("race", claims={str(seat): 0.2 for seat in frame["race"]["decisive"]})
    elif frame.get("deciding"):
        view = page.client.view
        page.client.pick([])
        assert page.move(view.game.bot("simple")(view, Stream(frame["at"])), view) == ""
