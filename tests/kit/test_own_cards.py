"""A kit game whose deck is a spreadsheet."""

import io
import pickle
import subprocess
import sys
import zipfile

import cloudpickle
import openpyxl
import pandas as pd
import pytest
import xlwt

import cardlab
from cardlab.charts.printing import sheets
from cardlab.envs import SeatEnv
from cardlab.experiments import each_card
from cardlab.kit.own_cards import OwnDeck
from cardlab.render.art import art
from cardlab.testing import promises

SHEET = """name,count,Gold,Victory Points,colour,rare,text
Gold Mine,2,3,,yellow,no,"Dig, then rest"
Thief,10,-1,2,red,yes,+1 card
<b>7S,1,1.5,0,blue,,
"""


class Mining(cardlab.PileGame):
    """Play two of your three cards. The most gold wins."""

    players, deck = 2, SHEET.encode()
    piles, seat_piles = {"stock": "nobody"}, {"hand": "owner", "played": "everyone"}

    def start(self, table):
        for hand in table.hand:
            hand.draw(table.stock, 3)

    def moves(self, table):
        return [("dig", card) for card in table.hand[table.seat]]

    def play(self, table, move):
        table.played[table.seat].take(move[1])
        if table.moves_made == 3:
            table.end([sum(card.gold for card in pile) for pile in table.played])


def workbook(*more):
    book = openpyxl.Workbook()
    for row in (["name", "count", "gold"], ["Mine", 2, 3], *more):
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_each_column_is_an_attribute_of_the_type_that_it_looks():
    (mine,), (thief,), (odd,) = (
        Mining().deck.alike[x][:1] for x in ("Gold-Mine", "Thief", "<b>7S")
    )
    assert (mine.name, mine.gold, mine.victory_points, mine.rare) == ("Gold Mine", 3, 0, False)
    assert (thief.gold, thief.rare, thief.text, odd.gold) == (-1, True, "+1 card", 1.5)
    with pytest.raises(AttributeError, match="victory_points"):
        mine.victory  # noqa: B018


@pytest.mark.parametrize(
    "source",
    [
        pd.read_csv(io.StringIO(SHEET)),
        pd.read_csv(io.StringIO(SHEET)).iloc[::-1, ::-1].to_csv(sep=";", decimal=",").encode(),
        f"My cards\n\n{SHEET}\nTotal,13\n".replace("count", " Qty ").encode("utf-16"),
        Mining().deck.to_csv(),
        SHEET.replace("1.5", "1.5E+00").replace(",-1,", ",−$1,").encode(),
    ],
    ids=["frame", "reordered", "titled", "saved", "formatted"],
)
def test_the_same_cards_are_the_same_deck_however_they_were_saved(source):
    assert Mining(deck=source).deal(1) == Mining().deal(1)


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ('"Dig, then rest"', "Dig, then rest", "Row 2 has more cells"),
        ("Thief,10", "Thief,ten", "Row 3, column count"),
        ("10,-1", "10,#N/A", "Row 3, column gold: its formula gives the error #N/A"),
        ("10,-1", "10,l", "Thief, column gold: 'l' is not a number"),
        (",yes,", ",ye,", "Row 3, column rare: 'ye' is neither yes nor no"),
        ("10,-1", "10,2.000", "thousands or decimals"),
        ("10,-1", "10,1.200", "thousands or decimals"),
        ("10,-1", "10,(1)", "minus sign"),
        ("Thief,10", "Total,10", "could be a card or a total"),
        (",Gold,", ",Silver,", "no column called gold"),
        (",rare,", ",gold,", "more than one column called gold"),
        ("Thief,", ",", "Row 3, column name"),
    ],
)
def test_a_fault_in_a_sheet_is_named(old, new, told):
    with pytest.raises(cardlab.CardlabError, match=told):
        Mining(deck=SHEET.replace(old, new).encode())


@pytest.mark.parametrize(
    ("row", "told"),
    [(["#REF!"] * 3, "Row 3, .*#REF!"), (['="Toll"', "=2*3", "=1"], "Row 3, .*never calculated")],
)
def test_a_workbooks_broken_row_is_not_dropped(row, told):
    with pytest.raises(cardlab.CardlabError, match=told):
        OwnDeck.read(workbook(row))


