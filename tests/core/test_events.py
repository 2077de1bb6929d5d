"""Events as sentences, and the log that holds them."""

import pickle

from cardlab.core.cards import Card, Cards
from cardlab.core.events import Event, Log, Seat

FEE = Event("fee", 0, "{who} charged {0:object} ${1} from {0:own} bank.", (Seat(1), 3))


def test_seats_are_told_by_name_or_else_by_number():
    assert FEE.tell(["North", "South"]) == "North charged South $3 from South's bank."
    assert str(FEE) == "Player 1 charged Player 2 $3 from Player 2's bank."


def test_the_seat_named_you_is_addressed():
    assert FEE.tell(["You", "South"]).startswith("You charged")
    assert FEE.tell(["North", "You"]) == "North charged you $3 from your bank."


def test_a_name_is_never_read_as_a_template():
    assert FEE.tell(["{0.real}", "{"]) == "{0.real} charged { $3 from {'s bank."


def test_cards_are_told_with_suit_signs_and_in_lists():
    event = Event("trade", None, "{0} for {1}", (Cards.parse("4H 5C 7D"), Card("KS")))
    assert str(event) == "4♥, 5♣ and 7♦ for K♠"


def test_adding_to_a_log_leaves_the_old_one_as_it_was():
    past = Log().plus(1, 2)
    one, other = past.plus(3), past.plus().plus(4, 5)
    assert (list(past), list(one), list(other)) == ([1, 2], [1, 2, 3], [1, 2, 4, 5])
    assert (len(other), other[-1], other[1:3]) == (4, 5, (2, 4))
    assert list(reversed(other)) == [5, 4, 2, 1]


def test_logs_compare_by_their_entries_however_they_grew():
    at_once, in_steps = Log().plus(1, 2), Log().plus(1).plus(2)
    assert at_once == in_steps != Log().plus(2, 1)
    assert hash(at_once) == hash(in_steps)


def test_a_very_long_log_pickles_and_compares():
    log = Log()
    for entry in range(50_000):
        log = log.plus(entry)
    assert pickle.loads(pickle.dumps(log)) == log
