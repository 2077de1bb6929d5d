"""A saved game: versioned JSON that is checked by playing it again."""

import json
from collections.abc import Generator, Mapping
from typing import Any

from cardlab.catalogue import EARLIER, current, game_named
from cardlab.core.cards import MAX_TEXT
from cardlab.core.chance import check_seed, read_seed
from cardlab.core.errors import CardlabError, quote, unknown
from cardlab.core.files import decoded
from cardlab.core.game import Game, is_ours
from cardlab.core.state import State
from cardlab.core.words import listed
from cardlab.play import fingerprint

FORMAT, VERSION = "cardlab game", 1
MAX_BYTES = 2_000_000
MAX_MOVES = 20_000
MAX_DEPTH = 20
MAX_LISTS, MAX_VALUES = 1_000_000, 5_000_000  # each takes far more memory than its text does
_AT_A_TIME = 100  # moves: about 20 ms of replaying
_LARGEST_SAFE_NUMBER = 2**53  # JavaScript rounds anything larger, so such a seed is saved as text


def options_data(game: Game) -> dict[str, Any]:
    return {name: game.options[name].to_data(value) for name, value in game.settings.items()}


def game_from_data(kind: type[Game], options: Mapping[str, Any]) -> Game:
    """A game from options as a saved game or a page holds them. No file is opened."""
    for name in options:
        if name not in kind.options:
            raise unknown(f"option of {kind.title}", name, kind.options)
    return kind(**{name: kind.options[name].from_data(data) for name, data in options.items()})


def to_record(state: State) -> dict[str, Any]:
    if state.start is None:
        raise CardlabError("Only a game that began with a deal or a set position can be saved.")
    if len(state.steps) > MAX_MOVES:
        raise CardlabError(f"A saved game holds {MAX_MOVES:,} moves at most.")
    seed, position = state.start
    record = {
        "format": FORMAT,
        "version": VERSION,
        "game": state.game.name,
        "options": options_data(state.game),
        "seed": seed if seed < _LARGEST_SAFE_NUMBER else str(seed),
        **({} if position is None else {"position": dict(position)}),
        "moves": [
            str(move) if seconds is None else {"move": str(move), "seconds": seconds}
            for _, move, seconds in state.steps
        ],
    }
    if not is_ours(type(state.game)):
        record["check"] = fingerprint.fingerprint(record, state)
    return record


def opening(game: Game, seed: int, position: Mapping[str, Any] | None) -> State:
    if position is None:
        state: State = game.deal(seed)
    elif hasattr(game, "position"):
        state = game.position(**{**position, "seed": seed})
    else:
        raise CardlabError(f"{game.title} has no set positions.")
    return state


def replaying(record: object, kind: type[Game] | None = None) -> Generator[None, None, list[State]]:
    """Every state of a recorded game, in slices. `kind` is for a game outside the catalogue."""
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise CardlabError("This is not a cardlab saved game.")
    version = _field(record, "version", int, "a whole number")
    if version > VERSION:
        raise CardlabError(
            f"This game was saved by a newer cardlab, in format {quote(version)}. "
            f"This one reads up to format {VERSION}, so please upgrade."
        )
    if version < 1:
        raise CardlabError(f"There is no saved-game format {quote(version)}.")
    name = _field(record, "game", str, "a name")
    options = _field(record, "options", dict, "a set of named values")
    moves = _field(record, "moves", list, "a list")
    seed = _field(record, "seed", int | str, "a whole number")
    if len(moves) > MAX_MOVES:
        raise CardlabError(f"A saved game holds {MAX_MOVES:,} moves at most, not {len(moves):,}.")
    position = None
    if "position" in record:
        position = _field(record, "position", dict, "a set of named values")
    if kind is not None and not hasattr(kind, "options"):
        raise CardlabError(f"game is the class of the game that was saved, not {quote(kind)}.")
    kind = current(kind) if kind and kind.name == name else game_named(name)
    is_checked = fingerprint.applies_to(record)
    try:
        seed = read_seed(seed) if isinstance(seed, str) else check_seed(seed)
        states = yield from _by_its_rules(kind, options, seed, position, moves)
        if is_checked and (changed := fingerprint.differences(record, states[-1])):
            raise CardlabError(f"The same moves now give another {listed(changed[:3])}.")
    except CardlabError as error:
        if not is_checked:
            raise
        raise CardlabError(
            f"The rules of {kind.title} have changed since this game was saved. {error} "
            "Open it with the rules that it was played by."
        ) from None
    return states


