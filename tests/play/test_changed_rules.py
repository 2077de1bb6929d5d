"""A saved game of someone's own game notices an edit of the rules that alters it, and no other."""

import json

import pytest

from cardlab import CardlabError, Match

RULES = '''
import cardlab

class High(cardlab.PileGame):
    """Three tricks."""
    players = 2
    piles = {"stock": "nobody", "trick": "everyone", "gone": "everyone"}
    seat_piles = {"hand": "owner"}
    seat_counters = {"points": 0}

    def start(self, table):
        for seat in table.seats:
            table.hand[seat].draw(table.stock, 3)

    def moves(self, table):
        return list(table.hand[table.seat])

    def play(self, table, move):
        table.trick.take(move)
        if len(table.trick) == 2:
            winner = int(table.trick[1].rank > table.trick[0].rank)
            table.points[winner] += 1
            table.say("took the trick.", winner)
            table.gone.take(table.trick)
        if len(table.gone) == 6:
            table.end(scores=list(table.points))
'''


def game_of(old="", new=""):
    assert old in RULES
    exec(RULES.replace(old, new) if old else RULES, names := {"__name__": "theirs"})
    return names["High"]


def saved(moves):
    match = Match(game_of()(), 1)
    for _ in range(moves):
        match.play_bot("random")
    return match.to_json()


@pytest.mark.parametrize("moves", [2, 6])
@pytest.mark.parametrize(
    "edit",
    [
        ("rank > table", "rank < table"),
        ("+= 1", "+= 2"),
        ("table.trick.take(move)", "table.trick.take(move); table.stock.shuffle()"),
        ("table.stock, 3", "table.stock, 4"),
        ("        for seat in", "        table.stock.shuffle()\n        for seat in"),
        ("table.gone.take(table.trick)", "table.stock.take(table.trick)"),
    ],
)
def test_an_edit_that_alters_the_game_is_named(edit, moves):
    with pytest.raises(CardlabError, match="rules of High have changed"):
        Match.from_json(saved(moves), game_of(*edit))


def test_other_winners_from_the_same_table_are_noticed_only_once_there_are_any():
    edited = game_of("scores=list(table.points)", "scores=[-x for x in table.points]")
    assert Match.from_json(saved(5), edited).at == 5
    with pytest.raises(CardlabError, match="another result"):
        Match.from_json(saved(6), edited)


@pytest.mark.parametrize("moves", [0, 3, 6])
@pytest.mark.parametrize(
    "edit",
    [
        ("Three tricks.", "The higher card wins."),
        ("took the trick.", "had the higher card."),
        ('"gone": "everyone"', '"gone": "everyone", "spare": "nobody"'),
        ('{"points": 0}', '{"points": 0.0, "bonus": 5}'),
        ("gone", "discard"),
        ("table.points))", 'table.points), reason="no cards")'),
        ("== 6:", "== 6 or len(table.stock) < 9:"),
    ],
)
def test_an_edit_that_alters_nothing_in_this_game_is_not(edit, moves):
    assert Match.from_json(saved(moves), game_of(*edit)).at == moves


def test_a_file_with_no_check_or_with_moves_edited_by_hand_opens_as_before():
    whole, edited = json.loads(saved(6)), game_of("+= 1", "+= 2")
    old = {name: part for name, part in whole.items() if name != "check"}
    assert Match.from_json(json.dumps(old), edited).state.outcome
    assert Match.from_json(json.dumps(whole | {"moves": whole["moves"][:2]}), game_of()).at == 2
