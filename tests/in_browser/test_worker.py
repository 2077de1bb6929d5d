"""The browser's program, driven under CPython by the messages that a page posts."""

import json
import sys

import pytest
from scipy.special import betaincinv, stdtrit

import cardlab
from cardlab.browser.scripts import MOST_LINES, MOST_PRINTED
from cardlab.browser.worker import Worker
from cardlab.catalogue import catalogue, game_named
from cardlab.experiments import summary
from cardlab.stats.quantiles import beta_quantile, t_quantile

FIRST = "def bot(view, rng):\n    return view.moves()[0]\n"


class Page:
    def __init__(self):
        self.heard, self.parts, self.rows = [], {}, {}
        self._worker = Worker(lambda text: self.heard.append(json.loads(text)))

    def ask(self, do, **fields):
        """All the news of a request, the later over the earlier."""
        before, streams = len(self.heard), (sys.stdin, sys.stdout, sys.stderr)
        try:
            self._worker.receive(json.dumps({"do": do, "id": 1, **fields}))
        finally:
            sys.stdin, sys.stdout, sys.stderr = streams
        for news in self.heard[before:]:
            self.parts |= news.get("parts", {})
            self.rows |= {tuple(row[:2]): row for row in news.get("rows", ())}
        return {key: x for news in self.heard[before:] for key, x in news.items()}

    def click(self, type, **fields):
        version = self.parts.get("frame", {}).get("version")
        self.ask("click", message={"type": type, "version": version, **fields})

    def simulate(self, code, game="merchant", games=20, rivals=()):
        return self.ask("simulate", game=game, code=code, rivals=rivals, games=games, deals="3")


def test_the_quantiles_are_scipys():
    for level in (0.5, 0.95, 0.9999):
        for freedom in (1, 2, 9, 999, 10**5):
            assert t_quantile(level, freedom) == pytest.approx(stdtrit(freedom, (1 + level) / 2))
    for seen in (0.01, 1, 3.5):
        for rest in (1, 47.5, 10**4):
            assert beta_quantile(0.035, seen, rest) == pytest.approx(betaincinv(seen, rest, 0.035))


@pytest.mark.parametrize(
    ("name", "rival", "last"),
    [
        ("merchant", "simple", "win rate"),
        ("kuhn-poker", "random", "payoff"),
        ("deckbuilder", "simple", "turns when both won"),
    ],
)
def test_a_race_gives_the_figures_that_compare_does(name, rival, last):
    game, names = game_named(name)(), {}
    code = FIRST if name != "deckbuilder" else "def bot(view, rng): return rng.choice(view.moves())"
    exec(code, names)
    report = Page().simulate(code, name, 44, [rival])["report"]
    found = cardlab.compare(game, names["bot"], rival, games=44, seed=3).set_index("measure")
    assert (report["games"], report["of"]) == (44, 44)
    for shown, measure in ((report["measures"][0], "win rate"), (report["measures"][-1], last)):
        truth = found.loc[measure, ["difference", "low", "high"]].astype(float)
        gap = [float("nan") if x is None else x for x in shown["lines"][1]["gap"][:3]]
        assert gap == pytest.approx(list(truth), nan_ok=True)
    if game.players == 1:
        alone = summary(cardlab.simulate(game, names["bot"], games=44, seed=3)).iloc[0]
        own = report["measures"][0]["lines"][0]["mean"][:3]
        assert own == pytest.approx([alone.win_rate, alone.win_low, alone.win_high])


def test_a_lost_game_opens_at_the_move_that_cost_most():
    page = Page()
    losses = page.simulate(FIRST)["report"]["losses"]
    loss = min((x for x in losses if x["saved"].count(" ") > 20), key=lambda x: len(x["saved"]))
    assert cardlab.Match.from_json(loss["saved"]).state.outcome.winners == ()
    page.ask("replay", saved=loss["saved"], seat=loss["seat"])
    costs = {made["at"]: made["cost"] for made in page.parts["verdicts"]["decisions"]}
    assert page.parts["frame"]["at"] == max(costs, key=costs.get) < page.parts["frame"]["length"]


@pytest.mark.parametrize(
    ("code", "line", "words"),
    [
        ("def f(v):\n    return v.shop[99]\ndef bot(v, r):\n    return f(v)", 2, "IndexError"),
        ("\ndef bot(view, rng):\n    view.moves()", 2, "returned None instead of a move"),
        ("def bot(view, rng):\n    return input()", 2, "EOFError"),
        ("def bot(view, rng):\n  x = 1\n    return x", 3, "IndentationError"),
        ("x = 1", 0, "Your code has no bot."),
    ],
)
def test_an_error_names_the_readers_line(code, line, words):
    said, at = Page().simulate(code)["mistake"]
    assert at == line and words in said and "cardlab/" not in said


@pytest.mark.parametrize("printing", ["for _ in range(9999): print()", "print('x' * 10**6)"])
def test_printing_is_capped(printing):
    (page := Page()).simulate(f"{printing}\n{FIRST}")
    printed = "".join(news.get("printed", "") for news in page.heard)
    assert len(printed) < MOST_PRINTED + 100 and printed.count("\n") < MOST_LINES + 3
    assert printed.count("is not shown") == 1


@pytest.mark.parametrize("name", catalogue())
def test_every_game_shows_a_view_and_seats_a_bot(name):
    page = Page()
    seen = page.ask("look", game=name, deal="7", at=1)
    assert seen["picture"].startswith("<svg") and "view.seat" in dict(seen["fields"])
    assert name != "hearts" or "view.hand" in dict(seen["fields"])
    assert "mistake" not in page.ask("seat", game=name, code=FIRST, against=False)
    page.click("step")
    assert page.parts["error"] == "" and page.parts["frame"]["zones"]


def test_an_error_at_the_table_names_its_line_too():
    (page := Page()).ask("seat", game="merchant", code=FIRST.replace("0", "999"), against=False)
    page.click("step")
    assert [news["mistake"][1] for news in page.heard if "mistake" in news] == [2]
    assert "Line 2: IndexError" in page.parts["error"]


def test_an_exported_sites_games_come_back_from_its_rows_and_reach_other_tabs():
    first, other, link = Page(), Page(), "?game=merchant&seed=7"
    for page in (first, other):
        page.ask("play", rows=[])
    first.click("visit", link=link)
    for card in ("4D", "4S", "5S"):
        first.click("pick", card=card)
    first.click("act", move="4D 4S 5S")
    rows = list(first.rows.values())
    (later := Page()).ask("play", rows=rows, format=first.heard[-1].get("format"))
    other.ask("rows", rows=rows)
    assert other.rows == {}  # or the tabs would send them round for ever
    for page in (later, other):
        page.click("visit", link=link)
        assert page.parts["frame"]["at"] == 1
    first.click("visit", link="?game=merchant&seed=8")
    first.click("forget", key=later.parts["frame"]["deal"])
    assert [first.rows[tuple(row[:2])][4] for row in rows] == [None] * len(rows) != []