def _by_its_rules(
    kind: type[Game], options: dict[str, Any], seed: int, position: Any, moves: list[Any]
) -> Generator[None, None, list[State]]:
    """The game's states under today's rules or, if they refuse a move, under its earlier ones."""
    try:
        return (yield from _playing(opening(game_from_data(kind, options), seed, position), moves))
    except CardlabError:
        if kind not in EARLIER:
            raise
        return (yield from _by_its_rules(EARLIER[kind], options, seed, position, moves))


def _playing(first: State, moves: list[Any]) -> Generator[None, None, list[State]]:
    states = [first]
    for number, entry in enumerate(moves, 1):
        timed = entry if isinstance(entry, dict) else {"move": entry}
        move = timed.get("move")
        try:
            if not isinstance(move, str):
                raise CardlabError("A move is written as text.")
            states.append(states[-1].play(move, timed.get("seconds")))
        except CardlabError as error:
            raise CardlabError(
                f"Move {number} of the saved game, {quote(move)}, cannot be played. {error}"
            ) from None
        if number % _AT_A_TIME == 0:
            yield
    return states


def _field(record: dict[str, Any], name: str, kind: Any, wanted: str) -> Any:
    if name not in record:
        raise CardlabError(f'The saved game has no "{name}".')
    if not isinstance(record[name], kind) or isinstance(record[name], bool):
        raise CardlabError(
            f'"{name}" in the saved game must be {wanted}, not {quote(record[name])}.'
        )
    return record[name]


def text_of(record: Mapping[str, Any]) -> str:
    return json.dumps(record, indent=1) + "\n"  # ASCII survives any editor's choice of encoding


def dumps(record: Mapping[str, Any]) -> str:
    """A file's text. One that could not be opened again is refused."""
    text = text_of(record)
    try:
        for entry in loads(text, most=MAX_BYTES)["moves"]:
            if len(entry["move"] if isinstance(entry, dict) else entry) > MAX_TEXT:
                raise CardlabError(f"A move has {MAX_TEXT:,} characters at most.")
    except CardlabError as error:
        raise CardlabError(f"This game cannot be saved, for it would not open. {error}") from None
    return text


def loads(data: str | bytes, what: str = "saved game", most: int = MAX_BYTES) -> Any:
    """The JSON in a file, as any editor saves it."""
    if not isinstance(data, str | bytes):
        raise CardlabError(f"A {what} is text or bytes, not {quote(data)}.")
    if len(data) > most:
        raise CardlabError(f"A {what} is {most // 10**6} MB at most, and this is larger.")
    if isinstance(data, bytes):
        data = decoded(data)
    text = data.lstrip("\ufeff").rstrip("\x1a\0 \t\r\n")
    if not text:
        raise CardlabError(f"The file is empty, so it is not a {what}.")
    if not text.lstrip().startswith("{"):
        raise CardlabError(f"This is not a cardlab {what}.")
    if text.count("[") + text.count("{") > MAX_LISTS or text.count(",") > MAX_VALUES:
        raise CardlabError(
            f"A {what} holds {MAX_LISTS:,} lists and {MAX_VALUES:,} values at most, and this "
            "has more."
        )
    try:
        record = json.loads(text)
    except json.JSONDecodeError as error:
        if text.count("{") > text.count("}"):
            raise CardlabError(f"The {what} is cut short: it ends before it should.") from None
        raise CardlabError(
            f"The {what} is damaged at line {error.lineno}, column {error.colno}: {error.msg}."
        ) from None
    except ValueError:
        raise CardlabError(f"The {what} holds a number with thousands of digits.") from None
    except RecursionError:
        record = None
    if record is None or _too_deep(record):
        raise CardlabError(f"The {what} is nested too deeply: {MAX_DEPTH} levels at most.")
    return record


def _too_deep(record: Any) -> bool:
    level = [record]
    for _ in range(MAX_DEPTH):
        inside = (part.values() if isinstance(part, dict) else part for part in level)
        level = [part for parts in inside for part in parts if isinstance(part, dict | list)]
    return bool(level)
