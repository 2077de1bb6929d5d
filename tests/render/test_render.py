from xml.etree import ElementTree

import pytest

from cardlab import Card, Cards, Merchant
from cardlab.core.scene import Design, Face, Panel, Scene, Zone
from cardlab.render import svg
from cardlab.render.art import art

MARKUP = '<b onload="x">&\x00'


@pytest.mark.parametrize("rank", range(2, 11))
def test_a_card_has_as_many_pips_as_its_rank_and_two_in_the_corners(rank):
    assert art(Card(f"{rank}H").face.design).count("<path") == rank + 2


def test_cards_draw_themselves():
    drawn = ElementTree.fromstring(Cards.parse("7S KD")._repr_svg_())
    assert [card.get("data-card") for card in drawn.findall(".//*[@data-card]")] == ["7S", "KD"]


def test_a_state_draws_only_what_its_player_sees():
    state = Merchant().deal(7)
    view = state.view(0)
    drawn = ElementTree.fromstring(state._repr_svg_()).findall(".//*[@data-card]")
    assert {Card(card.get("data-card")) for card in drawn} == {*view.shop, view.customer, view.item}
    assert "Items: [29 face down]" in repr(state)


@pytest.mark.parametrize("style", ["playing", "certificate", "cash", "action"])
def test_markup_stays_text(style):
    face = Face(MARKUP, MARKUP, MARKUP, Design(style, *[MARKUP] * 5), badge=MARKUP)
    zone = Zone(MARKUP, MARKUP, (face,), seat=0)
    drawn = ElementTree.fromstring(svg(Scene((zone,), MARKUP, panels=(Panel(0, MARKUP),))))
    assert not any(node.tag.endswith("}b") or "onload" in node.attrib for node in drawn.iter())
    assert '<b onload="x">&' in "".join(drawn.itertext())
