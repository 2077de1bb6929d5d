"""What every game promises. Each promise is a function of a game and a deal number."""

import gc
import pickle
import random
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import product
from types import FunctionType, ModuleType
from typing import Any
from xml.etree import ElementTree

import cloudpickle

from cardlab.core.chance import Stream
from cardlab.core.errors import CannotSample, CardlabError, IllegalMove
from cardlab.core.game import Game
from cardlab.core.state import State
from cardlab.kit.moves import spelling
from cardlab.kit.state import PileState
from cardlab.play.match import Match
from cardlab.testing.rejection import disagreement, rare_deals, real_deals
from cardlab.testing.walks import moments, random_walk, variants

Promise = Callable[[Game, int], None]
PROMISES: dict[Promise, tuple[tuple[int, ...], bool]] = {}
NONSENSE: list[object] = ["", "fly to the moon", "7S " * 5000, None, 3.5, ["?"], {}]
SAMPLES = 40
DEALS, ENOUGH = 1_500, 30  # for rejection sampling: how many to try, and how many must fit


class BrokenPromise(AssertionError):
    pass


class Explained(AssertionError):
    """A failure whose message helps a game's author."""


def promise(*deals: int, every_variant: bool = False) -> Callable[[Any], Any]:
    """Register a promise and its deals. `every_variant` also tries each option's extremes."""

    def listed(function: Promise) -> Promise:
        PROMISES[function] = deals, every_variant
        return function

    return listed


def hold(game: Game, promised: Promise) -> None:
    """Raise BrokenPromise, naming a deal that shows it, unless the game keeps this promise."""
    deals, every_variant = PROMISES[promised]
    games = dict.fromkeys([game, *(variants(type(game)) if every_variant else ())])
    for variant, deal in product(games, deals):
        try:
            promised(variant, deal)
        except Exception as error:
            words = promised.__name__.replace("_", " ")
            cause = "" if isinstance(error, AssertionError) else f" {type(error).__name__}: {error}"
            cause = f" {error}" if isinstance(error, Explained) else cause
            raise BrokenPromise(
                f"{variant!r}, deal {deal}, breaks this: {words}.{cause}"
            ) from error


@contextmanager
def raises(kind: type[Exception], match: str = "") -> Iterator[None]:
    try:
        yield
    except kind as error:
        assert re.search(match, str(error))
    else:
        raise AssertionError(f"No {kind.__name__} was raised.")


def views(game: Game, deal: int) -> Iterator[tuple[Any, Any]]:
    for state, seat in product(moments(game, [deal]), {0, game.players - 1, None}):
        yield state, state.view(seat)


def open_moments(game: Game, *deals: int, each: int = 4) -> list[Any]:
    return [state for state in moments(game, deals, each) if state.outcome is None]


@promise(3, every_variant=True)
def games_end_and_cards_are_conserved(game: Game, deal: int) -> None:
    states = random_walk(game, deal, most=20_000)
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
    with raises(IllegalMove, match="over"):
        end.play("anything")


@promise(*range(8))
def every_listed_move_applies_and_keeps_every_card(game: Game, deal: int) -> None:
    deck = Counter(game.deal(0).cards())
    for state in random_walk(game, deal, most=60):
        assert Counter(state.cards()) == deck
        for move in state.moves():
            assert Counter(state.play(move).cards()) == deck, move


