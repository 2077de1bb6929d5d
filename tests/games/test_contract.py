"""Every game in the catalogue keeps the promises, and its deals and saved games stay the same."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import cardlab
from cardlab.testing import promises
from tests.games.walk import playthrough

TESTS = Path(__file__).parents[1]
KINDS = list(cardlab.GAMES.values())
every_kind = pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
SLOW = [
    promises.every_listed_move_applies_and_keeps_every_card,
    promises.a_seat_cannot_place_a_card_that_it_was_never_shown,
]


@every_kind
@pytest.mark.parametrize(
    "promise",
    [pytest.param(each, marks=[pytest.mark.slow] * (each in SLOW)) for each in promises.PROMISES],
)
def test_a_game_keeps_its_promise(kind, promise):
    promises.hold(kind(), promise)


@pytest.mark.slow
@every_kind
def test_moving_hidden_cards_does_not_change_a_stronger_bot(kind):
    stronger = kind().bots.keys() - {"random", "simple"}
    assert "expert" in stronger
    promises.moving_hidden_cards_does_not_change_a_seeded_bot(kind(), 7, stronger)


@pytest.mark.slow
def test_the_hash_seed_changes_nothing():
    program = (
        "import cardlab, random\n"
        "for kind in cardlab.GAMES.values():\n"
        "    for bot in kind().bots:\n"
        "        match = cardlab.Match(kind(), seed=7)\n"
        "        most = 6 if bot == 'expert' else 300\n"
        "        while match.state.outcome is None and match.at < most:\n"
        "            view = match.state.view(match.state.to_move)\n"
        "            match.play_bot(bot)\n"
        "        world = view.sample(random.Random(1))\n"
        "        print(match.to_json(), match.narrate(), list(map(str, world.cards())))\n"
    )
    runs = {
        subprocess.check_output(
            [sys.executable, "-c", program], env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in "12"
    }
    assert len(runs) == 1


@every_kind
def test_the_stored_playthrough_still_plays(kind):
    stored = TESTS / "playthroughs" / f"{kind.name}.txt"
    assert playthrough(kind) == stored.read_text(encoding="utf-8")


@every_kind
def test_a_game_saved_in_format_1_still_opens(kind):
    match = cardlab.Match.load(TESTS / "saved" / f"{kind.name}-v1.json")
    told = (TESTS / "playthroughs" / f"{kind.name}.txt").read_text(encoding="utf-8")
    assert str(match.state.outcome) == told.splitlines()[-1]
