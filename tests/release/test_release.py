"""A program written against a release keeps working. Each JSON file here is one release."""

import json
from pathlib import Path
from pkgutil import resolve_name

import pytest

from tests.release import surface
from tests.servers import serve

RELEASES = {
    path.stem: json.loads(path.read_text("utf-8")) for path in Path(__file__).parent.glob("*.json")
}
every_release = pytest.mark.parametrize("release", RELEASES.values(), ids=RELEASES)


def promised(part):
    return [
        pytest.param(key, value, id=f"{commit}-{key}")
        for commit, release in RELEASES.items()
        for key, value in release[part].items()
    ]


def parts(arguments):
    """The names taken by place, those taken at all, those needed, and any stars."""
    words = arguments.split()
    first_star = next((at for at, word in enumerate(words) if word[0] == "*"), len(words))
    named = [word for word in words if word[0] != "*"]
    return (
        [word.rstrip("=") for word in words[:first_star]],
        {word.rstrip("=") for word in named},
        {word for word in named if word[-1] != "="},
        {word.count("*") for word in words if word[0] == "*" and word != "*"},
    )


def still_takes(old, new):
    """Whether every call that fitted the old arguments fits the new."""
    if old is None or new is None:
        return old is None
    (placed, named, needed, stars), (placed_now, named_now, needed_now, stars_now) = map(
        parts, (old, new)
    )
    in_order = placed_now == placed if 1 in stars else placed_now[: len(placed)] == placed
    return in_order and named <= named_now and needed_now <= needed and stars <= stars_now


@pytest.mark.parametrize("new", ["a b= * c=", "a= b= * c=", "a b= c= d=", "a b= * d= c= **more"])
def test_arguments_may_be_added_or_made_optional(new):
    assert still_takes("a b= * c=", new)


@pytest.mark.parametrize(
    "new", ["a * b= c=", "a b * c=", "a d= b= * c=", "z b= * c=", "a b=", "a b= * c= d", None]
)
def test_arguments_may_not_go_move_or_become_needed(new):
    assert not still_takes("a b= * c=", new)


@every_release
def test_every_name_takes_the_arguments_that_it_did(release):
    now = {name: surface.arguments(resolve_name(name)) for name in release["names"]}
    old = release["names"]
    assert {n: (old[n], now[n]) for n in old if not still_takes(old[n], now[n])} == {}


@pytest.mark.parametrize(("expression", "old"), promised("members"))
def test_an_object_has_the_members_that_it_did(expression, old):
    thing = surface.sample(expression)
    now = {name: surface.member(thing, name) for name in old}
    assert {n: (old[n], now[n]) for n in old if not still_takes(old[n], now[n])} == {}


@pytest.mark.parametrize(("name", "old"), promised("commands"))
def test_a_command_takes_the_flags_that_it_did(name, old):
    now = surface.commands()[name]
    assert still_takes(" ".join(old["arguments"]), " ".join(now["arguments"]))
    assert {flag: now["flags"].get(flag) for flag in old["flags"]} == old["flags"]
    assert [f for f, how in now["flags"].items() if how["required"] and f not in old["flags"]] == []


@pytest.mark.slow
@every_release
def test_the_routes_answer_as_they_did(release):
    with serve() as server:
        now = {request: surface.answer(server, request) for request in release["routes"]}
    assert now == release["routes"]


@pytest.mark.parametrize(
    ("batch", "old"),
    [
        pytest.param(
            play["batch"],
            play["rows"],
            id="-".join(map(str, [commit, *play["batch"]])),
            marks=[pytest.mark.slow] * ("expert" in play["batch"]),
        )
        for commit, release in RELEASES.items()
        for play in release["play"]
    ],
)
def test_the_bots_keep_their_seeded_play(batch, old):
    now = surface.rows(*batch)
    assert [{key: row[key] for key in was} for row, was in zip(now, old, strict=True)] == old