@promise(1, every_variant=True)
def listed_moves_apply_and_their_text_reads_back(game: Game, deal: int) -> None:
    for state in moments(game, [deal]):
        moves = state.moves()
        assert bool(moves) == (state.outcome is None)
        assert len(set(moves)) == len(set(map(str, moves))) == len(moves)
        for move in moves[:: max(1, len(moves) // 12)]:
            assert state.play(str(move)) == state.play(move) == state.play(f" {move} ".lower())


@promise(1, 2)
def old_states_do_not_change(game: Game, deal: int) -> None:
    for state in moments(game, [deal]):
        before = _copy(state)
        for move in state.moves()[:10]:
            state.play(move)
        state.moves().clear()
        assert state == before
        assert hash(state) == hash(before)
        assert state.moves() == before.moves()
        with raises(AttributeError):
            state.outcome = None


@promise(1, 2, 3)
def playing_on_leaves_the_past_alone(game: Game, deal: int) -> None:
    """Each state is copied before its first use, since only that use may change it."""
    rng, state, past = Stream(deal, "walk"), game.deal(deal), list[Any]()
    while state.outcome is None and len(past) < 60:
        past.append((state, _copy(state)))
        state = state.play(rng.choice(state.moves()))
    assert all(state == copy for state, copy in past)


def _copy(state: State) -> Any:
    return pickle.loads(cloudpickle.dumps(state))


@promise(1)
def nonsense_is_refused_with_a_reason(game: Game, deal: int) -> None:
    for state, nonsense in product(open_moments(game, *range(deal, deal + 9))[:1], NONSENSE):
        words = " ".join(nonsense) if isinstance(nonsense, list) else str(nonsense)
        if spelling(words) not in {spelling(str(move)) for move in state.moves()}:
            with raises(IllegalMove, match=r"\w+ \w+ \w+"):
                state.play(nonsense)


@promise(1)
def a_move_from_another_moment_applies_cleanly_or_is_refused(game: Game, deal: int) -> None:
    states = open_moments(game, deal, deal + 1, each=8)
    for state in states:
        for move in (move for other in states for move in other.moves()[:3]):
            try:
                after = state.play(move)
            except IllegalMove as refusal:
                assert str(refusal)
                assert move not in state.moves()
            else:
                assert Counter(after.cards()) == Counter(state.cards())


@promise(4, every_variant=True)
def saved_games_read_back(game: Game, deal: int) -> None:
    match = Match(random_walk(game, deal, most=100)[-1])
    opened = Match.from_json(match.to_json(), type(game))
    assert (opened.game, opened.states) == (game, match.states)


@promise(5)
def global_randomness_is_neither_read_nor_moved(game: Game, deal: int) -> None:
    bot = "simple" if "simple" in game.bots else "random"
    random.seed(1)
    before, first = random.getstate(), Match(game, seed=deal).play_out(bot)
    assert random.getstate() == before
    random.seed(2)
    assert Match(game, seed=deal).play_out(bot) == first


@promise(1, 2, every_variant=True)
def moving_hidden_cards_changes_neither_view_nor_scene(game: Game, deal: int) -> None:
    for state, view in views(game, deal):
        other = view.sample(random.Random(0))
        again = other.view(view.seat)
        assert Counter(other.cards()) == Counter(state.cards())
        assert again == view
        assert again.scene() == view.scene()
        assert again.moves() == view.moves()
        assert bool(view.moves()) == (view.seat is not None and view.seat == state.to_move)
        # Equality may leave a field out, and a bot could still read it.
        for name in vars(again).keys() & vars(view).keys():
            assert vars(again)[name] == vars(view)[name], name


@promise(7)
def samples_really_move_the_hidden_cards_and_can_be_played_out(game: Game, deal: int) -> None:
    state = game.deal(deal)
    view, hidden = state.view(0), len(_shuffled(game) - _in_sight(state, 0) - _told(state))
    worlds = [view.sample(random.Random(n)) for n in range(5 if hidden >= 10 else SAMPLES)]
    orders = len({tuple(world.cards()) for world in worlds})
    assert orders >= (5 if hidden >= 10 else min(2, hidden)) or isinstance(state, PileState)
    assert Match(worlds[0]).play_out("random").outcome
    with raises(CardlabError, match=r"such as random.Random\(7\), not 7"):
        view.sample(7)


@promise(1, 2, 3)
def samples_agree_with_real_deals_that_look_the_same(game: Game, deal: int) -> None:
    """Compares samples with rejection sampling, at the latest moments that enough deals reach."""
    states = random_walk(game, deal, most=12)
    for seat in (None, *{0, game.players - 1}):
        if not real_deals(states[:1], seat, range(1_000, 1_000 + DEALS // 20))[0]:
            continue
        found = real_deals(states, seat, range(1_000, 1_000 + DEALS))
        reached = [at for at, real in enumerate(found) if len(real) >= ENOUGH]
        for at in [at for at in reached if not states[at].outcome][-2:]:
            view, real = states[at].view(seat), found[at][: 5 * ENOUGH]
            if told := disagreement(real, [view.sample(Stream(n)) for n in range(3 * ENOUGH)]):
                raise Explained(f"After {at} moves, for seat {seat}: {told}")


@promise(1_000)
def samples_agree_with_real_deals_where_few_look_the_same(game: Game, deal: int) -> None:
    """A sampler may stick where few deals fit. It may refuse there, but must not mislead."""
    for seat in {0, game.players - 1} if isinstance(game.deal(deal), PileState) else ():
        for real in rare_deals(game, seat, range(deal, deal + 2 * DEALS)):
            view = real[0].view(seat)
            with suppress(CannotSample):
                if told := disagreement(real, [view.sample(Stream(n)) for n in range(2 * ENOUGH)]):
                    raise Explained(f"In deal {real[0].seed}, for seat {seat}: {told}")


@promise(1, 2)
def a_seat_cannot_place_a_card_that_it_was_never_shown(game: Game, deal: int) -> None:
    """Catches a view that leaks a hidden card, and whose samples agree with the leak.

    The sign is a card that all samples put in one place, while other unseen cards move about.
    Later in a game a seat may work out a place, so only the plainest case is then a fault:
    knowing that a rival holds a card that might as well lie among those that nobody sees.
    """
    states = random_walk(game, deal, most=60)
    # The kit makes a view from observations alone, and its samples deduce all that they show.
    for seat in () if isinstance(states[0], PileState) else {0, game.players - 1}:
        unseen = _shuffled(game)
        for at, state in enumerate(states[:-1]):
            unseen -= _in_sight(state, seat) | _told(state)
            if at in (0, game.players, len(states) // 3, 2 * len(states) // 3):
                assert not _placed(state.view(seat), unseen, at <= game.players), (seat, at)


def _shuffled(game: Game) -> set[Any]:
    """The cards that the rules do not lay in the same spot at every deal."""
    spots = zip(*(game.deal(deal).cards() for deal in range(8)), strict=True)
    return {card for cards in spots if len(set(cards)) > 1 for card in cards}


def _in_sight(state: State, seat: int) -> set[Any]:
    zones = state.view(seat).scene().zones
    ids = {face.id for zone in zones if not zone.down or zone.count == 1 for face in zone.faces}
    return {card for card in state.cards() if card.face.id in ids}


def _told(state: State) -> set[Any]:
    named = set(map(id, _reached(state.events)))
    return {card for card in state.cards() if id(card) in named}


def _placed(view: Any, unseen: set[Any], early: bool) -> set[Any]:
    """The unseen cards that every sample puts in a rival's sight or, early on, in the same spot."""
    rivals = set(range(view.game.players)) - {view.seat}
    holders, spots = ({card: set[Any]() for card in unseen} for _ in range(2))
    for n in range(SAMPLES):
        world = view.sample(random.Random(n))
        sights = {rival: _in_sight(world, rival) for rival in rivals}
        for spot, card in enumerate(world.cards()):
            if card in unseen:
                holders[card].add(tuple(rival for rival in rivals if card in sights[rival]))
                spots[card].add(spot)
    held = {card for card in unseen if len(holders[card]) == 1 and () not in holders[card]}
    fixed = {card for card in unseen if len(spots[card]) == 1}
    if early:
        return (held if held != unseen else set()) | (fixed if fixed != unseen else set())
    return held if any(() in each for each in holders.values()) else set()


@promise(7)
def moving_hidden_cards_does_not_change_a_seeded_bot(
    game: Game, deal: int, bots: Collection[str] = ("random", "simple")
) -> None:
    for state, bot in product(open_moments(game, deal), game.bots.keys() & set(bots)):
        choose, view = game.bots[bot], state.view(state.to_move)
        other = view.sample(random.Random(0)).view(state.to_move)
        assert choose(view, Stream(1)) == choose(other, Stream(1))
        state.play(choose(view, Stream(1)))


@promise(987_654_321)
def no_state_or_seed_can_be_reached_from_a_view(game: Game, deal: int) -> None:
    for thing in _reached(*(state.view(0) for state in random_walk(game, deal, most=30))):
        assert not isinstance(thing, State)
        assert not (isinstance(thing, int) and thing == deal)


def _reached(*things: object) -> Iterable[object]:
    todo, seen = list(things), dict[int, object]()
    while todo:
        thing = todo.pop()
        if id(thing) not in seen and not isinstance(thing, type | ModuleType | FunctionType):
            seen[id(thing)] = thing
            todo += gc.get_referents(thing)
    return seen.values()


@promise(1, 2)
def scenes_are_well_formed_and_draw(game: Game, deal: int) -> None:
    for state, view in views(game, deal):
        scene = view.scene()
        names = [zone.name for zone in scene.zones]
        ids = [face.id for zone in scene.zones for face in zone.faces if face.id]
        assert len(set(names)) == len(names)
        assert len(set(ids)) == len(ids)
        assert {end for zone in scene.zones for end in (zone.source, zone.sink)} <= {"", *names}
        assert scene.prompt in str(view)
        assert ElementTree.fromstring(state._repr_svg_()).tag.endswith("svg")


@promise(1, 2)
def every_listed_move_can_be_made_from_the_scene(game: Game, deal: int) -> None:
    for state in moments(game, [deal], each=12):
        view = state.view(state.to_move)
        for move in view.moves()[:25]:
            scene = view.scene(view.picks(move))
            offered = [action.move for action in scene.actions if action.move]
            offered += [scene.race.claim, scene.race.wait] if scene.race else []
            assert any(_names(view, text, move) for text in offered), (move, offered)


def _names(view: Any, text: str, move: object) -> bool:
    try:
        return bool(view.check(text) == move)
    except IllegalMove:
        return False


@promise(0)
def options_are_frozen_and_checked(game: Game, deal: int) -> None:
    with raises(AttributeError):
        game.players = 3
    with raises(CardlabError, match="no option"):
        game.but(colour_of_magic=8)
    for name, spec in game.options.items():
        ends = min(0, spec.low or 0) - 1, max(10**9, (spec.high or 0) + 1)
        for nonsense in (*ends, float("nan"), "nonsense", [[0]]):
            with raises(CardlabError):
                game.but(**{name: nonsense})
