"""Works out where the unseen cards may be, and samples a deal that fits.

Deck In is face up, so after a reshuffle everyone knows what Deck Out holds. Call a card's batch
the number of the last reshuffle that it was in, or 0. Draws and plays then show how many cards of
each batch a hand holds, except that a pass between rivals leaves several possibilities.
"""

from collections import Counter
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from cardlab.core.chance import drawn_seed, shuffled
from cardlab.games.trader.cards import HAND, Pile, TraderCard
from cardlab.games.trader.moves import ACTIONS, THROWS

if TYPE_CHECKING:
    from cardlab.games.trader.rules import TraderView

_PLAYED = {"bank", "table", "discard", "veto", *ACTIONS}  # events that show a card from a hand
_OWN_TURN = _PLAYED - {"veto"} | {"draw", "pass", "end"}

Batches = tuple[int, ...]  # a hand's, sorted; a card that was just passed comes first, as ~batch
Hands = tuple[Batches, ...]  # a team's


class Trail(NamedTuple):
    reshuffles: int
    batch: Counter[int]  # by card index
    teams: dict[tuple[int, ...], list[Hands]]  # what each team's hands may be


def follow(view: "TraderView") -> Trail:
    """Work out from the public events which batches each hand may hold."""
    game, reshuffles, batch = view.game, 0, Counter[int]()
    teams = {team: {((0,) * HAND,) * len(team)} for team in map(game.team, range(game.players))}
    for kind, seat, _, details in view.events:
        if kind == "shuffle":
            reshuffles += 1
            dict.update(batch, {card.index: reshuffles for card in details[1]})
        elif seat is not None and (kind in _OWN_TURN or kind == "veto"):
            team = game.team(seat)
            at, worlds = team.index(seat), teams[team]
            if kind != "veto" and len(team) > 1:
                worlds = {_with(hands, at, _unlocked(hands[at])) for hands in worlds}
            if kind == "draw":
                worlds = {_with(h, at, h[at] + (reshuffles,) * details[1]) for h in worlds}
            elif kind == "pass":
                worlds = {_passing(hands, at, one) for hands in worlds for one in hands[at]}
            elif kind in _PLAYED:
                one = batch[details[0].index]
                worlds = {_with(h, at, _less(h[at], one)) for h in worlds if one in h[at]}
            teams[team] = worlds
    return Trail(reshuffles, batch, {team: sorted(worlds) for team, worlds in teams.items()})


def guess(view: "TraderView", rng: Random) -> tuple[tuple[Pile, ...], Pile, Pile, str, int, int]:
    """Sample what is hidden: hands, Deck Out, passed cards, a throw, a seed and reshuffles."""
    trail, seed = view.trail, drawn_seed(rng)
    pools: dict[int, list[TraderCard]] = {}
    for card in shuffled(view.unseen, seed, "unseen"):
        pools.setdefault(trail.batch[card.index], []).append(card)
    hands: list[Pile] = [()] * view.game.players
    passed = view.passed
    for team, worlds in trail.teams.items():
        if view.seat in team:
            hands[view.seat] = view.hand
            if view.partner is not None:
                rest = _partner_batches(view, worlds[0])
                hands[view.partner] = (*[pools[one].pop() for one in rest], *view.partner_holds)
            continue
        for seat, batches in zip(team, rng.choice(worlds), strict=True):
            hands[seat] = tuple([pools[max(one, ~one)].pop() for one in reversed(batches)])
            passed += hands[seat][-1:] * view.locked[seat]
    sealed = view.phase == "throw" and view.to_move != view.turn
    throw = view.throw or (rng.choice(THROWS).verb if sealed else "")
    deck_out = tuple(pools.get(trail.reshuffles, ()))
    return tuple(hands), deck_out, passed, throw, seed, trail.reshuffles


def _partner_batches(view: "TraderView", hands: Hands) -> list[int]:
    """The batches of the partner's unknown cards: the team's, less those that you know."""
    known = Counter(view.trail.batch[card.index] for card in (*view.hand, *view.partner_holds))
    return sorted((Counter(_unlocked(sum(hands, ()))) - known).elements())


def _with(hands: Hands, at: int, batches: Batches) -> Hands:
    return (*hands[:at], batches, *hands[at + 1 :])


def _less(batches: Batches, one: int) -> Batches:
    at = batches.index(one)
    return batches[:at] + batches[at + 1 :]


def _unlocked(batches: Batches) -> Batches:
    return tuple(sorted([max(one, ~one) for one in batches]))


def _passing(hands: Hands, at: int, one: int) -> Hands:
    return _with(_with(hands, at, _less(hands[at], one)), 1 - at, (~one, *hands[1 - at]))
