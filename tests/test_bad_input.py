"""Whatever a reader is fed, only a CardlabError comes out.

For a longer search: CARDLAB_EXAMPLES=2000 pytest tests/test_bad_input.py
"""

import inspect
import json
import os
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from unittest.mock import patch
from urllib.parse import urlencode

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import cardlab
from cardlab import CardlabError
from cardlab.core.cards import DECK
from cardlab.tables.permissions import AT_A_TABLE
from cardlab.tables.settings import controls, from_link
from cardlab.testing.walks import moments
from cardlab.widgets.table.widget import TableWidget
from tests.games.pile_games import Tricks

pytestmark = pytest.mark.slow
EXAMPLES = int(os.environ.get("CARDLAB_EXAMPLES", 25))
searched = settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck))
KINDS = list(cardlab.GAMES.values())
every_kind = pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)

ODD_TEXT = [
    *("", " ", "\0", "\n", "\r", "\ud800", "\udfff", "\ufeff", "\ufe0f", "²", "٣", "İ", "ß", "ﬃ"),
    *("{", "{0}", "%s", "<b>", '"', "'", ",", ";", "/", ".", "$", "#", "~", "~nobody", "=1", "-"),
    *("nan", "inf", "1e999", "-1", "0", "1.5", "9" * 5000, "[" * 1500, "null", "true", "[]", "{}"),
]
ODD_NUMBERS = [0, 1, 2, -1, 0.5, 1e-320, 1e308, 2**53, 2**64, 10**400, *map(float, ["nan", "inf"])]
TEXT = st.sampled_from(ODD_TEXT) | st.text(st.characters(exclude_categories=()), max_size=8)
SCALARS = st.none() | st.booleans() | st.sampled_from(ODD_NUMBERS) | st.integers(-2, 60) | TEXT
JSON = SCALARS | st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=2),
    max_leaves=4,
)
ANYTHING = JSON | st.sampled_from(
    [10**5000, [10**5000], b"7S", b"\xff", 1j, (), {1}, object(), range(3), DECK[0], DECK, int]
)
CARD_WORDS = [*map(str, DECK), "7♠️", "th", "1S"]
TRADER_WORDS = [*{card.code: 0 for card in cardlab.Deck.stand_in()}, "red.1", "red.9", "1.2", "/"]
MOVE_WORDS = "with buy take draw pay all pass table bank discard end player P0 P1 P2 P9 p٢".split()  # noqa: SIM905


def allowed(read, *given, **named):
    """What a reader returns, or None if it refuses with a message that can be shown."""
    try:
        return read(*given, **named)
    except CardlabError as refusal:
        assert 0 < len(str(refusal).encode()) < 2_000
        return None


@st.composite
def edited(draw, parts, new):
    """A sequence with a few parts cut, repeated, replaced or put in."""
    parts = list(parts)
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(parts)))
        here, fresh = parts[at : at + 1], draw(new)
        parts[at : at + 1] = draw(st.sampled_from([[], here * 2, [fresh], [fresh, *here]]))
    return parts


@st.composite
def mutated(draw, data):
    """JSON data with one part, at any depth, taken out or changed."""
    if not (isinstance(data, dict | list) and data and draw(st.integers(0, 5))):
        if isinstance(data, str) and draw(st.booleans()):
            return "".join(draw(edited(data, TEXT)))
        return draw(JSON)
    copy = data.copy()
    key = draw(st.sampled_from(list(data) if isinstance(data, dict) else range(len(data))))
    if draw(st.integers(0, 7)):
        copy[key] = draw(mutated(data[key]))
    else:
        del copy[key]
    return copy


def damaged(data):
    """A file's bytes, cut short or with a stretch replaced."""
    odd = st.sampled_from(ODD_TEXT).map(lambda text: text.encode(errors="surrogatepass"))
    return st.builds(
        lambda at, new, gone: data[:at] + new + data[at + gone :],
        st.integers(0, len(data)),
        odd | st.binary(max_size=4),
        st.sampled_from([0, 1, 5, len(data)]),
    )


def one_of(data, things):
    """Drawn by its number, which keeps the report of a failure short."""
    return things[data.draw(st.integers(0, len(things) - 1))]


@cache
def decisions(kind):
    return [state for state in moments(kind(), each=40) if state.outcome is None]


@cache
def saved(kind):
    """The stored saved game, cut to its first moves so that an example is quick."""
    record = json.loads((Path(__file__).parent / "saved" / f"{kind.name}-v1.json").read_bytes())
    return {**record, "moves": record["moves"][:12]}


def words_of(kind):
    return st.sampled_from(CARD_WORDS if kind.players == 1 else TRADER_WORDS)


def positions(kind):
    parts = st.sampled_from(list(inspect.signature(kind.position).parameters)[1:])
    cards = st.lists(words_of(kind), max_size=8, unique=True).map(" ".join)
    return st.dictionaries(parts, cards, max_size=4), parts


