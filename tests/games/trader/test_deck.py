"""The deck is data."""

import csv
import io
import json
import random
import zipfile
from collections import Counter
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cardlab
from cardlab import CardlabError, PartnerTrader, StrategicTrader, WealthTrader
from cardlab.games.trader.decks.deck import Deck
from cardlab.testing.walks import random_walk

CLEAN = """name,kind,count,value,colour
Café Zoë,certificate,6,2,red
"Salt, Pepper & Co",certificate,6,3,blue
Set Maker,set maker,2,0,
Cash,cash,8,2,
Fee,fee,3,3,
"""
HEADER, *ROWS = CLEAN.splitlines()
PLAIN = CLEAN.replace('"Salt, Pepper & Co"', "@")


def deck(text):
    return Deck.read(text.encode())


def parted_by(mark):
    return PLAIN.replace(",", mark).replace("@", "Salt, Pepper & Co")


def test_the_stand_in_has_the_documented_cards():
    cards = Deck.stand_in()
    assert Counter(card.kind for card in cards) == {
        "certificate": 44, "set maker": 4, "cash": 20, "rps": 6, "raid": 4, "swap": 4,
        "fee": 4, "dividend": 3, "tip": 3, "takeover": 1, "veto": 3,
    }  # fmt: skip
    assert Counter(c.value for c in cards if c.kind == "cash") == {1: 6, 2: 5, 3: 4, 4: 3, 5: 2}
    colours = Counter((card.colour, card.value) for card in cards.certificates)
    assert set(colours.values()) == {4}
    assert sorted(value for _, value in colours) == [1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6]
    assert len({card.name for card in cards.certificates}) == 44
    designs = [card.face.design for card in cards.certificates]
    assert len({d.symbol for d in designs}) == len({d.colour for d in designs}) == 11


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        parted_by(";").encode(),
        f"sep=;\n{parted_by(';').replace(';2;', ';2,0;')}".encode(),
        parted_by("\t").encode("utf-16"),
        CLEAN.upper().encode(),
        PLAIN.replace(",", " ,\xa0 ").replace("@", ' "Salt,  Pepper & Co"').encode(),
        CLEAN.replace("colour", "Color").replace("set maker", "Set_Maker").encode(),
        "".join(f"note,{line},\n" for line in CLEAN.splitlines()).encode(),
        f"My deck, second try\n,,,,\n{HEADER}\n\n{chr(10).join(ROWS)}\n,,,,\nTotal,,25,,".encode(),
        CLEAN.replace(",2,", ",2.0,").replace(",3,", ",3.00,").encode(),
        CLEAN.replace("8,2", "8,$2").replace("2,0,", "2,,").replace("é", "e\u0301").encode(),
        "\n".join([HEADER, *reversed(ROWS)]).encode(),
        (CLEAN.replace("cash,8", "cash,5") + "Cash,cash,3,2\nRaid,raid,0,,").encode(),
    ],
    ids=range(18),
)
def test_a_file_as_a_spreadsheet_saves_it_gives_the_same_deck_and_deal(data):
    game, clean = StrategicTrader(deck=data), StrategicTrader(deck=CLEAN.encode())
    assert game.deck == clean.deck
    assert hash(game) == hash(clean)
    assert game.deal(7) == clean.deal(7)


def test_other_cards_make_another_deck():
    for old, new in [("8,2", "7,2"), ("8,2", "8,1"), ("red", "pink"), ("Zoë", "Zoe")]:
        assert deck(CLEAN.replace(old, new)) != deck(CLEAN)


