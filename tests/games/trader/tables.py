"""Short ways to set up and read a Trader table."""

from cardlab.games.trader.decks.deck import Deck

# Sixteen cards for two players, so that Deck Out soon runs dry.
SMALL = Deck.read(
    b"name,kind,count,value,colour\nA,certificate,8,1,red\n,cash,6,1\n,tip,1,2\n,raid,2\n,veto,1"
)


def play(state, *moves, seconds=None):
    for move in moves:
        state = state.play(move, seconds)
    return state


def codes(cards):
    return " ".join(card.code for card in cards)


def sets(state, seat=0):
    return [codes(pair) for pair in state.view(seat).mine.sets]
