"""What every game in the catalogue promises."""

import gc
import os
import pickle
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path
from types import FunctionType, ModuleType
from xml.etree import ElementTree

import pytest

import cardlab
from cardlab.core.chance import Stream
from cardlab.core.state import State
from tests.games.walk import moments, playthrough, random_walk, variants, views

TESTS = Path(__file__).parents[1]
KINDS = list(cardlab.GAMES.values())
every_kind = pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
every_variant = pytest.mark.parametrize(
    "game", [game for kind in KINDS for game in variants(kind)], ids=repr
)


@every_variant
def test_games_end_and_cards_are_conserved(game):
    states = random_walk(game, 3, most=20_000)
    deck = Counter(states[0].cards())
    assert set(deck.values()) == {1}
    assert all(Counter(state.cards()) == deck for state in states)
    assert all(state.to_move in range(game.players) for state in states[:-1])
    end = states[-1]
    assert end.to_move is None
    assert end.moves() == []
    assert end.outcome.reason
    assert len(end.outcome.scores) == len(end.outcome.payoffs) == game.players
    assert all(
        end.outcome.payoffs[seat] == max(end.outcome.payoffs) for seat in end.outcome.winners
    )
    with pytest.raises(cardlab.IllegalMove, match="over"):
        end.play("anything")