def option_values(kind, values):
    names = st.sampled_from(list(kind.options))
    return st.dictionaries(names, values | st.integers(1, 9), min_size=1, max_size=2)


def still_works(state):
    """What a reader lets through can be shown, played on and saved."""
    if state is not None:
        assert state._repr_svg_().encode()
        assert len(set(state.cards())) == len(list(state.cards()))
        state = state.play(state.moves()[0]) if state.moves() else state
        assert cardlab.Match.from_json(cardlab.Match(state).to_json()).state == state


@searched
@given(ANYTHING | st.lists(st.sampled_from(CARD_WORDS) | TEXT).map(" ".join))
def test_the_card_readers(given):
    allowed(cardlab.Card, given)
    assert set(allowed(cardlab.Cards.parse, given) or ()) <= set(DECK)


@every_kind
@searched
@given(st.data())
def test_the_move_reader(kind, data):
    state = one_of(data, decisions(kind))
    real = str(one_of(data, state.moves()))
    near = edited(real.split(), words_of(kind) | st.sampled_from(MOVE_WORDS) | TEXT).map(" ".join)
    for move in (data.draw(near), "".join(data.draw(edited(real, TEXT))), data.draw(ANYTHING)):
        if after := allowed(state.play, move):
            assert state.play(str(after.steps[-1].move)) == after
    allowed(state.play, real, data.draw(ANYTHING))


@pytest.mark.parametrize("kind", [*KINDS, Tricks])
def test_a_number_too_long_to_print_is_no_move_and_no_option(kind):
    for number in (10**5000, [10**5000]):
        assert allowed(kind().deal(7).play, number) is None
        assert not any(allowed(kind, **{name: number}) for name in kind.options)


def test_opening_a_saved_game_lists_no_moves():
    """With a deck of hundreds of colours, listing them at every move would take minutes."""
    match = cardlab.Match.from_json(json.dumps(saved(cardlab.WealthTrader)))
    assert not any(state.mover._listed for state in match.states if not state.mover.aimed)


@pytest.mark.parametrize("kind", [kind for kind in KINDS if hasattr(kind, "position")])
@searched
@given(st.data())
def test_set_positions(kind, data):
    plausible, parts = positions(kind)
    named = data.draw(plausible)
    still_works(allowed(kind().position, **named))
    still_works(allowed(kind().position, **{**named, data.draw(parts): data.draw(ANYTHING)}))


@every_kind
@searched
@given(st.data())
def test_options(kind, data):
    options = data.draw(option_values(kind, ANYTHING))
    if isinstance(options.get("deck"), str):
        options["deck"] = f"no-such-folder/{options['deck']}"  # text is a file's name
    if game := allowed(kind, **options):
        still_works(game.deal(1))
    allowed(kind().deal, data.draw(ANYTHING))


@every_kind
@searched
@given(st.data())
def test_the_record_reader_on_edited_records(kind, data):
    record = saved(kind)
    if hasattr(kind, "position") and data.draw(st.booleans()):
        record = {**record, "position": data.draw(positions(kind)[0]), "moves": []}
    record = data.draw(mutated(record))
    if isinstance(record, dict) and not data.draw(st.integers(0, 3)):
        part = data.draw(st.sampled_from(["options", "position"]))
        record[part] = {data.draw(st.sampled_from(["self", "seed", "game"]) | TEXT): 1}
    if match := allowed(cardlab.Match.from_json, json.dumps(record)):
        still_works(match.state)


@every_kind
@searched
@given(st.data())
def test_the_record_reader_on_damaged_files(kind, data):
    encoding = data.draw(st.sampled_from(["utf-8", "utf-8", "utf-16"]))
    allowed(cardlab.Match.from_json, data.draw(damaged(json.dumps(saved(kind)).encode(encoding))))


@every_kind
@pytest.mark.parametrize(
    "value",
    ["[" * 400 + "]" * 400, "[" * 10**5 + "]" * 10**5, "9" * 4000, "9" * 10**5, "NaN", '"\\ud800"'],
    ids=["deep", "deeper", "huge", "huger", "nan", "surrogate"],
)
def test_an_extreme_value_anywhere_in_a_record_is_refused(kind, value):
    record = saved(kind)
    changes = [
        *({name: "HERE"} for name in [*record, "position"]),
        *({"options": {name: "HERE"}} for name in kind.options),
        {"moves": ["HERE"]},
        {"moves": [{"move": record["moves"][0], "seconds": "HERE"}]},
        *({"position": {name: "HERE"}} for name in ("shop", "hand", "hands", "turn")),
    ]
    for change in changes:
        text = json.dumps({**record, **change}).replace('"HERE"', value)
        assert allowed(cardlab.Match.from_json, text) is None


