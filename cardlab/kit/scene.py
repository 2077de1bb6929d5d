"""A table for any game of piles: rivals at the top, shared piles between, your own cards below."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, Literal

from cardlab.core.cards import Card, faces, in_order, without
from cardlab.core.errors import CardlabError, quote
from cardlab.core.scene import Action, Counter, Panel, Scene, Zone
from cardlab.core.state import Move, Outcome
from cardlab.core.words import counted, listed, won
from cardlab.kit.history import flows_of
from cardlab.kit.layout import Spot, lines_of
from cardlab.kit.moves import parts
from cardlab.kit.rules import Place
from cardlab.kit.state import PileView

RIVALS, MIDDLE, OWN = 0, 1, 50  # bands. The shared piles may take several
LONGEST_SPREAD = 13  # more face-up cards than this are stacked, unless one can be picked
LONGEST_FAN = 5  # the same, for cards that lie aside
LONGEST_NAME = 6  # letters on a card's badge


def scene_of(view: PileView, picked: tuple[str, ...], names: Sequence[str]) -> Scene:
    outline = view.game._outline
    uses = {move: frozenset(view.picks(move)) for move in view.moves()}
    usable = frozenset[str]().union(*uses.values())
    picked = tuple(dict.fromkeys(name for name in picked if name in usable))
    # A new pick that fits no move with the older ones replaces them.
    while picked and not any(cards.issuperset(picked) for cards in uses.values()):
        picked = picked[1:]
    return Scene(
        zones=_zones(view, usable, names),
        prompt=" ".join(filter(None, [*_news(view), _prompt(view, uses, names)])),
        counters=(
            *_scoreboard(view),
            *_counters(view, None),
            *(_counters(view, 0) if outline.players == 1 else ()),
        ),
        panels=tuple(
            Panel(seat, names[seat], _counters(view, seat), "", seat == view.to_move, band)
            for seat in range(outline.players if outline.players > 1 else 0)
            for band in [_band(view, seat)]
        ),
        picked=picked,
        actions=_actions(view, uses, frozenset(picked), names),
        private=outline.players > 1 and (view._known != _public(view) or _keeps_counts(view)),
    )


def _zones(view: PileView, usable: frozenset[str], names: Sequence[str]) -> tuple[Zone, ...]:
    """A zone for each pile. A trick that was just taken stays in sight for one more move."""
    piles = list(zip(view.game._outline.places, view._known, view._sizes, strict=True))
    zones = [_zone(view, *pile, usable) for pile in piles]
    flows = next((turn.flows for turn in reversed(view._turns)), ())
    for played, (source, target, cards, _) in pairwise(flows):
        place, held, size = piles[target]
        middle, _, left = piles[source]
        swept = played.target == source and middle[1:] == (None, "everyone") and not left
        if swept and place.shows(None) and {*played.cards} < {*cards} <= {*held}:
            lying = tuple(face.but(mood="dim") for face in faces(cards))
            if usable.isdisjoint(face.id for face in lying):
                label = f"Last {zones[source].label.lower()}"
                zones[source] = replace(zones[source], label=label, faces=lying)
                zones[target] = _zone(view, place, without(held, cards), size - len(cards), usable)
    players = _players(view)
    if view.game.table_layout:
        lines = enumerate(lines_of(view.game), MIDDLE)
        shared = [_laid(view, spot, zones, band) for band, line in lines for spot in line]
        zones = shared + zones[sum(place.owner is None for place, _, _ in piles) :]
    there = {zone.name for zone in zones}
    zones = [zone if zone.source in there else replace(zone, source="") for zone in zones]
    signs = {place.name for place, _, _ in piles if place.owner is None}
    return tuple(
        _signed(zone, players, names) if zone.name in signs and zone.layout == "row" else zone
        for zone in zones
    )


def _laid(view: PileView, spot: Spot, zones: Sequence[Zone], band: int) -> Zone:
    """The zone of a spot in the game's own layout. Piles that share a spot make a column."""
    *lower, top = (replace(zones[at], band=band, size="normal") for at in spot.places)
    shown = tuple(face for zone in (*lower, top) if not zone.down for face in zone.faces)
    whole = replace(top, faces=shown, hidden=sum(x.count for x in (*lower, top)) - len(shown))
    if not spot.squared:
        return replace(whole, layout="column", down=False) if lower else top
    if not any(face.pickable for face in shown):
        return replace(
            whole, layout="pile", down=not shown, faces=tuple(x.but(mood="") for x in shown)
        )
    if any(face.pickable for face in shown[:-1]):
        return whole
    return replace(top, faces=shown[-1:], note=counted(whole.count, "card"))


