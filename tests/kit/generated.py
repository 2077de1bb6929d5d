"""Small kit games made from a seed, out of the things that rules do with hidden cards."""

from random import Random

import cardlab

DECKS = "AS 2S 3S AH 2H 3H", "AS 2S AH 2H AD 2D 3D", "AS 2S 3S AH 2H"
TESTS = (
    lambda card: card.suit == "S",
    lambda card: card.rank == 1,
    lambda card: card.rank >= 2,
    lambda card: card.suit == "H" or card.rank == 3,
)


def _own(table):
    return table.hand[table.seat]


def _rivals(table):
    return table.hand[(table.seat + 1) % len(table.seats)]


def _count_aloud(table, test):
    table.say(f"has {sum(map(test, _rivals(table)))}.")


def _peek(table, test):
    table.signal = bool(table.stock) and test(table.stock.top)


def _choose_leader(table, test):
    table.next_seat = next((seat for seat in table.seats if any(map(test, table.hand[seat]))), 0)


def _show_first(table, test):
    table.row.take([card for card in table.stock if test(card)][-1:])


def _reshuffle(table, test):
    table.stock.take(table.row)
    table.stock.shuffle()


def _skip_a_match(table, test):
    if len(table.stock) > 1:
        table.row.take(table.stock[-2 if test(table.stock.top) else -1])


def _rob(table, test):
    _rivals(table).shuffle()
    _own(table).draw(_rivals(table))


EFFECTS = (
    _count_aloud,
    _peek,
    _choose_leader,
    _show_first,
    _reshuffle,
    _skip_a_match,
    _rob,
    lambda table, test: table.aside.take([card for card in table.stock if test(card)]),
    lambda table, test: _own(table).take([card for card in _rivals(table) if test(card)]),
    lambda table, test: table.aside.take(sorted(_rivals(table))[-1:]),
    lambda table, test: table.stock.take(_own(table)[:1], under=True),
    lambda table, test: table.stock.take(sorted(table.stock[-2:])),
    lambda table, test: table.row.draw(table.stock),
    lambda table, test: table.row.draw(table.aside),
    lambda table, test: _own(table).draw(table.stock),
    lambda table, test: _own(table).draw(table.aside),
)


def generated(seed):
    rng = Random(seed)

    def effects(count):
        return [(rng.choice(EFFECTS), rng.choice(TESTS)) for _ in range(count)]

    players = rng.choice([1, 2, 2, 3])
    dealt, opening = rng.choice([1, 2]) if players < 3 else 1, effects(rng.choice([0, 1, 2]))
    words, playable = {word: effects(rng.choice([1, 2])) for word in "xyz"}, rng.choice(TESTS)

    def start(self, table):
        for hand in table.hand:
            hand.draw(table.stock, dealt)
        for effect, test in opening:
            effect(table, test)

    def moves(self, table):
        following = [card for card in _own(table) if playable(card)]
        cards = [("show", card) for card in following or _own(table)]
        return [
            *cards,
            *(("hide", card) for card in _own(table)),
            "x",
            "y",
            *["z"] * (not following),
        ]

    def play(self, table, move):
        if isinstance(move, tuple):
            (table.row if move[0] == "show" else table.aside).take(move[1])
        for effect, test in words.get(move, ()):
            effect(table, test)
        if table.moves_made == 5:
            table.end([sum(card.rank for card in hand) for hand in table.hand])

    declared = {
        "players": players,
        "goal": "high score",
        "deck": rng.choice(DECKS),
        "piles": {"stock": "nobody", "aside": "nobody", "row": "everyone"},
        "seat_piles": {"hand": "owner"},
        "counters": {"signal": False},
    }
    methods = {"start": start, "moves": moves, "play": play}
    return type(f"Generated{seed}", (cardlab.PileGame,), declared | methods)()
