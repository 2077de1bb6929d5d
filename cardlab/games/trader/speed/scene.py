"""Speed Trader's table. It never marks a match: spotting one is the game."""

from collections.abc import Sequence

from cardlab.core.cards import faces
from cardlab.core.scene import Counter, Panel, Race, Reaction, Scene, Zone
from cardlab.core.words import counted, listed, won
from cardlab.games.trader.speed.rules import CLAIM, WAIT, SpeedView


def scene_of(view: SpeedView, picked: tuple[str, ...], names: Sequence[str]) -> Scene:
    seats = tuple(range(view.game.players))
    zones = [
        Zone("deck", "Deck Out", layout="pile", hidden=len(view.unseen)),
        Zone("centre", "Centre", faces(view.centre), "pile", size="large", source="deck"),
    ]
    for seat in seats:
        zones += [
            Zone(f"card-{seat}", "Card", faces(view.held[seat]), seat=seat, source="deck"),
            Zone(f"won-{seat}", "Won", faces(view.won[seat]), "pile", seat=seat, size="small"),
        ]
    return Scene(
        zones=tuple(zones),
        prompt=_prompt(view, names),
        counters=(Counter("Flip", view.flip),),
        panels=tuple(
            Panel(seat, names[seat], note=_best_time(view, seat), band=1) for seat in seats
        ),
        race=None if view.outcome else Race(view.flip, seats, CLAIM, WAIT, view.game.window),
        reactions=_reactions(view) if view.outcome else (),
    )


def _reactions(view: SpeedView) -> tuple[Reaction, ...]:
    true = [claim for claim in view.claims if claim.valid and view.game.window]
    return tuple(Reaction(x.seat, x.seconds, x.won) for x in true if x.seconds is not None)


def _best_time(view: SpeedView, seat: int) -> str:
    times = [one.seconds for one in _reactions(view) if one.seat == seat]
    return f"Best {min(times):.2f} s" if times else ""


def _prompt(view: SpeedView, names: Sequence[str]) -> str:
    if not view.outcome:
        return "Claim if your card has the colour of the centre card."
    winners = view.outcome.winners
    who, cards = listed(names[seat] for seat in winners), counted(len(view.won[winners[0]]), "card")
    verb = won(len(winners), view.game.players)
    result = f"won with {cards}" if len(winners) == 1 else f"{verb}, with {cards} each"
    return f"Deck Out is empty. {who} {result}."
