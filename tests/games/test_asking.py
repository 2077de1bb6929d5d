"""What every game does with the calls that people make by hand."""

import pytest

import cardlab

pytestmark = pytest.mark.parametrize("kind", cardlab.GAMES.values(), ids=cardlab.GAMES)


def test_an_option_given_without_its_name_is_refused_with_the_names(kind):
    with pytest.raises(cardlab.CardlabError, match=f"by its name: {next(iter(kind.options))}"):
        kind(4)


def test_why_takes_a_moves_text(kind):
    view = kind().deal(7).view(0)
    first, *_, last = view.moves()
    assert view.why(str(first).upper(), str(last)) == view.why(first, last)
    assert view.why(str(first)) == view.why(first, None)
    with pytest.raises(cardlab.CardlabError, match="nonsense"):
        view.why("nonsense")
