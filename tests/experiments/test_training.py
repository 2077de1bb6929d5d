# ruff: noqa: RUF012

import threading
from contextlib import closing
from functools import partial
from itertools import count
from random import Random

import numpy as np
import pytest
from typer.testing import CliRunner

import cardlab
from cardlab.cli.main import app
from cardlab.examples import Beacons
from cardlab.experiments import training
from cardlab.experiments.trainers import Trainers
from cardlab.search import flat_values, grow_tree, playouts
from cardlab.search.learning import Settings, Trainer
from cardlab.search.network import Network
from cardlab.search.selfplay import SelfPlay
from tests.games import planted


class Higher(cardlab.PileGame):
    """Say whether the next card will be higher or lower than this one."""

    deck, piles = "AS 2S 3S 4S 5S 6S", {"stock": "nobody", "row": "everyone"}

    def start(self, table):
        table.row.draw(table.stock)

    def moves(self, table):
        return ["higher", "lower"]

    def play(self, table, call):
        table.row.draw(table.stock)
        table.end(winners=[0] * ((table.row[1].rank > table.row[0].rank) == (call == "higher")))

    @property
    def bots(self):
        return {**super().bots, "simple": lambda view, rng: "higher"}


def trained(game, ticks, **more):
    """With a clock that counts how often it is read, so that no machine is too slow."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(training, "clock", partial(next, count()))
        patch.setattr(training, "_TESTING", 0.9)
        return cardlab.train(game, ticks, jobs=1, **more)


@pytest.fixture(scope="module")
def bot():
    return trained(Higher(), 500)


pytestmark = pytest.mark.slow


def test_it_learns_the_best_play_and_says_how_it_did(bot):
    calls = [bot(Higher().position(row=f"{rank}S").view(0), Random(0)) for rank in "A256"]
    assert calls == ["higher", "higher", "lower", "lower"]
    assert bot.verdict.startswith("It is better than simple. Over 11")
    assert bot.curve.games.is_monotonic_increasing and len(bot.curve) > 2
    assert cardlab.charts.learning(bot).layout.title.text.startswith("It is better")


def test_copies_on_two_cores_are_averaged_and_one_that_dies_is_left_out():
    def alone(number):
        (play := SelfPlay([Higher()], 0)).become_copy(number, 2)
        list(play.round(0))
        return play.bot.network.weights["direct"]

    first, second = alone(0), alone(1)
    assert not np.allclose(first, second, atol=1e-4)
    with closing(Trainers(play := SelfPlay([Higher()], 0), 2)) as trainers:
        list(trainers.round(0))
        assert np.allclose(play.bot.network.weights["direct"], (first + second) / 2, atol=1e-4)
        played = [play.played]
        for worker in trainers._started:
            worker.kill()
            list(trainers.round(0))
            played.append(play.played)
        list(trainers.round(0))
    assert [*played, play.played] == [2000, 3000, 3000, 4000]


def test_a_game_that_cannot_be_sent_to_a_worker_is_learned_here():
    class Locked(Higher):
        lock = threading.Lock()

    with closing(Trainers(play := SelfPlay([Locked()], 0), 2)) as trainers:
        list(trainers.round(0))
    assert play.played == 1000


def test_the_lasso_keeps_a_network_from_fitting_luck():
    def error(lasso):
        rows, new = (rng := np.random.default_rng(0)).normal(size=(2, 2000, 100)).astype("f")
        examples = rows, rows[:, 1] + rng.normal(size=len(rows)).astype("f")
        network = Network.untrained(100, 16, False)
        Trainer(network, Settings(0, int, 100, 0.01, lasso=lasso)).fit([lambda _: examples])
        return np.mean((network(new) - new[:, 1]) ** 2)

    assert error(0.3) < error(0) / 2


def test_it_says_when_it_is_no_better_than_simple(capsys):
    class Solved(Higher):
        bots = {"simple": lambda view, rng: "higher" if view.row.top.rank < 4 else "lower"}

    assert not trained(Solved(), 150).about["is_better"]
    assert "than simple" in capsys.readouterr().err


def test_it_says_when_it_had_no_time_to_learn():
    assert trained(Higher(), 2, progress=False).verdict.startswith("It has learned nothing")


def test_a_saved_bot_plays_in_a_command_at_a_table_and_for_the_coach(bot, tmp_path):
    class Mastered(Higher):
        trained_bot = bot.save(tmp_path / "sage.npz")

    view, again = Higher().position(row="6S").view(0), cardlab.load_bot(tmp_path / "sage.npz")
    assert (again(view, Random(0)), again.verdict) == ("lower", bot.verdict)
    assert cardlab.explore(view, budget=20, later_play=again).later_play[0] == "sage plays on"
    assert (
        Mastered().bot(Mastered.later_play)(Mastered().position(row="6S").view(0), None) == "lower"
    )
    assert "master" not in type("Changed", (Mastered,), {})().bots
    assert cardlab.table(Higher(), seats=[again]).match.play_bot(again)
    with pytest.raises(cardlab.CardlabError, match="learned Higher, not Merchant"):
        again(cardlab.Merchant().deal(7).view(0), Random(0))
    (tmp_path / "no.npz").write_text("text")
    with pytest.raises(cardlab.CardlabError, match="not a bot"):
        cardlab.load_bot(tmp_path / "no.npz")


def test_the_command_writes_a_bot_that_another_command_takes(tmp_path):
    file = str(tmp_path / "mine.npz")
    done = CliRunner().invoke(app, ["train", "kuhn-poker", "--seconds", "1", "--out", file])
    assert done.exit_code == 0
    done = CliRunner().invoke(app, ["simulate", "kuhn-poker", "--bot", file, "--games", "5"])
    assert "mine, as Player 1" in done.output


@pytest.mark.parametrize("game", [cardlab.Merchant(), planted.Shed()], ids=repr)
def test_a_game_off_the_kit_is_learned_through_its_encoding_or_its_scene(game):
    play = SelfPlay([game], 0)
    before = play.bot.network.weights["hidden"].copy()
    list(play.round(0))
    assert not np.allclose(before, play.bot.network.weights["hidden"])
    assert cardlab.Match(game, 7).play_out(play.bot).outcome


def test_a_bot_still_plays_when_cards_are_edited_or_the_table_grows():
    bot = SelfPlay([Beacons()], 0).bot
    game = Beacons(players=3, deck=Beacons().deck.but("Bay Fire", height=4, count=5))
    assert cardlab.Match(game, 1).play_out(bot).outcome


def test_a_search_takes_a_time_in_place_of_playouts(monkeypatch):
    monkeypatch.setattr(playouts, "monotonic", partial(next, count()))
    view = Higher().position(row="6S").view(0)
    tree = grow_tree(view, Random(0), seconds=30)
    assert sum(tally.visits for tally in tree[view].values()) == 30
    assert flat_values(view, Random(0), seconds=5) == {"higher": 0, "lower": 1}


def test_a_report_says_whether_the_first_seats_lead_holds_among_stronger_bots():
    from cardlab.charts.strength import strength

    class Grab(cardlab.PileGame):
        """Whoever first takes the card wins. Only an expert sees that."""

        players, deck, piles = 2, "AS", {"stock": "nobody"}
        bots = {
            "random": cardlab.Merchant().bot("random"),
            "simple": lambda view, rng: "take" if view.seat else "pass",
            "expert": lambda view, rng: "take",
        }

        def moves(self, table):
            return ["take", "pass"]

        def play(self, table, move):
            if move == "take" or table.seat:
                table.end(winners=[table.seat])

    class Plain(Grab):
        bots = Grab.bots | {"simple": Grab.bots["expert"]}

    said = strength(cardlab.report(Grab(), games=40, skill_games=40))
    assert "changes as the bots get stronger" in said and "-100" in said and "+100" in said
    assert "holds as" in strength(cardlab.report(Plain(), games=40, skill_games=40))
    assert "Too few" in strength(cardlab.report(Plain(), games=40, skill_games=2))