def test_nor_is_one_in_a_trader_deck_or_an_open_document():
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    error = cell.replace(">", ' office:string-value="" calcext:value-type="error">', 1)
    rows = (
        "".join(map(cell.format, ["name", "kind", "count", "value", "colour"])),
        "".join(map(cell.format, ["Toll", "fee", "2", "3"])),
        error.format("#REF!"),
    )
    spaces = " ".join(f'xmlns:{x}="{x}"' for x in ("office", "table", "text", "calcext"))
    with zipfile.ZipFile(file := io.BytesIO(), "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        table = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
        table = f'<table:table table:name="Deck">{table}</table:table>'
        book.writestr("content.xml", f"<office:document {spaces}>{table}</office:document>")
    with pytest.raises(cardlab.CardlabError, match=r"Row 3, .*#REF!"):
        cardlab.Deck.read(file.getvalue())


def old_workbook(last):
    """An .xls file, whose third row `last` writes."""
    sheet = (book := xlwt.Workbook()).add_sheet("Déck")
    for row, cells in enumerate([["name", "count", "gold"], ["Café", 2, 3]]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    last(sheet.row(2))
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_nor_is_an_error_in_an_old_workbook():
    def formula(row):
        for column, cell in enumerate(["Toll", 1, xlwt.Formula("1/0")]):
            row.write(column, cell)

    empty, error = (bytes([kind, 0, code, 0, 0, 0, 255, 255]) for kind, code in [(3, 0), (2, 7)])
    with pytest.raises(cardlab.CardlabError, match=r"Row 3, column gold: .*#DIV/0!"):
        OwnDeck.read(old_workbook(formula).replace(empty, error))  # the formula's stored result
    with pytest.raises(cardlab.CardlabError, match=r"Row 3, column name: .*#REF!"):
        OwnDeck.read(old_workbook(lambda row: row.set_cell_error(0, "#REF!")))
    padded = old_workbook(lambda row: None) + b"\0"  # which makes xlrd print a warning
    assert OwnDeck.read(padded) == OwnDeck.read("name,count,gold\nCafé,2,3".encode())


def test_a_browser_asks_for_csv_in_place_of_a_workbook(monkeypatch):
    data = old_workbook(lambda row: None)
    monkeypatch.setattr(sys, "platform", "emscripten")
    with pytest.raises(cardlab.CardlabError, match="Save its sheet as CSV"):
        OwnDeck.read(data)


def test_cards_are_typed_and_placed_by_their_names():
    state = Mining().position(hand="Thief Thief Gold-Mine / ?")
    assert "gold mine" in state.view(0).hand[0]
    assert str(state.play("dig gold mine").view(1).played[0]) == "Gold-Mine"
    assert state.play("dig Thief#2").view(1).played[0].top.name == "Thief"


def test_rows_that_share_a_name_are_told_apart():
    deck = OwnDeck.read(b"name,count,colour\n1,2,red\n1,1,blue\n1,1,red")
    assert {code: len(cards) for code, cards in deck.alike.items()} == {"1-blue": 1, "1-red": 3}


def test_a_saved_game_holds_its_deck():
    match = cardlab.Match(Mining(deck=Mining().deck.but("thief", gold=9)), seed=1)
    match.play_out("random")
    assert cardlab.Match.from_json(match.to_json(), Mining).state == match.state
    assert pickle.loads(cloudpickle.dumps(match.state)) == match.state


def test_a_face_has_the_name_the_numbers_and_the_text_as_text():
    drawn = art(Mining().deck.alike["Thief"][0].face.design)
    assert all(f">{x}<" in drawn for x in ("Thief", "-1", "gold", "2", "+1 card", "red · rare"))
    printed = sheets(Mining().deck, "A4").decode()
    assert printed.count(">Thief<") == 10
    assert "<b>7S" not in printed


def test_a_typo_in_one_cell_does_not_make_every_no_true():
    with pytest.raises(cardlab.CardlabError, match="Thief, column rare: 'noo'"):
        Mining().deck.but("Thief", rare="noo")


def test_a_slip_in_the_rules_is_not_blamed_on_the_bot_that_met_it():
    class Slip(Mining):
        def play(self, table, move):
            table.end([move[1].silver, 0])

    with pytest.raises(cardlab.CardlabError, match=r"(?s)^The rules failed.*own_cards.py, in play"):
        cardlab.simulate(Slip(), "random", 1)


def test_a_move_that_begins_with_discard_does_not_count_as_a_play():
    class Wasteful(Mining):
        def moves(self, table):
            return [("discard" if table.seat else "dig", card) for card in table.hand[table.seat]]

    cards = each_card(Wasteful(), "random", 10)
    assert [(cards.drawn * cards[x]).sum() for x in ("used", "discarded")] == pytest.approx([2, 2])


def test_any_cell_can_be_swept_and_each_card_is_studied():
    found = cardlab.sweep(Mining(), "random", 30, card="Thief", gold=[0, 5])
    assert list(found.game) == ["Thief gold=0", "Thief gold=5"]
    assert found.score[1] > found.score[0] + 5
    cards = each_card(Mining(), "random", 30).set_index("card")
    assert cards.refused["Thief"].startswith("The rules fail without it")
    assert cards.drawn.sum() == pytest.approx(6)
    assert (cards.drawn * cards.used).sum() == pytest.approx(4)
    assert (cards.drawn * cards.dead).sum() == pytest.approx(2)


@pytest.mark.slow
def test_the_contract_the_coach_and_the_environments_take_them():
    promises.moving_hidden_cards_changes_neither_view_nor_scene(Mining(), 1)
    promises.options_are_frozen_and_checked(Mining(), 1)
    state = Mining().position(hand="Thief Thief Gold-Mine / ?").play("dig Thief")
    assert (
        cardlab.explore(state.play(state.moves()[0]).view(0), budget=200).move[0].endswith("Mine")
    )
    env = SeatEnv(Mining(), bots="random")
    observation, _ = env.reset(seed=0)
    assert observation in env.observation_space


@pytest.mark.slow
def test_a_games_file_finds_its_sheet_from_any_folder(tmp_path):
    (tmp_path / "cards.csv").write_text(SHEET)
    rules = "piles = {'stock': 'nobody'}; moves = lambda self, table: ['stop']"
    (tmp_path / "dig.py").write_text(
        "import cardlab, pathlib\nclass Dig(cardlab.PileGame):\n"
        f"    deck = pathlib.Path('cards.csv'); {rules}\n"
        "    def play(self, table, move): table.end(winners=[])\n"
    )
    command = [sys.executable, "-m", "cardlab", "deck", "--game", tmp_path / "dig.py"]
    assert "13 cards" in subprocess.check_output(command, text=True, cwd=tmp_path.parent)
