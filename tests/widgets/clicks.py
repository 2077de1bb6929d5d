"""What the page would send, without a page."""


def click(table, kind, upload=None, **message):
    table.receive(
        {"type": kind, "version": table.frame["version"], **message}, [upload] * bool(upload)
    )


def make_move(table, move, **more):
    state = table.match.state
    view = state.view(state.to_move)
    for card in view.picks(view.check(move)):
        click(table, "pick", card=card)
    click(table, "act", move=str(view.check(move)), **more)


def zone(table, name):
    return next(zone for zone in table.frame["zones"] if zone["name"] == name)


def shown(table):
    return {face["id"] for zone in table.frame["zones"] for face in zone["faces"]}