def _keeps_counts(view: PileView) -> bool:
    return view._counts != view.game._outline.seen(view._counts, None)


def _news(view: PileView) -> list[str]:
    """The game's line of status, and any cards that this seat was shown since its last move."""
    if view.outcome:
        return []
    shown, places = list[Card](), view.game._outline.places
    for turn in reversed(view._observed):
        flows = (x for x in turn.flows if x.source == x.target)
        shown[:0] = [
            card for x in flows if not places[x.source].shows(view.seat) for card in x.cards
        ]
        if turn.seat == view.seat:
            break
    status = view.game.status_line(view._table())
    return [str(status or ""), f"You were shown {listed(shown)}." * bool(shown)]


def _players(view: PileView) -> dict[str, int]:
    """The seat that played each card to the shared piles, by the card's id."""
    places, players = view.game._outline.places, dict[str, int]()
    if view.game.players == 1:
        return players
    for source, target, cards, _ in flows_of(view._turns):
        if places[target].owner is None and places[target].name != "hand":
            owner = places[source].owner
            for card in cards:
                players.pop(card.face.id, None)
                players |= {} if owner is None else {card.face.id: owner}
    return players


def _signed(zone: Zone, players: dict[str, int], names: Sequence[str]) -> Zone:
    """The zone, with each card badged with the name of the seat that played it."""
    badges = [_short(names, players[face.id]) if face.id in players else "" for face in zone.faces]
    signed = (face.but(badge=badge) for face, badge in zip(zone.faces, badges, strict=True))
    return replace(zone, faces=tuple(signed))


def _short(names: Sequence[str], seat: int) -> str:
    """A name that fits on a card. A long one keeps its end, which often tells two apart."""
    name = names[seat]
    return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 2].strip()}…{name[-1]}"


def _public(view: PileView) -> tuple[tuple[Card, ...], ...]:
    return tuple(
        tuple(card for card in cards if place.shows(None) or view._common_memory >> card.index & 1)
        for place, cards in zip(view.game._outline.places, view._known, strict=True)
    )


def _band(view: PileView, owner: int | None) -> int:
    return MIDDLE if owner is None else OWN if owner == (view.seat or 0) else RIVALS


def _zone(
    view: PileView, place: Place, cards: Sequence[Card], size: int, usable: frozenset[str]
) -> Zone:
    alone, band = view.game.players == 1, _band(view, place.owner)
    first = view.game._outline.places[0]
    if place.seen_by == "owner" and view.game._outline.own:
        cards = in_order(cards)
    elif place.seen_by == "owner":
        ace = 14 if view.game.aces_high else 1
        cards = sorted(cards, key=lambda x: ("CDSH".index(x.suit), ace if x.rank == 1 else x.rank))
    if place.seen_by == "others" and not place.shows(view.seat):
        cards = ()  # its owner plays them by their places, which a known card would upset
    shown = faces(cards)
    in_use = any(face.id in usable for face in shown)
    if in_use:
        shown = tuple(
            face.but(pickable=True) if face.id in usable else face.but(mood="dim") for face in shown
        )
    aside = not in_use and (band == RIVALS or (band == OWN and place.shows(None) and not alone))
    aside = aside and place.seen_by != "others"
    return Zone(
        name=place.name
        if place.owner in (None, view.seat) or alone
        else f"{place.name}-{place.owner}",
        label=place.words.capitalize(),
        faces=shown,
        layout="row" if in_use else _layout(place, size, aside),
        hidden=size - len(cards),
        down=place.seen_by == "nobody",
        band=band,
        seat=None if alone else place.owner,
        size="small" if aside or (place.seen_by == "nobody" and not size) else "normal",
        source=first.name if place != first else "",
    )


