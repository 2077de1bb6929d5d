"""A newcomer can follow a game: each change has a true sentence and a motion, and its rule."""

import json
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardlab import Deck, Match, PartnerTrader, StrategicTrader, WealthTrader
from cardlab.core.chance import Stream
from cardlab.games.trader.cards import KINDS
from cardlab.games.trader.guidance import RULES
from tests.games.trader.tables import SMALL, play

# Few colours and many Set Makers and fees, so that sets are often broken and paired again.
TANGLED = Deck.read(
    b"name,kind,count,value,colour\nA,certificate,9,1,red\nB,certificate,9,2,sky\n"
    b"C,certificate,7,3,pink\n,set maker,9\n,cash,2,1\n,fee,5,2\n,dividend,2,1\n,raid,2\n,swap,3\n"
    b",rps,2\n,takeover,3\n,veto,2\n,tip,2,2"
)
GAMES = [
    StrategicTrader(),
    StrategicTrader(deck=SMALL, max_rounds=8),
    StrategicTrader(players=5, deck=TANGLED, target=4),
    PartnerTrader(deck=TANGLED, target=8),
    WealthTrader(players=3, deck=TANGLED, minutes=8),
]
games = given(st.sampled_from(GAMES), st.integers(0, 10**6))


def random_game(game, seed):
    states, rng = [game.deal(seed)], Stream(seed)
    while not states[-1].outcome:
        states.append(states[-1].play(rng.choice(states[-1].moves())))
    return states


class Listener:
    """Keeps every table from the log alone. It knows no rule of pairing, and checks each claim."""

    def __init__(self, players):
        self.cards, self.sets, self.waiting = ([set() for _ in range(players)] for _ in range(3))

    def hear(self, kind, seat, details):
        own, sets = self.cards[seat], self.sets[seat]
        if kind in ("bank", "table"):
            own.add(details[0])
        elif kind == "paid" and details:
            self.move(details[1], seat, details[0])
        elif kind == "take":
            self.move(details[1], details[0], seat)
            self.move(sum(details[2:], ()), seat, details[0])
        elif kind == "broke":
            sets.remove(frozenset(details))
            assert len(own & set(details)) == 1
        elif kind == "waits":
            assert details[0] in own - self.waiting[seat] - set().union(*sets)
            self.waiting[seat].add(details[0])
        elif kind in ("set", "freed", "moved"):
            if kind == "freed":
                (old,) = (pair for pair in sets if details[0] in pair)
                assert {card.kind for card in old} == {"certificate", "set maker"}
                sets.remove(old)
            assert set(details) <= own - set().union(*sets)
            assert (kind == "moved") == (details[1] in self.earlier[seat] and not details[1].colour)
            sets.add(frozenset(details))
            self.waiting[seat] -= set(details)

    def move(self, cards, source, target):
        assert set(cards) <= self.cards[source]
        self.cards[source] -= set(cards)
        self.cards[target] |= set(cards)
        self.sets[source] -= {pair for pair in self.sets[source] if pair <= set(cards)}


@settings(max_examples=40)
@games
def test_the_log_alone_gives_every_table(game, seed):
    heard = Listener(game.players)
    for before, after in pairwise(random_game(game, seed)):
        heard.earlier = [set(cards) for cards in heard.cards]
        for event in after.events[len(before.events) :]:
            if event.kind in (
                "bank",
                "table",
                "paid",
                "take",
                "broke",
                "waits",
                "set",
                "freed",
                "moved",
            ):
                heard.hear(event.kind, event.seat, event.details)
                parts = (x if type(x) is tuple else (x,) for x in event.details)
                named = [card.pretty for part in parts for card in part if hasattr(card, "pretty")]
                words = event.tell()
                assert words.startswith(f"Player {event.seat + 1} ")
                assert all(name in words for name in named)
        for seat, held in enumerate(after.view(None).holdings):
            assert heard.cards[seat] == set(held.cards)
            assert heard.sets[seat] == set(map(frozenset, held.sets))
            assert heard.waiting[seat] == set(held.waiting)


