"""What a page is told of its room: the people, whom they wait for, and the buttons that lead on."""

from typing import Any

from cardlab.tables import kept_decks, playtests
from cardlab.tables.frame import choices, ending
from cardlab.tables.permissions import Phase
from cardlab.tables.rooms.room import Room


def lobby(room: Room, user: str) -> dict[str, Any]:
    record, phase = room.record, room.record.phase
    is_gathering, game = phase is Phase.GATHERING, record.sized
    is_setting_up = is_gathering and user == record.host
    return {
        **{x: getattr(record, x) for x in ("code", "bot", "grade", "coach", "racing", "ended")},
        "phase": str(phase.name).lower(),
        "host": {"name": record.guests.get(record.host, ""), "here": room.is_here(record.host)},
        "playtest": playtests.notice(room.store, record.playtest),
        "hosting": user == record.host,
        "canTakeOver": room.may_take_over(user),
        "newPartners": phase is Phase.OVER and record.for_a_rematch() is None,
        "name": record.guests.get(user, ""),
        "people": [_person(room, guest, user) for guest in record.guests],
        "teams": [game.team(seat) for seat in range(game.players)] if is_gathering else [],
        "setup": choices(game) if is_gathering else None,
        "decks": kept_decks.offered(room.store, user, game) if is_setting_up else {},
        "watching": len({x.user for x in room.present} - {*record.guests}),
    }


def _person(room: Room, guest: str, user: str) -> dict[str, Any]:
    record = room.record
    person: dict[str, Any] = {
        "name": record.guests[guest],
        "seat": record.seats.get(guest),
        "you": guest == user,
        "host": guest == record.host,
        "here": room.is_here(guest),
        "playing": guest in record.players,
        "replaced": guest in record.replaced,
        "awaited": guest in room.awaited,
        "overdue": guest in room.overdue,
        "canSeatBot": room.may_seat_a_bot(user, guest),
    }
    live, _ = record.place(guest)
    if live and record.racing:
        person["progress"] = [vars(x) for x in live.match.state.view(None).scene().counters]
        person["end"] = ending(live, [0]) if live.over else None
        person["rank"] = record.ranking().index(guest) + 1 if record.over else None
    return person