@settings(searched, max_examples=2 * EXAMPLES)
@given(st.data())
def test_the_deck_reader(data):
    file = cardlab.Deck.stand_in().to_csv()
    rows = [line.split(",") for line in file.decode("utf-8-sig").splitlines()]
    rows = [rows[0], *rows[1:45:4], *rows[45:]]
    for _ in range(data.draw(st.integers(1, 3))):
        data.draw(st.sampled_from(rows))[data.draw(st.integers(0, 4))] = data.draw(TEXT)
    retyped = "\n".join(map(",".join, rows)).encode(errors="surrogatepass")
    for source in (retyped, data.draw(damaged(file)), data.draw(st.binary(max_size=20))):
        if deck := allowed(cardlab.Deck.read, source):
            assert cardlab.Deck.read(deck.to_csv()) == deck
            if game := allowed(cardlab.WealthTrader, deck=deck):
                still_works(game.deal(1))


@every_kind
@searched
@given(st.data())
def test_links(kind, data):
    values = TEXT | JSON.map(json.dumps)
    parts = {"game": kind.name, **data.draw(option_values(kind, values))}
    query = urlencode({**parts, "seed": data.draw(st.just("7") | TEXT)}, errors="ignore")
    allowed(from_link, query)
    allowed(from_link, "".join(data.draw(edited(query, TEXT))))


def messages(kind):
    """A message of each type, as the page sends it. CARD and MOVE stand for ones on offer."""
    game = kind()
    seats = {"seats": ["person", *["random"] * (game.players - 1)], "names": [""] * game.players}
    options = {control["name"]: control["value"] for control in controls(game)}
    fields = {
        "pick": {"card": "CARD"},
        "act": {"move": "MOVE", "seconds": 1.5},
        "try": {"move": "MOVE"},
        "choose": {"move": "MOVE"},
        "race": {"claims": {"0": 0.4}},
        "deal": {"seed": "7", "grade": "", "options": options, **seats},
        "save": {"option": "deck"},
        "resume": {"place": "here", "record": json.dumps(saved(kind)), **seats},
        "carry": {"record": json.dumps(saved(kind)), **seats},
        "visit": {"link": f"?game={game.name}&seed=7", "key": ""},
        "attend": {"on": True},
        "list": {"pages": 1},
        "take_down": {"key": "none"},
        "forget": {"key": "none", "pages": 1},
        "ask": {"what": "hint"},
        "review": {"seat": 0},
        "go_to": {"at": 0},
        "revisit": {"at": 1},
    }
    types = [each.__struct_config__.tag for each in AT_A_TABLE]
    return [{"type": name, "ticket": 1.0, "sent": 1e12, **fields.get(name, {})} for name in types]


@contextmanager
def table_at(state):
    table = TableWidget(cardlab.Match(state), my_games=True)
    run = table.run
    table.run = lambda job, *_, **how: run(job, *_, **how) if how else lambda: None  # no coach
    with patch("cardlab.tables.dealing.fresh_seed", lambda: 7):
        yield table
    table.close()


def send(table, message, files=()):
    scene, moves = table.client.scene, table.client.view.moves()
    cards = [face.id for zone in scene.zones for face in zone.faces if face.pickable]
    moves = [action.move for action in scene.actions if action.move] + list(map(str, moves))
    if isinstance(message, dict):
        message = {"version": table.frame["version"], **message}
        for name, offered in (("card", cards), ("move", moves)):
            if offered and message.get(name) == name.upper():
                message[name] = offered[0]
    table.receive(message, files)
    assert "went wrong" not in table.error, message
    assert json.dumps(table.get_state(), ensure_ascii=False, allow_nan=False).encode()


@every_kind
@settings(searched, max_examples=EXAMPLES // 3)
@given(st.data())
def test_no_run_of_messages_makes_the_table_go_wrong(kind, data):
    usual, file = messages(kind), json.dumps(saved(kind)).encode()
    with table_at(one_of(data, decisions(kind)[:30])) as table:
        for _ in range(10):
            message = one_of(data, usual)
            files = [data.draw(st.just(file) | damaged(file))] if message["type"] == "open" else []
            send(table, data.draw(st.just(message) | mutated(message)), files)


@pytest.mark.parametrize(
    "odd",
    [None, True, -1, 10**400, float("nan"), "\ud800", [[]], {"": {}}],
    ids=lambda odd: ascii(odd)[:9],
)
def test_no_odd_field_of_a_message_makes_the_table_go_wrong(odd):
    with table_at(cardlab.SpeedTrader().deal(7)) as table:
        for message in messages(cardlab.SpeedTrader):
            for name, usual in message.items():
                if isinstance(usual, list | dict):
                    inside = (
                        [odd] * len(usual) if isinstance(usual, list) else dict.fromkeys(usual, odd)
                    )
                    send(table, {**message, name: inside})
                if name != "type":
                    send(table, {**message, name: odd})
