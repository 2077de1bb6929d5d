"""The examples: the two seed games against the real ones, and the rules of the others."""

from random import Random

import pytest

import cardlab
from cardlab.examples import Beacons, GoFish, KitDeckBuilder, KitMerchant, Klondike, MarketDay
from cardlab.kit.dealer import Dealer
from cardlab.kit.sampling.replay import Evidence, Replayer
from cardlab.kit.sampling.search import first_world
from cardlab.kit.state import boxed
from cardlab.testing import promises
from cardlab.testing.walks import random_walk


class Following(Dealer):
    """Shuffles so that cards come up as they do in the real game."""

    def order(self, at):
        return tuple(sorted(self.piles[at], key=self.coming.index, reverse=True))


def in_step(game, kit, seed, bot, coming):
    """Each state of the real game beside the kit's, which makes the same moves by their text."""
    real, dealer, rng = game.deal(seed), Following(kit), Random(seed)
    ours, move = boxed(kit, 0), None
    while True:
        dealer.coming = [*coming(real), *real.cards()]
        ours = ours.after(move, dealer)
        assert sorted(map(str, ours.moves())) == sorted(map(str, real.moves()))
        assert ours.outcome == real.outcome
        if real.outcome:
            return
        yield real.view(0), ours.view(0)
        made = game.bot(bot)(real.view(0), rng)
        real, move = real.play(made), ours.view(0).check(str(made))


def test_merchant_on_the_kit_is_merchant():
    def coming(state):
        seen = state.view(0)
        return [*seen.shop, seen.item, *state.items, seen.customer, *state.line]

    served = 0
    for seed in range(25):
        for real, ours in in_step(cardlab.Merchant(), KitMerchant(), seed, "random", coming):
            assert (set(ours.shop), set(ours.traded)) == (set(real.shop), set(real.traded))
            assert (ours.customer.top, ours.item.top) == (real.customer, real.item)
            served = max(served, len(real.served))
    assert served == 11


@pytest.mark.parametrize(("bot", "most"), [("simple", 100), ("random", 100), ("random", 3)])
def test_the_deckbuilder_on_the_kit_is_the_deckbuilder(bot, most):
    def coming(state):
        return [*state.view(0).lineup, *state.market, *state.view(0).hand, *state.deck]

    games = cardlab.DeckBuilder(max_turns=most), KitDeckBuilder(max_turns=most)
    for seed in range(3):
        for real, ours in in_step(*games, seed, bot, coming):
            for pile in "hand", "lineup", "aside", "discard":
                assert set(getattr(ours, pile)) == set(getattr(real, pile))
            assert ours.turn == real.turn


def test_klondike_moves_a_run_and_turns_up_what_it_uncovers():
    state = Klondike().position(column="9H / 8S 7D / KC / /", under="/ 2C / 3C / /")
    assert {"8S to column 1", "KC to column 4"} <= set(map(str, state.moves()))
    after = state.play("8S to column 1")
    assert [str(pile) for pile in after.view(0).column[:2]] == ["9H 8S 7D", "2C"]
    assert str(after.events[-1]) == "The dealer turned up 2♣ in column 2."
    zones = {zone.name: zone for zone in after.view(0).scene().zones}
    assert (zones["column_3"].layout, zones["column_3"].hidden) == ("column", 1)
    assert zones["stock"].band == zones["home_4"].band < zones["column_1"].band


def test_go_fish_hands_over_a_rank_or_sends_the_asker_fishing():
    state = GoFish().position(hand="7C 7D 2C / 7H 7S 9C", pond="KD", books=[0, 0])
    assert (state.play("ask for sevens").view(0).books, state.play("ask for sevens").to_move) == (
        [1, 0],
        0,
    )
    assert (
        "KD" in state.play("ask for twos").view(0).hand[0],
        state.play("ask for twos").to_move,
    ) == (True, 1)


def test_the_whole_table_wins_at_beacons():
    lit = [
        " ".join(f"{x}-{y}" for y in ("Spark", "Torch", "Fire", "Tower"))
        for x in ("Bay", "Cliff", "Marsh")
    ]
    lit[2] = lit[2].removesuffix(" Marsh-Tower")
    end = Beacons().position(beacon=lit, hand="Marsh-Tower / ?").play("light card 1")
    assert (end.outcome.winners, end.outcome.scores) == ((0, 1), (12, 12))
    assert end.view(0).scene().prompt.startswith("You all won.")


@pytest.mark.slow
def test_a_cooperative_game_has_a_report():
    report = cardlab.report(Beacons(), games=20, skill_games=0)
    assert "win rate" in list(report.measure)
    assert not report.measure.str.contains("lead over").any()
    assert report.charts()


@pytest.mark.parametrize("players", [2, 3, 4])
def test_market_day_gives_every_seat_the_same_deck_and_as_many_turns(players):
    states = random_walk(MarketDay(players=players), 1)
    outline, piles = states[0].game._outline, states[0].piles
    decks = [
        {x.code for x in pile}
        for at, pile in zip(outline.places, piles, strict=True)
        if at.name == "deck"
    ]
    decks[0] |= {card.code for card in states[0].view(0).hand}
    assert decks == [decks[0]] * players and len(decks[0]) == 8
    turns = [step.seat for step in states[-1].steps if step.move == "end turn"]
    assert turns == list(range(players)) * {2: 12, 3: 9, 4: 7}[players]


@pytest.mark.slow
@pytest.mark.parametrize("kind", [Klondike, GoFish, Beacons, MarketDay], ids=lambda kind: kind.name)
def test_each_saves_draws_and_offers_its_moves(kind):
    promises.saved_games_read_back(kind(), 1)
    promises.scenes_are_well_formed_and_draw(kind(), 1)
    promises.every_listed_move_can_be_made_from_the_scene(kind(), 1)
    state = random_walk(kind(), 1, most=10)[-1]
    assert state.view(0).sample(Random(0)).view(0) == state.view(0)


@pytest.mark.slow
def test_a_deal_is_found_that_fits_a_long_game_of_go_fish():
    """A rank that is asked for again and again makes a dead end for the search."""
    view = random_walk(GoFish(), 2, most=40)[-1].view(1)
    replayer = Replayer.hire(view.game)
    replayer.evidence, replayer.kept = Evidence(view.game, 1, view._observed), {}
    assert len(first_world(replayer)[0].frames) == 40