@pytest.mark.slow
def test_a_path_and_a_dataframe_give_the_same_deck(tmp_path):
    import pandas as pd

    path = tmp_path / "deck.csv"
    path.write_text(CLEAN.replace("2,0,", "2,,"), encoding="utf-8")
    frame = pd.read_csv(path)
    frames = [frame, frame[frame.columns[::-1]], frame.convert_dtypes(), frame.set_index("name")]
    assert all(Deck.read(source) == deck(CLEAN) for source in [path, str(path), *frames])
    with pytest.raises(CardlabError, match="index 3, column kind"):
        Deck.read(frame.replace("cash", "cosh"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Fee,fee", "Fee,fees", "Row 6, column kind: 'fees' .* nearest is 'fee'"),
        ("Fee,fee", "Fee,", "Row 6, column kind: it is empty"),
        ("cash,8", "cash,many", "Row 5, column count: 'many'"),
        ("cash,8", "cash,-1", "Row 5, column count"),
        ("cash,8", "cash,2.5", "Row 5, column count"),
        ("cash,8", "cash,499", "Row 5, column count: this makes 513 cards.* 500 at most"),
        ("8,2", "8,", "Row 5, column value: an empty cell"),
        ("8,2", "8,nan", "Row 5, column value"),
        ("8,2", "8,2.000", "could mean 2 or 2000"),
        (",red", ",", "Row 2, column colour"),
        ("Café", "x" * 60, "Row 2, column name: 64 characters"),
        ("count", "cuont", "no column called count. Is 'cuont'"),
        ("colour", "colour,color", "more than one column called colour"),
        (CLEAN, HEADER, "no cards"),
        (CLEAN, " \n", "empty"),
        (CLEAN, "PK\x03\x04", "workbook"),
        (CLEAN, "x" * 500_001, "500 kB at most"),
        (CLEAN, HEADER + "\n" * 30_000, "20,000 rows at most"),
        (CLEAN, "x" * 200_000, "not CSV"),
    ],
    ids=range(19),
)
def test_a_fault_is_named(old, new, message):
    with pytest.raises(CardlabError, match=message):
        deck(CLEAN.replace(old, new))


def test_rows_are_numbered_as_the_spreadsheet_shows_them():
    with pytest.raises(CardlabError, match="Row 8, column kind"):
        deck("Title\n\n" + CLEAN.replace("Fee,fee", "Fee,?"))


def test_a_missing_file_is_named(tmp_path):
    for path in (tmp_path / "none.csv", tmp_path, "a\0b"):
        with pytest.raises(CardlabError, match="Could not read the deck"):
            Deck.read(path)


def test_a_deck_that_cannot_be_played_is_refused_with_the_arithmetic():
    with pytest.raises(CardlabError, match=r"5 players × 6 cards = 30, and it has 25\."):
        StrategicTrader(deck=deck(CLEAN), players=5)
    with pytest.raises(CardlabError, match=r"8 certificates .* 4 pairs.*25 − 4.*4 \+ 0 = 4"):
        StrategicTrader(deck=deck(CLEAN), target=5)
    with pytest.raises(CardlabError, match=r"6 \+ 1 = 7"):
        PartnerTrader(deck=deck(CLEAN), target=8)
    with pytest.raises(CardlabError, match=r"add up to \$0"):
        WealthTrader(deck=Deck.stand_in().without("cash").without("certificate"))


def test_a_kind_can_be_taken_out():
    whole = Deck.stand_in()
    assert len(whole.without("Set Maker")) == 92
    assert whole.without("raid").kinds == tuple(kind for kind in whole.kinds if kind != "raid")
    assert repr(StrategicTrader(deck=whole.without("raid"))).endswith("deck without raid>)")
    with pytest.raises(CardlabError, match="Did you mean 'raid'"):
        whole.without("raids")


def test_the_notice_stands_wherever_our_cards_do():
    whole = Deck.stand_in()
    for ours in (None, whole.to_csv().upper(), whole.without("veto")):
        assert "stand-in" in WealthTrader(deck=ours).notice
    assert not StrategicTrader(deck=deck(CLEAN)).notice