def _layout(place: Place, size: int, aside: bool) -> Literal["row", "fan", "pile"]:
    most = LONGEST_FAN if aside else LONGEST_SPREAD if place.seen_by == "everyone" else size
    if place.seen_by == "nobody" or size > most:
        return "pile"
    return "fan" if aside else "row"


def _counters(view: PileView, seat: int | None) -> tuple[Counter, ...]:
    return tuple(
        Counter(name.replace("_", " ").capitalize(), _shown(count if seat is None else count[seat]))
        for (name, each), count in zip(view.game._outline.counters, view._counts, strict=True)
        if each == (seat is not None)
    )


def _scoreboard(view: PileView) -> tuple[Counter, ...]:
    figures = view.game.scoreboard(view._table())
    if not isinstance(figures, Mapping):
        raise CardlabError(
            f'scoreboard returns a dict, such as {{"pot": 3}}, not {quote(figures)}.'
        )
    return tuple(Counter(str(name).capitalize(), _shown(value)) for name, value in figures.items())


def _shown(value: Any) -> int | str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return value
    if isinstance(value, float):
        return f"{value:g}"
    return "–" if value is None else str(getattr(value, "pretty", value))


def _actions(
    view: PileView, uses: dict[Move, frozenset[str]], picked: frozenset[str], names: Sequence[str]
) -> tuple[Action, ...]:
    def button(move: Move, primary: bool) -> Action:
        words = view.describe(move, names)
        label = f"Play {words}" if isinstance(parts(move)[0], Card) else words
        return Action(label[0].upper() + label[1:], str(move), primary)

    ready = [move for move, cards in uses.items() if cards and cards == picked]
    buttons = [button(move, len(ready) == 1) for move in ready]
    if any(uses.values()) and not ready:
        buttons.append(Action("Play", None, primary=True))
    return (*buttons, *(button(move, len(uses) == 1) for move, cards in uses.items() if not cards))


def _prompt(view: PileView, uses: dict[Move, frozenset[str]], names: Sequence[str]) -> str:
    if view.to_move is None:
        assert view.outcome
        said = [x.tell(names) for x in next(reversed(view._turns)).events if x.kind == "say"]
        return " ".join([*said, _result(view.outcome, names, view.game.cooperative)])
    if not uses:
        return f"Waiting for {names[view.to_move]}."
    if asked := view.game.prompt(view._table()):
        return str(asked)
    most = max(map(len, uses.values()))
    if not most:
        return "Choose your move."
    cards = "a card" if most == 1 else "the cards"
    return f"Pick {cards} to play" + ("." if all(uses.values()) else ", or choose another move.")


def _result(outcome: Outcome, names: Sequence[str], together: bool) -> str:
    if together:
        told = "You all won." if outcome.winners else "The game is over."
        scored = any(score != bool(outcome.winners) for score in outcome.scores)
        return told + f" The table's score is {outcome.scores[0]:g}." * scored
    winners = [names[seat] for seat in outcome.winners]
    verb = won(len(winners), len(names))
    over = "It is a tie." if outcome.reason == "tie" else "The game is over."
    told = f"{listed(winners)} {verb}." if winners else over
    if all(score == (seat in outcome.winners) for seat, score in enumerate(outcome.scores)):
        return told
    if len(outcome.scores) == 1:
        return f"{told} {'Your' if names[0] == 'You' else 'The'} score is {outcome.scores[0]:g}."
    whom = ["you" if name == "You" else name for name in names]
    scores = (f"{score:g} for {name}" for name, score in zip(whom, outcome.scores, strict=False))
    return f"{told} Scores: {listed(scores)}."
