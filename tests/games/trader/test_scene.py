"""What the table shows and asks."""

from cardlab import PartnerTrader, StrategicTrader
from cardlab.testing.walks import moments
from tests.games.trader.tables import play

FOUR = StrategicTrader(players=4)


def buttons(scene):
    return {action.label: action.move for action in scene.actions}


def pickable(scene):
    return {face.id for zone in scene.zones for face in zone.faces if face.pickable}


def test_a_scene_shows_no_hand_but_the_viewers():
    for state in moments(PartnerTrader(), each=10):
        for seat in (0, 1, None):
            scene = state.view(seat).scene()
            hidden = [*state.deck_out, *(c for s in range(4) if s != seat for c in state.hands[s])]
            shown = {face.id for zone in scene.zones for face in zone.faces}
            assert not shown & {card.face.id for card in hidden}
            assert scene.private == (seat is not None)


def test_aiming_offers_only_what_the_card_can_take():
    view = FOUR.position(hands="swap", tables="red / sky blue blue / pink").view(0)
    scene = view.scene(["swap.1"])
    assert pickable(scene) - {card.face.id for card in view.hand} == {"red.1", "sky.1", "pink.1"}
    assert buttons(scene) == {"Swap": None, "Discard": "discard swap", "End turn": "end"}
    scene = view.scene(["swap.1", "sky.1", "pink.1"])
    assert (buttons(scene)["Swap"], scene.picked) == ("swap red P3 pink", ("swap.1", "pink.1"))


def test_the_very_card_that_is_picked_is_played():
    state = FOUR.position(hands="red red")
    move = state.view(0).scene(["red.2"]).actions[0].move
    assert state.play(move).view(0).mine.singles[0].face.id == "red.2"


def test_a_payment_keeps_a_running_total():
    view = FOUR.position(hands="fee / veto", tables="/ 1 1 blue blue").play("fee P2").view(1)
    short, enough = view.scene(["1.2"]), view.scene(["1.2", "blue.1"])
    assert (short.total.have, short.total.need, short.actions[0].move) == ("$1", "$3", None)
    assert buttons(enough) == {"Pay $4": "pay blue.1 1.2", "Veto": "veto"}
    assert "breaks a set" in enough.total.verdict


def test_prompts_address_you_as_you():
    state = play(FOUR.position(hands="raid", tables="/ red"), "raid P2 red")
    assert state.view(1).scene().prompt.startswith("Player 1 played Raid on your ")
    assert state.view(0).scene().prompt.endswith("Waiting for Player 2.")
    end = play(FOUR.deal(1), *["end"] * 4).view(2).scene().prompt
    assert end.endswith("Player 1, Player 2, you and Player 4 tied, with 0 sets.")


def test_the_prompt_tells_how_a_challenge_ended():
    start = FOUR.position(hands="rps", tables="red / sky")
    prompt = play(start, "rps red P2 sky", "allow", "rock", "paper").scene().prompt
    assert prompt.startswith("You threw rock, and Player 2 threw paper. 2 plays left")
