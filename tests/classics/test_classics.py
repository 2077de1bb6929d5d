from random import Random

import pytest

import cardlab
from cardlab.classics import Blackjack, Hearts, KuhnPoker, LeducPoker
from cardlab.classics.hearts import EarlierHearts
from cardlab.experiments.editions import EDITION, as_played, check_resumable
from cardlab.testing import check_game
from cardlab.testing.walks import random_walk
from tests.widgets.clicks import click


def played(state, moves):
    for move in moves.split():
        state = state.play(move)
    return state


@pytest.mark.slow
@pytest.mark.parametrize("kind", [KuhnPoker, LeducPoker, Hearts, Blackjack])
def test_a_classic_keeps_the_contract_and_opens_by_its_name(kind):
    check_game(kind())
    match = cardlab.Match(random_walk(kind(), 1)[-1])
    assert cardlab.Match.from_json(match.to_json()).states == match.states
    assert kind.name not in cardlab.GAMES


@pytest.mark.parametrize(
    ("moves", "gain"),
    [("check check", -1), ("bet fold", 1), ("bet call", -2), ("check bet fold", -1)],
)
def test_kuhn_pays_the_stake(moves, gain):
    end = played(KuhnPoker().position(hand="QS / KS"), moves)
    assert end.outcome.payoffs == (gain, -gain)
    assert bool(end.view(None).shown_card[0]) == ("fold" not in moves)


@pytest.mark.parametrize(
    ("hands", "moves", "gain"),
    [
        ("JS / KS", "bet raise call bet raise call", 13),  # a pair with the board
        ("QS / KS", "check check check check", -1),
        ("KH / KS", "bet call bet call", 0),
        ("QS / KS", "check bet call bet fold", 3),
    ],
)
def test_leduc_pays_pairs_then_high_cards_and_splits_equals(hands, moves, gain):
    end = played(LeducPoker().position(hand=hands, stock="JH"), moves)
    assert end.outcome.payoffs == (gain, -gain)


def test_leduc_allows_one_raise_and_no_fold_without_a_bet():
    state = LeducPoker().deal(1)
    assert state.moves() == ["check", "bet"]
    assert played(state, "bet raise").moves() == ["fold", "call"]
    assert played(state, "check bet call").to_move == 0


def test_hearts_opens_with_the_two_of_clubs_and_keeps_hearts_back():
    assert list(map(str, Hearts().deal(1).moves())) == ["2C"]
    hands = "2H 3D / 4D 5D / 6D 7D / 8D 9D"
    assert list(map(str, Hearts().position(hand=hands, seat=0).moves())) == ["3D"]
    assert len(Hearts().position(hand=hands, seat=0, hearts_broken=True).moves()) == 2
    assert len(Hearts().position(hand="2H 3H / 4D 5D / 6D 7D / 8D 9D", seat=0).moves()) == 2


def test_no_point_card_falls_on_the_first_trick_unless_nothing_else_is_held():
    def answers(hand, led="2C"):
        state = Hearts().position(hand=f"{led} / {hand} / 6D 7D / 8D 9D", seat=0).play(led)
        return " ".join(map(str, state.moves()))

    assert answers("QS AH 3D KS") == "3D KS"
    assert answers("QS AH") == "AH QS"
    assert answers("QS AH 3D", led="5C") == "AH 3D QS"


def with_points_on_the_first_trick():
    for seed in range(999):
        match = cardlab.Match(EarlierHearts(), seed)
        match.play_out("simple")
        if any(card.suit == "H" or str(card) == "QS" for card in match.moves[:4]):
            return match
    raise AssertionError


def test_a_game_saved_under_the_earlier_rule_opens_whole_and_the_next_deal_has_the_new():
    played = with_points_on_the_first_trick()
    opened = cardlab.Match.from_json(played.to_json())
    assert (opened.moves, opened.state.outcome) == (played.moves, played.state.outcome)
    assert cardlab.Match.from_json(opened.to_json()).moves == played.moves
    assert "saved under those rules" in opened.game.rules[-1]
    table = cardlab.table(opened)
    click(table, "deal")
    assert table.match.game == Hearts()