@every_variant
def test_listed_moves_apply_and_their_text_reads_back(game):
    for state in moments(game, seeds=[1]):
        moves = state.moves()
        assert bool(moves) == (state.outcome is None)
        assert len(set(moves)) == len(set(map(str, moves))) == len(moves)
        for move in moves[:: max(1, len(moves) // 12)]:
            assert state.play(str(move)) == state.play(move) == state.play(f" {move} ".lower())


@every_kind
def test_old_states_do_not_change(kind):
    for state in moments(kind()):
        before = pickle.loads(pickle.dumps(state))
        for move in state.moves()[:10]:
            state.play(move)
        state.moves().clear()
        assert state == before
        assert hash(state) == hash(before)
        assert state.moves() == before.moves()
        with pytest.raises(AttributeError):
            state.outcome = None


@every_kind
@pytest.mark.parametrize("nonsense", ["", "fly to the moon", "7S " * 5000, None, 3.5, ["?"], {}])
def test_nonsense_is_refused_with_a_reason(kind, nonsense):
    state = next(state for state in moments(kind()) if state.outcome is None)
    with pytest.raises(cardlab.IllegalMove, match=r"\w+ \w+ \w+"):
        state.play(nonsense)


@every_kind
def test_a_move_from_another_moment_applies_cleanly_or_is_refused(kind):
    states = [state for state in moments(kind(), each=8) if state.outcome is None]
    for state in states:
        for move in (move for other in states for move in other.moves()[:3]):
            try:
                after = state.play(move)
            except cardlab.IllegalMove as refusal:
                assert str(refusal)
                assert move not in state.moves()
            else:
                assert Counter(after.cards()) == Counter(state.cards())


@every_variant
def test_records_read_back(game):
    match = cardlab.Match(random_walk(game, 4, most=100)[-1])
    opened = cardlab.Match.from_json(match.to_json())
    assert opened.game == game
    assert opened.states == match.states


@every_kind
def test_global_randomness_is_neither_read_nor_moved(kind):
    random.seed(1)
    before, first = random.getstate(), cardlab.Match(kind(), seed=5).play_out("simple")
    assert random.getstate() == before
    random.seed(2)
    assert cardlab.Match(kind(), seed=5).play_out("simple") == first


@pytest.mark.slow
def test_the_hash_seed_changes_nothing():
    program = (
        "import cardlab, random\n"
        "for kind in cardlab.GAMES.values():\n"
        "    for bot in kind().bots:\n"
        "        match = cardlab.Match(kind(), seed=7)\n"
        "        most = 6 if bot == 'expert' else 300\n"
        "        while match.state.outcome is None and match.at < most:\n"
        "            view = match.state.view(match.state.to_move)\n"
        "            match.play_bot(bot)\n"
        "        world = view.sample(random.Random(1))\n"
        "        print(match.to_json(), match.narrate(), list(map(str, world.cards())))\n"
    )
    runs = {
        subprocess.check_output(
            [sys.executable, "-c", program], env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in "12"
    }
    assert len(runs) == 1


@every_variant
def test_moving_hidden_cards_changes_neither_view_nor_scene(game):
    for state, view in views(game):
        other = view.sample(random.Random(0))
        assert Counter(other.cards()) == Counter(state.cards())
        assert other.view(view.seat) == view
        assert other.view(view.seat).scene() == view.scene()
        assert other.view(view.seat).moves() == view.moves()
        assert bool(view.moves()) == (view.seat is not None and view.seat == state.to_move)


@every_kind
def test_samples_really_move_the_hidden_cards_and_can_be_played_out(kind):
    game = kind()
    view = game.deal(7).view(0)
    worlds = [view.sample(random.Random(n)) for n in range(5)]
    assert len({tuple(world.cards()) for world in worlds}) == 5
    assert cardlab.Match(worlds[0]).play_out("random").outcome
    with pytest.raises(cardlab.CardlabError, match=r"such as random.Random\(7\), not 7"):
        view.sample(7)


@every_kind
@pytest.mark.parametrize(
    "bot", ["random", "simple", pytest.param("expert", marks=pytest.mark.slow)]
)
def test_moving_hidden_cards_does_not_change_a_seeded_bot(kind, bot):
    choose = kind().bots[bot]
    for state in moments(kind(), seeds=[7]):
        if state.outcome is None:
            view = state.view(state.to_move)
            other = view.sample(random.Random(0)).view(state.to_move)
            assert choose(view, Stream(1)) == choose(other, Stream(1))
            state.play(choose(view, Stream(1)))


@every_kind
def test_no_state_or_seed_can_be_reached_from_a_view(kind):
    seed = 987_654_321
    todo, seen = [state.view(0) for state in random_walk(kind(), seed, most=30)], set()
    while todo:
        thing = todo.pop()
        if id(thing) not in seen and not isinstance(thing, type | ModuleType | FunctionType):
            seen.add(id(thing))
            assert not isinstance(thing, State)
            assert not (isinstance(thing, int) and thing == seed)
            todo += gc.get_referents(thing)


@every_kind
def test_scenes_are_well_formed_and_draw(kind):
    for state, view in views(kind()):
        scene = view.scene()
        names = [zone.name for zone in scene.zones]
        ids = [face.id for zone in scene.zones for face in zone.faces if face.id]
        assert len(set(names)) == len(names)
        assert len(set(ids)) == len(ids)
        assert {end for zone in scene.zones for end in (zone.source, zone.sink)} <= {"", *names}
        assert scene.prompt in str(view)
        assert ElementTree.fromstring(state._repr_svg_()).tag.endswith("svg")


@every_kind
def test_every_listed_move_can_be_made_from_the_scene(kind):
    for state in moments(kind(), each=12):
        view = state.view(state.to_move)
        for move in view.moves()[:25]:
            scene = view.scene(view.picks(move))
            offered = [action.move for action in scene.actions if action.move]
            offered += [scene.race.claim, scene.race.wait] if scene.race else []
            assert any(_names(view, text, move) for text in offered), (move, offered)


def _names(view, text, move):
    try:
        return view.check(text) == move
    except cardlab.IllegalMove:
        return False


@every_kind
def test_the_stored_playthrough_still_plays(kind):
    stored = TESTS / "playthroughs" / f"{kind.name}.txt"
    assert playthrough(kind) == stored.read_text(encoding="utf-8")


@every_kind
def test_a_game_saved_in_format_1_still_opens(kind):
    match = cardlab.Match.load(TESTS / "saved" / f"{kind.name}-v1.json")
    told = (TESTS / "playthroughs" / f"{kind.name}.txt").read_text(encoding="utf-8")
    assert str(match.state.outcome) == told.splitlines()[-1]


@every_kind
def test_options_are_frozen_and_checked(kind):
    with pytest.raises(AttributeError):
        kind().players = 3
    with pytest.raises(cardlab.CardlabError, match="no option"):
        kind(colour_of_magic=8)
    for name in kind.options:
        for nonsense in (-1, 10**9, float("nan"), "nonsense", [[]]):
            with pytest.raises(cardlab.CardlabError):
                kind(**{name: nonsense})