def test_a_saved_game_carries_its_deck_and_never_names_a_file(tmp_path):
    path = tmp_path / "deck.csv"
    path.write_bytes(CLEAN.encode())
    match = cardlab.Match(StrategicTrader(deck=path), seed=3)
    match.play_out()
    record = json.loads(match.to_json())
    for pointer in (str(path), [str(path)], {"path": str(path)}):
        with pytest.raises(CardlabError):
            cardlab.Match.from_json(json.dumps({**record, "options": {"deck": pointer}}))
    path.unlink()
    assert cardlab.Match.from_json(json.dumps(record)).states == match.states


AWKWARD = ["=1+1", "'=x", "@a;-b", "{who} {0}", "<b>x</b>", 'a,"b"', "P2", "3", "wild", "end", "ß"]
names = st.one_of(st.sampled_from(AWKWARD), st.text(min_size=1, max_size=12))


def quoted(text):
    return '"{}"'.format(text.replace('"', '""'))


@pytest.mark.slow
@given(names)
def test_what_we_write_is_safe_in_a_spreadsheet_and_reads_back(name):
    mine = deck(f"{CLEAN}{quoted(name)},raid,1,,")
    assert Deck.read(mine.to_csv()).rows == mine.rows
    assert not any(line.lstrip('"')[0] in "=+-@" for line in mine.to_csv().decode().splitlines())


def test_any_names_and_values_leave_moves_readable_and_stay_text():
    colours = [*AWKWARD, "light blue", "light-blue", "#ff0000"]
    rows = [f"{quoted(c)},certificate,2,{value},{quoted(c)}" for c in colours for value in (0, 3)]
    kinds = [
        "set maker",
        "cash",
        "rps",
        "raid",
        "swap",
        "fee",
        "dividend",
        "tip",
        "takeover",
        "veto",
    ]
    rows += [f"{{1}} same,{kind},2,{value}," for kind in kinds for value in (1, 4)]
    game = PartnerTrader(deck=deck("\n".join([HEADER, *rows])))
    states = random_walk(game, 1)
    for state in states[:-1]:
        view = state.view(state.to_move)
        for move in random.Random(0).choices(view.moves(), k=5):
            assert view.check(str(move).upper().lower()) == move
    assert any("{1} same" in str(event) for event in states[-1].events)


@pytest.mark.parametrize(
    "header", ["Card,Type,Qty,Value,Color", "card_name,CardType,Copies,Points,Suit"]
)
def test_the_headings_of_card_tools_are_read(header):
    assert deck(CLEAN.replace(HEADER, header)) == deck(CLEAN)


def test_our_own_heading_wins_and_two_others_are_asked_about():
    assert deck(CLEAN.replace("colour", "colour,type,cost")) == deck(CLEAN)
    with pytest.raises(CardlabError, match="'qty' or 'copies'"):
        deck(CLEAN.replace("count", "qty").replace("colour", "colour,copies"))


def test_an_encoding_can_be_named():
    polish = CLEAN.replace("Café Zoë", "Łódź")
    assert Deck.read(polish.encode("cp1250"), "cp1250") == deck(polish)
    for encoding, said in [
        ("utf-8", "not in utf-8"),
        ("polish", "no encoding"),
        (3, "no encoding"),
    ]:
        with pytest.raises(CardlabError, match=said):
            Deck.read(polish.encode("cp1250"), encoding)


@pytest.mark.parametrize("notes", ["", ",notes"])
@pytest.mark.parametrize("row", range(5))
def test_a_quote_left_open_anywhere_never_gives_another_deck(row, notes):
    lines = [f"{line}{notes}".split(",") for line in PLAIN.splitlines()]
    for place in range(len(lines[0])):
        for later in ("", '\nRaid,raid,0,,,6"'):
            opened = [list(cells) for cells in lines]
            opened[row + 1][place] = '"' + opened[row + 1][place]
            try:
                assert deck("\n".join(map(",".join, opened)) + later) == deck(PLAIN)
            except CardlabError as error:
                assert str(error).startswith(f"Row {row + 2} opens a quote")