def test_a_stored_run_of_hearts_is_replayed_by_its_own_rules_and_cannot_go_on():
    assert as_played(Hearts(), ["simple"], 0) == EarlierHearts()
    assert as_played(Hearts(), ["simple", "expert"], EDITION) == Hearts()
    check_resumable(Hearts(), ["simple"], EDITION)
    with pytest.raises(cardlab.CardlabError, match="rules of Hearts have changed"):
        check_resumable(Hearts(), ["simple"], 0)


@pytest.mark.parametrize(
    ("before", "after"), [([0, 5, 7, 0], (0, 19, 7, 0)), ([0, 12, 0, 0], (26, 0, 26, 26))]
)
def test_in_hearts_the_ace_takes_the_points_and_all_26_charge_the_others(before, after):
    state = Hearts().position(hand="KD / AD / QS / AH", points=before, seat=0)
    assert played(state, "KD AD QS AH").outcome.scores == after


def test_a_trick_lies_whole_on_the_felt_until_the_next_card_is_led():
    def felt(state):
        zones = [zone for zone in state.view(0).scene().zones if zone.name in ("trick", "won-1")]
        return {zone.label: " ".join(face.id for face in zone.faces) for zone in zones}

    state = played(Hearts().position(hand="2D 3D / AD 4D / 5D KD / 6D 7D", seat=0), "2D AD 5D 6D")
    assert felt(state) == {"Last trick": "2D AD 5D 6D", "Won": ""}
    assert felt(state.play("4D")) == {"Trick": "4D", "Won": "2D AD 5D 6D"}


def test_each_card_of_a_trick_says_who_played_it():
    def badges(state, names):
        (trick,) = [x for x in state.view(0).scene(names=names).zones if x.name == "trick"]
        return [face.badge for face in trick.faces]

    names = "You", "Bo", "Simple bot 2", "Simple bot 3"
    state = played(Hearts().position(hand="2D 3D / AD 4D / 5D KD / 6D 7D", seat=1), "AD 5D")
    assert badges(state, names) == ["Bo", "Simp…2"]
    assert badges(played(state, "6D 2D"), "ABCD") == ["B", "C", "D", "A"]
    board = played(LeducPoker().deal(1), "check check").view(0).scene().zones
    assert not any(face.badge for zone in board for face in zone.faces)


def test_the_table_explains_a_moon_shot():
    state = Hearts().position(hand="KD / AD / QS / AH", points=[0, 12, 0, 0], seat=0)
    prompt = played(state, "KD AD QS AH").view(0).scene().prompt
    assert prompt.startswith("Player 2 shot the moon, taking all 26 points")


@pytest.mark.parametrize(("kind", "pot"), [(KuhnPoker, 3), (LeducPoker, 4)])
def test_a_poker_shows_its_pot_to_everyone(kind, pot):
    for seat in (0, 1, None):
        first = kind().deal(1).play("bet").view(seat).scene().counters[0]
        assert (first.label, first.value) == ("Pot", pot)


def voids(states):
    shown = set()
    for state, after in zip(states, states[1:], strict=False):  # noqa: RUF007
        trick, (seat, card, _) = state.view(None).trick, after.steps[-1]
        if trick and card.suit != trick[0].suit:
            shown.add((seat, trick[0].suit))
        if not trick and card.suit == "H" and not state.view(None).hearts_broken:
            shown |= {(seat, suit) for suit in "CDS"}
    return shown


@pytest.mark.parametrize("seed", range(3))
def test_in_hearts_nobody_is_imagined_holding_a_suit_that_they_failed_to_follow(seed):
    states = random_walk(Hearts(), seed, most=38)
    shown, view = voids(states), states[-1].view(0)
    worlds = [view.sample(Random(n)) for n in range(150)]
    held = {(seat, x.suit) for w in worlds for seat in (1, 2, 3) for x in w.view(seat).hand[seat]}
    true = {(seat, x.suit) for seat in (1, 2, 3) for x in states[-1].view(seat).hand[seat]}
    assert {seat for seat, _ in shown} - {0}
    assert not held & shown
    assert held >= true
    assert all(world.view(0) == view for world in worlds)
