from cardlab import StrategicTrader


def test_the_cheapest_payment_breaks_one_set_where_the_bots_break_two():
    mine = StrategicTrader(players=4).position(tables="red red red red green green").view(0).mine
    assert len(mine.losing(mine.cheapest_payment(3)).sets) == 2
    assert [card.colour for card in mine.usual_payment(3)] == ["red"] * 3