def places(state, viewer):
    """Where each card truly is, by the names of the places on this viewer's table."""
    zones = state.view(viewer).scene().zones
    found = {card.face.id: "deck-out" for card in state.deck_out}
    for seat, hand in enumerate(state.hands):
        place = f"hand-{seat}" if any(zone.name == f"hand-{seat}" for zone in zones) else seat
        found |= {card.face.id: place for card in hand}
    shown = {face.id: zone.name for zone in zones for face in zone.faces}
    return found | shown, shown


@settings(max_examples=10)
@games
def test_motions_show_the_way_of_every_card_that_is_hidden_before_or_after(game, seed):
    viewer = [*range(game.players), None][seed % (game.players + 1)]
    for before, after in pairwise(random_game(game, seed)):
        (old, was_shown), (new, is_shown) = places(before, viewer), places(after, viewer)
        motions = [x for x in after.view(viewer).scene().motions if x.event >= len(before.events)]
        flow = Counter(old.values())
        for motion in motions:
            flow[motion.source] -= motion.count
            flow[motion.target] += motion.count
            assert not motion.card or old[motion.card] == motion.source
        for place in {*old.values(), *new.values()}:
            if isinstance(place, int) or place.startswith(("hand", "deck-out")):
                assert flow[place] == Counter(new.values())[place]
        for card in is_shown.keys() - was_shown.keys():
            assert any(x.card == card or (not x.card and x.target == new[card]) for x in motions)
        for card in was_shown.keys() - is_shown.keys():
            leaves = any(x.card == card or (not x.card and x.source == old[card]) for x in motions)
            assert leaves or old[card] == "in-play"  # which has a sink


def told(state, *moves):
    return [event.tell(["You", "Bot"]) for event in play(state, *moves).events[len(state.events) :]]


def test_a_freed_set_maker_is_told_and_the_right_set_is_named():
    game = StrategicTrader(deck=TANGLED)
    state = game.position(hands="red", tables="red wild sky")
    assert told(state, "table red") == [
        "You tabled A (red).",
        "You paired A (red) with A (red), which freed a Set Maker.",
        "You moved Set Maker beside B (sky), which made a set.",
    ]
    scene = state.view(0).scene([state.hands[0][0].face.id])
    assert scene.prompt == "Put A (red) on the table, which frees your Set Maker and makes a set."
    assert RULES["freed"] in [rule.text for rule in scene.card_rules]
    assert told(game.position(hands="fee", tables="/ sky wild"), "fee P2", "pay sky")[2:] == [
        "Bot broke up the set of B (sky) and Set Maker.",
        "Bot had no single for Set Maker to join, so it waited.",
    ]


@settings(max_examples=15)
@games
def test_a_rivals_card_is_explained_when_its_kind_is_first_used_and_not_again(game, seed):
    used, explained, kind_of = set(), set(), {card.face.id: card.kind for card in game.deck}
    for before, after in pairwise(random_game(game, seed)[:-1]):
        seat, move, _ = after.steps[-1]
        rules = after.view(0).scene().card_rules
        said = {kind_of[x.card] for x in rules if x.text not in (RULES["freed"], RULES["broke"])}
        if seat == 0 and before.view(0).phase == "play":
            explained = set(used)
        kind = move.card.kind if move.card and move.verb not in ("discard", "pass") else move.verb
        if kind in KINDS.keys() - used and (move.card or kind == "veto"):
            used.add(kind)
            assert kind in said or seat == 0
        assert said - {"veto"} <= used - explained


@pytest.mark.parametrize("kind", KINDS)
def test_a_picked_card_is_explained_until_its_kind_has_been_used(kind):
    game = StrategicTrader(players=4)
    code = next(card.code for card in game.deck if card.kind == kind)
    state = game.position(hands=f"{code} 1 1", tables="blue / sky pink pink")
    card = state.hands[0][0]
    (rule,) = state.view(0).scene([card.face.id]).card_rules
    assert rule.card == card.face.id and rule.text.endswith(RULES[kind].rpartition("}")[2])
    assert bool(state.play("bank 1").view(0).scene(["1.2", card.face.id]).card_rules) == (
        kind != "cash"
    )


def test_a_saved_game_of_a_variant_does_not_depend_on_how_it_is_told():
    class Mine(StrategicTrader):
        pass

    match = Match(Mine(), 3)
    match.play_out()
    assert set(json.loads(match.to_json())["check"]) == {"game", "result", "order of play"}
