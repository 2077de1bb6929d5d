"""Speed Trader's table. It never marks a match: spotting one is the game."""

from collections.abc import Sequence

from cardlab.core.cards import faces
from cardlab.core.scene import Counter, Panel, Race, Scene, Zone
from cardlab.core.words import counted, listed
from cardlab.games.trader.speed.view import CLAIM, WAIT, SpeedView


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
    )


def _best_time(view: SpeedView, seat: int) -> str:
    wins = [claim for claim in view.claims if claim.seat == seat and claim.won]
    times = [claim.seconds for claim in wins if claim.seconds is not None]
    return f"Best {min(times):.2f} s" if times and view.game.window else ""


def _prompt(view: SpeedView, names: Sequence[str]) -> str:
    if not view.outcome:
        return "Claim if your card has the colour of the centre card."
    winners = view.outcome.winners
    who, cards = listed(names[seat] for seat in winners), counted(len(view.won[winners[0]]), "card")
    result = f"won with {cards}" if len(winners) == 1 else f"shared the win, with {cards} each"
    return f"Deck Out is empty. {who} {result}."
