"""The faces of the standard deck, on a card 100 units wide and 140 tall."""

from cardlab.render.symbols import symbol

RED, BLACK, GOLD, SKIN = "#c21f2e", "#1b1f2a", "#e0a72e", "#f7dfc2"

_TOP, _MIDDLE, _BOTTOM = 31, 70, 109
_SIDES = (31, 69)
_FOUR = [(x, y) for x in _SIDES for y in (_TOP, _BOTTOM)]
_SIX = [*_FOUR, *((x, _MIDDLE) for x in _SIDES)]
_EIGHT = [*_FOUR, *((x, y) for x in _SIDES for y in (57, 83))]
_PIPS = {
    "2": [(50, _TOP), (50, _BOTTOM)],
    "3": [(50, _TOP), (50, _MIDDLE), (50, _BOTTOM)],
    "4": _FOUR,
    "5": [*_FOUR, (50, _MIDDLE)],
    "6": _SIX,
    "7": [*_SIX, (50, 50)],
    "8": [*_SIX, (50, 50), (50, 90)],
    "9": [*_EIGHT, (50, _MIDDLE)],
    "10": [*_EIGHT, (50, 44), (50, 96)],
}

# Hair goes behind the face and headwear before it. ROBE stands for the suit's colour.
_HAIR = {
    "J": '<path d="M38 30h24l2 15q-5 3-8-1H44q-3 4-8 1z" fill="#b9772c"/>',
    "Q": '<path d="M39 28h22q4 12 7 24q-8 4-13-3H45q-5 7-13 3q3-12 7-24z" fill="#6b3a1e"/>',
    "K": '<path d="M38 28h24l3 20H35z" fill="#c9ccd4"/>',
}
_HEADWEAR = {
    "J": f'<path d="M55 24q4-13 17-11q-1 11-15 14z" fill="{GOLD}"/>'
    '<path d="M36 31q-3-11 13-11t15 11z" fill="ROBE"/>'
    f'<path d="M38 29h24v3H38z" fill="{GOLD}"/>',
    "Q": f'<path d="M40 30l-3-11 8 5 5-9 5 9 8-5-3 11q-10-3-20 0z" fill="{GOLD}"/>'
    '<g fill="ROBE"><circle cx="50" cy="15" r="2"/><circle cx="37" cy="19" r="1.6"/>'
    '<circle cx="63" cy="19" r="1.6"/></g>',
    "K": '<path d="M40 40q4 4 10 1q6 3 10-1q0 12-10 17q-10-5-10-17z" fill="#e4e6ec"/>'
    f'<path d="M38 31l-3-17 8 7 7-9 7 9 8-7-3 17z" fill="{GOLD}"/>'
    '<path d="M37.5 27h25v2h-25z" fill="ROBE"/>',
}

_JOKER = (
    f'<path d="M31 84L17 56q17 0 26 13l7-31 7 31q9-13 26-13L69 84z" fill="{RED}"/>'
    '<path d="M43 69l7-31 7 31-2 15H45z" fill="#24406e"/>'
    f'<g fill="{GOLD}"><circle cx="17" cy="54" r="5"/><circle cx="50" cy="35" r="5"/>'
    '<circle cx="83" cy="54" r="5"/><rect x="29" y="83" width="42" height="8" rx="3"/></g>'
    f'<text x="50" y="120" font-size="21" font-weight="700" fill="{BLACK}">Joker</text>'
    f'<text x="13" y="22" font-size="20" fill="{RED}">★</text>'
)


def playing_face(rank: str, suit: str) -> str:
    if not suit:
        return _JOKER
    ink = RED if suit in "DH" else BLACK
    narrow = ' textLength="19" lengthAdjust="spacingAndGlyphs"' if rank == "10" else ""
    corner = (
        f'<text x="12.5" y="22" font-size="21" font-weight="700" fill="{ink}"{narrow}>{rank}</text>'
        + symbol(suit, 12, 33, 0.58, ink)
    )
    if rank in _PIPS:
        middle = "".join(symbol(suit, x, y, 0.95, ink, y > _MIDDLE) for x, y in _PIPS[rank])
    elif rank in _HAIR:
        middle = _court(rank, suit, ink)
    else:
        ring = f'<circle cx="50" cy="70" r="31" fill="none" stroke="{GOLD}" stroke-width="1.2"/>'
        middle = ring + symbol(suit, 50, 70, 2.05, ink)
    return middle + _both_ways(corner)


def _court(rank: str, suit: str, ink: str) -> str:
    half = (
        f'{_HAIR[rank]}<path d="M24 70q0-19 18-21h16q18 2 18 21z" fill="ROBE"/>'
        f'<path d="M41 49l9 13 9-13 6 2-11 19h-8L35 51z" fill="{GOLD}"/>'
        f'<path d="M45 44h10v6l-5 8-5-8z" fill="{SKIN}"/>'
        f'<ellipse cx="50" cy="37" rx="9.5" ry="11" fill="{SKIN}"/>{_HEADWEAR[rank]}'
        f'<path d="M44 36q2 1.5 4 0m4 0q2 1.5 4 0M47.5 43q2.5 1.8 5 0" fill="none" '
        f'stroke="{BLACK}" stroke-width="1.1" stroke-linecap="round"/>'
        + symbol(suit, 32, 63, 0.36, "#fff")
        + symbol(suit, 68, 63, 0.36, "#fff")
    ).replace("ROBE", RED if ink == RED else "#24406e")
    frame = f'<rect x="23" y="9" width="54" height="122" rx="5" fill="#fbf1d8" stroke="{GOLD}"/>'
    medal = f'<circle cx="50" cy="70" r="9" fill="#fffdf7" stroke="{GOLD}" stroke-width="1.5"/>'
    return frame + _both_ways(half) + medal + symbol(suit, 50, 70, 0.55, ink)


def _both_ways(half: str) -> str:
    return f'{half}<g transform="rotate(180 50 70)">{half}</g>'