@pytest.mark.parametrize(
    ("header", "row"),
    [
        (HEADER, "Gold,cash,2,1,000,"),
        (HEADER, "Gold,cash,2,$1,500"),
        (HEADER, "Gold,cash,2,2,5,"),
        (HEADER, "Gold,raid,1,000,,"),
        (HEADER, "Gold,certificate,2,12,500,red"),
        ("name,kind,count,colour,value,notes", "Gold,cash,2,,1,500"),
        ("name,kind,value,count,colour", "Gold,cash,1,200,2"),
    ],
)
def test_a_comma_in_a_bare_number_is_refused(header, row):
    fine = {
        "name": "A",
        "kind": "certificate",
        "count": "4",
        "value": "100",
        "colour": "7",
        "notes": "",
    }
    others = [",".join(fine[name] for name in header.split(","))] * 2
    assert len(deck("\n".join([header, *others]))) == 8
    with pytest.raises(CardlabError, match=r"Row 4: .* one number or two cells"):
        deck("\n".join([header, *others, row]))


def test_quoted_thousands_and_notes_of_several_lines_are_read():
    found = deck(f'{HEADER},notes\nGold,cash,2,"1,000",,"was 3, then 4\nask, again, later"')
    assert [card.value for card in found] == [1000, 1000]


CELLS = [[int(c) if c.isdigit() else c for c in row] for row in csv.reader(CLEAN.splitlines())]


def xlsx(**sheets):
    from openpyxl import Workbook

    book = Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def ods(rows, repeated=1):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    line = f'<table:table-row table:number-rows-repeated="{repeated}">{{}}</table:table-row>'
    table = "".join(line.format("".join(cell.format(escape(str(c))) for c in row)) for row in rows)
    with zipfile.ZipFile(data := io.BytesIO(), "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table table:name="Cards">{table}</table:table>')
    return data.getvalue()


@pytest.mark.slow
def test_a_workbook_gives_the_deck_of_its_one_sheet_that_has_one():
    assert Deck.read(xlsx(Notes=[["name"]], Cards=[[], *CELLS])) == deck(CLEAN)
    assert Deck.read(ods(CELLS)) == deck(CLEAN)
    two = xlsx(Old=CELLS[:3], New=CELLS)
    assert Deck.read(two, sheet="New") == deck(CLEAN)
    for book, more, said in [
        (two, {}, "each of 'Old' and 'New'"),
        (two, {"sheet": "new"}, "no sheet called 'new'"),
        (xlsx(Notes=[["x"]]), {}, "No sheet"),
        (xlsx(Cards=[[], *CELLS, ["x", "riad"]]), {}, "Sheet 'Cards': Row 8, column kind"),
        (ods([range(500)], repeated=1_000_000), {}, "2,000,000 cells"),
    ]:
        with pytest.raises(CardlabError, match=said):
            Deck.read(book, **more)


def coloured(*colours):
    rows = [f"Firm {n},certificate,2,1,{colour}" for n, colour in enumerate(colours)]
    return Deck.read("\n".join(["name,kind,count,value,colour", *rows]).encode())


def test_a_colour_is_printed_in_the_ink_that_it_names_and_no_two_in_the_same():
    deck = coloured("Turquoise", "Dark Green", "green", "sea green", "Light Blue", "Rubrum")
    inks = {card.colour: bytes.fromhex(card.face.design.colour[1:]) for card in deck}
    strongest = {colour: "rgb"[ink.index(max(ink))] for colour, ink in inks.items()}
    assert [strongest[x] for x in ("turquoise", "dark green", "sea green", "light blue")] == [
        *"gggb"
    ]
    assert sum(inks["dark green"]) < sum(inks["green"]) < sum(inks["sea green"])
    assert len(set(inks.values())) == len(inks)


def test_a_certificate_is_edited_by_its_colour_as_the_sheet_spells_it():
    assert len(coloured("Light Blue", "red").but("Light Blue", count=6)) == 8
