"""A transport with no page behind it."""

import json
from collections import Counter

from cardlab.core.errors import attempt
from cardlab.tables.messages import KINDS, decode
from cardlab.tables.permissions import Feature
from cardlab.tables.table import Table

# Something for each field that a message must have.
FIELDS = {"card": "x", "move": "end", "at": 0, "claims": {}, "on": True, "key": "x", "place": "x"}
FIELDS |= {"name": "Friend 1", "options": {}, "bot": "random", "grade": "", "what": "hint"}
FIELDS |= {"panel": "tree", "link": "?game=strategic-trader", "upload": "e30=", "seat": 0}
FIELDS |= {"text": "x"}
TYPES = [kind.__struct_config__.tag for kind in KINDS]


class Page(dict):
    """It holds the parts that were shown last, and `sent` has all that ever were."""

    patience = 3.0

    def __init__(self):
        self.sent, self.receiver = [], None

    def sit_at(self, live, saved_games=None, features=Feature.COACH):
        """With saved games it is the play page."""
        features |= Feature.MY_GAMES if saved_games else features
        self.receiver = Table(live, self, features, saved_games=saved_games)
        self.client.enter(live)
        return self

    @property
    def client(self):
        return getattr(self.receiver, "table", self.receiver).client

    def show(self, **parts):
        self.sent.append(json.dumps(parts, allow_nan=False))
        self.update(parts)

    def give(self, name, data):
        self.file = data

    def run(self, job, take, fail=None, *, urgent=False):
        def work():
            for result in job():
                if result is not None:
                    take(result)

        attempt(work, fail or (lambda trouble: self.show(error=trouble)))
        return lambda: None

    run_here = run

    def click(self, kind, file=None, **message):
        version = self.get("frame", {}).get("version")
        self.receiver.receive(decode({"type": kind, "version": version, **message}, file))
        assert "went wrong" not in self.get("error", "")
        return self.get("error", "")

    def move(self, move, view):
        for card in view.picks(view.check(move)):
            self.click("pick", card=card)
        offered = [action["move"] for action in self["frame"]["actions"] if action["move"]]
        return self.click("act", move=next(x for x in offered if _same(view, x, move)))


def _same(view, text, move):
    return view.check(text) == view.check(move)


def secrets_in(text, state, seat):
    """What this text tells and a seat may not know: cards by id or name, the deal, or an id."""
    view = state.view(seat)
    told, unseen = [str(state.start.seed), "id-of-"], getattr(view, "unseen", ())
    told += [f'"{card.face.id}"' for card in unseen]
    names = Counter(card.name for card in {*unseen, *state.cards()}) if unseen else {}
    log = " ".join(map(str, (*view.events, *view.game.rules)))
    told += [x.name for x in unseen if names[x.name] == 1 and x.name not in log]
    return [secret for secret in told if secret in text]
