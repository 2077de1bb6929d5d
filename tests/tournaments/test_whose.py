"""Who handed a bot in, and whose work it is."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardlab import Merchant, charts, tournament
from cardlab.tournaments import likeness
from cardlab.tournaments.handins import hand_ins
from tests.tournaments.test_hand_ins import ADDS, HELPED, folder_of, zip_of, zipped

WORDS = st.from_regex(r"[a-c]{1,2}\d?(_[a-c]{1,2}\d?){0,2}", fullmatch=True)
NAMED = {
    "Canvas": "{name}_{late}{id}_{id}0{attempt}_{file}{again}.py",
    "anonymous": "{late}{id}_{id}0{attempt}_{file}{again}.py",
    "Blackboard": "Set_1_{name}{id}_attempt_2026-01-0{attempt}-09-00-00_{file}{attempt}.py",
    "Moodle": "{name}_{id}_assignsubmission_file/{file}.py",
}


@pytest.mark.parametrize("site", NAMED)
@settings(max_examples=25)
@given(st.lists(st.tuples(WORDS, WORDS, st.integers(1, 2), st.booleans()), min_size=2, max_size=4))
def test_each_student_plays_once_with_their_latest(site, tmp_path_factory, students):
    files = {
        NAMED[site].format(
            name=name, id=at, file=file, attempt=n, again="-1" * (n - 1), late="LATE_" * late
        ): f"{ADDS}# {at} {n}"
        for at, (name, file, attempts, late) in enumerate(students, 1)
        for n in range(1, attempts + 1)
    }
    found = hand_ins(zip_of(tmp_path_factory.mktemp("site"), files))
    assert len({x.name for x in found}) == len({x.sender.id for x in found}) == len(found)
    assert sorted((x.files[x.main].decode()[-3:], x.sender.late) for x in found) == [
        (f"{at} {attempts}", late and "{late}" in NAMED[site])
        for at, (_, _, attempts, late) in enumerate(students, 1)
    ]


@pytest.mark.parametrize(
    "names", [["ann_123_4567_bot", "bob", "cy"], ["bot_2026_1001_ann", "bot_2026_1001_bob"]]
)
def test_students_own_names_are_not_taken_for_canvas(names, tmp_path):
    found = hand_ins(zip_of(tmp_path, {f"{name}.py": ADDS for name in names}))
    assert [(x.name, x.sender) for x in found] == [(name, None) for name in names]


def test_a_receipt_gives_a_username_and_a_zip_within_canvas_keeps_its_names(tmp_path):
    first = "Set_1_s_a_attempt_2026-01-01-09-00-00"
    files = {f"{first}.txt": "Name: Ann (s_a)\n", f"{first}_x.py": ADDS}
    assert [x.name for x in hand_ins(zip_of(tmp_path, files))] == ["s_a"]
    (one,) = hand_ins(zip_of(tmp_path, {"a_1_2_x.zip": zipped({"b_3_4_bot.py": ADDS})}))
    assert (one.sender.id, str(one.main)) == ("1", "x/b_3_4_bot.py")


def test_a_loose_helper_that_may_be_a_classmates_is_never_used_in_silence(tmp_path):
    files = {"a.py": HELPED, "b.py": HELPED, "c.py": ADDS, "helpers.py": "", "w.json": ""}
    a, _, c, _ = hand_ins(zip_of(tmp_path, files))
    assert "helpers.py, as another loose file does" in a.notes[0] and len(c.files) == 1
    a = hand_ins(zip_of(tmp_path, files | {"helpers (1).py": "#"}))[0]
    assert "which of helpers (1).py and helpers.py" in a.why


IDEAS = [
    "def bot(view, rng):\n    def {0}({1}):\n        return sum(c.rank > 9 for c in {1}) * 2 - 1\n"
    "    return max(view.moves(), key={0})",
    "def bot(view, rng):\n    {0} = [sum(c.rank > 9 for c in {1}) for {1} in view.moves()]\n"
    "    return view.moves()[{0}.index(max({0}))]",
]


@pytest.mark.slow
def test_borrowed_work_is_marked_with_its_evidence_and_other_work_is_not(tmp_path):
    files = {
        "calls.py": "from cardlab.games.merchant.bots import simple as bot",
        "coached.py": "from cardlab.coach import Analysis\n"
        "def bot(view, rng): return Analysis(view).values()[0].move",
        "ann.py": IDEAS[0].format("faces", "trade"),
        "bob.py": "# Mine!\n" + IDEAS[0].format("worth", "option"),
        "own.py": "def bot(view, rng): return view.moves()[len(view.moves()) // 2]",
        "first.py": likeness.STARTERS[2],
        "second.py": likeness.STARTERS[2],
    }
    results = tournament(Merchant(), folder_of(tmp_path, files), games=20, seed=1)
    told = results.set_index("bot").evidence.dropna().to_dict()
    assert set(told) == {"calls", "coached", "ann", "bob"}
    assert (
        "called our simple" in told["calls"] and "as our simple does in 60 of 60" in told["calls"]
    )
    assert "called the coach" in told["coached"]
    assert "like that of bob" in told["ann"] and "as ann does in 60 of 60" in told["bob"]
    pages = charts.write_pages(results[results.bot == "ann"], tmp_path / "pages")
    assert "bob" not in pages[0].read_text("utf-8")


def test_thirty_with_one_idea_are_not_flagged_but_a_pair_with_another_is():
    rng = Random(1)
    idea, other, obvious = ([str(rng.randrange(5)) for _ in range(60)] for _ in range(3))
    ways = [f"{IDEAS[n % 2].format('a', 'b')}{' or rng' * (n // 2 % 4)}" for n in range(30)]
    code = {str(n): [text] for n, text in enumerate(ways)}
    moves = dict.fromkeys(code, idea)
    assert not any(likeness.evidence(code, moves, {"simple": idea}, [obvious], []).values())
    pair = "def bot(view, rng):\n    for m in view.moves():\n        while m.x: m = m.y(1, 2, 3)"
    code |= {"a": [pair], "b": [pair.replace(" m", " n")]}
    moves |= {"a": other, "b": other}
    assert set(likeness.evidence(code, moves, {}, [obvious], [])) == {"a", "b"}
    assert not likeness.evidence(code, moves, {}, [obvious], [pair])
