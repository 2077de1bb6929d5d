import random

import pytest

from cardlab import CardlabError, IllegalMove, Match, Merchant, StrategicTrader


@pytest.fixture
def match():
    match = Match(Merchant(), seed=7)
    match.play("4D 5C 9S")
    match.play("4S 5S 10C")
    return match


def test_undo_and_redo_walk_the_same_states(match):
    first, second, third = match.states
    assert (match.undo(), match.undo()) == (second, first)
    with pytest.raises(CardlabError, match="no move to undo"):
        match.undo()
    assert (match.redo(), match.redo()) == (second, third)
    with pytest.raises(CardlabError, match="no move to redo"):
        match.redo()


def test_a_move_after_an_undo_starts_a_new_line(match):
    match.go_to(0)
    match.play("4S 9S 10C")
    assert list(map(str, match.moves)) == ["4S 9S 10C"]
    assert len(match.line) == 2


def test_a_refused_move_loses_nothing(match):
    match.undo()
    with pytest.raises(IllegalMove):
        match.play("AD 3D 4S")
    assert (match.at, len(match.line)) == (1, 3)


def test_a_branch_goes_its_own_way_and_can_be_taken_up(match):
    branch = match.branch(at=0)
    branch.play("4S 9S 10C")
    assert match.at == 2
    match.follow(branch)
    assert match.states == branch.states
    with pytest.raises(CardlabError, match="not a branch"):
        match.follow(Match(Merchant(), seed=8))


def test_a_state_brings_its_past_into_a_match(match):
    assert Match(match.state).states == match.states


def test_a_sampled_state_can_be_played_but_not_saved(match):
    imagined = Match(match.state.view(0).sample(random.Random(1)))
    imagined.play_bot("random")
    assert imagined.at == len(imagined.moves) == 1
    with pytest.raises(CardlabError, match="deal or a set position"):
        imagined.to_json()


def test_a_bot_plays_the_same_after_an_undo():
    match = Match(StrategicTrader(), seed=3)
    end = match.play_out("random")
    match.go_to(5)
    assert match.play_out("random") == end


def test_watchers_hear_of_changes_until_they_stop(match):
    heard = []
    stop = match.watch(lambda: heard.append(match.at))
    match.undo()
    stop()
    match.redo()
    assert heard == [1]


def test_narration_speaks_to_a_lone_player(match):
    assert "You traded 4♦, 5♣ and 9♠ to J♠." in match.narrate()


@pytest.mark.parametrize(
    ("slip", "told"),
    [
        (lambda: Match(Merchant), r"Merchant\(\) with brackets"),
        (lambda: Match.load(None), "not a file's name"),
        (lambda: Match(Merchant(), 7).save("a\0"), "not a file's name"),
        (lambda: Match("merchant"), "not a game"),
        (lambda: Match(Merchant(), seed=-1), "whole number from 0"),
        (lambda: Match(Merchant(), seed="7"), "whole number from 0"),
        (lambda: Match(Merchant().deal(7), seed=7), "dealt already"),
        (lambda: Match(Merchant(), 7).play_bot("simpel"), "Did you mean 'simple'"),
        (lambda: Match(Merchant(), 7).play_out(["simple"] * 2), "not 2"),
        (lambda: Match(Merchant(), 7).go_to(3), "moves 0 to 0"),
        (lambda: Match(Merchant(), 7).play("4D 5C 9S", seconds=-1), "seconds must be"),
        (lambda: Merchant().deal(7).view(1), "Seats run from 0 to 0"),
        (lambda: Merchant(shopsize=9), "Did you mean 'shop_size'"),
        (lambda: Merchant(shop_size=True), "whole number from 3 to 39"),
        (lambda: Merchant().position(shopp="AS"), "Did you mean 'shop'"),
    ],
)
def test_a_slip_is_named(slip, told):
    with pytest.raises(CardlabError, match=told):
        slip()
