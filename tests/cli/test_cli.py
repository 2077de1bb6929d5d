import socket
import sys

import pytest

import cardlab
from cardlab.cli import main as cli
from cardlab.course.copies import update_copies
from cardlab.course.lessons import NOTEBOOKS
from cardlab.server import main as server


@pytest.fixture
def run(monkeypatch, capsys):
    """Returns what a command printed, and its exit status or its parting message."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["cardlab", *map(str, arguments)])
        monkeypatch.delenv("CARDLAB_TOKEN", raising=False)
        with pytest.raises(SystemExit) as exit:
            cli.main()
        return capsys.readouterr().out, exit.value.code

    return run


def test_replay_tells_a_saved_game(run, tmp_path):
    match = cardlab.Match(cardlab.Merchant(), seed=7)
    match.play_out()
    told, status = run("replay", match.save(tmp_path / "game.json"))
    assert not status
    assert told.startswith("Merchant Solitaire, deal 7\n")
    assert "\n".join(match.narrate()) in told


def test_a_file_that_is_not_there_gets_a_plain_message(run, tmp_path):
    _, message = run("replay", tmp_path / "lost.json")
    assert message == f"Could not read {tmp_path / 'lost.json'}: No such file or directory."


def test_a_taken_port_gets_a_plain_message(run, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        for command in (["serve"], ["lab", tmp_path]):
            _, message = run(*command, "--port", port, "--no-browser")
            assert message.startswith(f"Port {port} is taken")


@pytest.mark.parametrize(("installed", "warned"), [("7.7.1", True), ("8.1.0", False)])
def test_widgets_that_cannot_be_drawn_are_warned_of(monkeypatch, capsys, installed, warned):
    monkeypatch.setattr(server, "version", lambda name: installed)
    server.warn_of_old_widgets()
    assert ("pip install -U ipywidgets" in capsys.readouterr().err) == warned


@pytest.fixture
def hosting(run, monkeypatch):
    """How `cardlab serve` would host, given some options. Nothing listens."""

    def hosting(*options):
        asked = []
        monkeypatch.setattr(server, "serve", lambda hosting, browser: asked.append(hosting))
        _, message = run("serve", *options)
        return message or asked[0]

    return hosting


def test_by_default_only_this_machine_is_served_and_needs_no_token(hosting):
    assert (hosting().host, hosting().token) == ("127.0.0.1", "")
    assert hosting("--host", "::1").token == hosting("--host", "localhost").token == ""


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "localhost.test"])
def test_beyond_loopback_there_is_a_token_unless_the_host_opts_out(hosting, host):
    made_up = hosting("--host", host, "--token", "")
    assert len(made_up.token) == 24
    assert made_up.token != hosting("--host", host).token
    assert made_up.address(80).endswith(f"/?token={made_up.token}")
    assert hosting("--host", host, "--open-to-anyone").token == ""


def test_a_base_url_is_a_path_however_its_slashes_are_typed(hosting):
    for typed in ("a/cards", "/a/cards", "a/cards/", "//a//cards/"):
        assert hosting("--base-url", typed).address(80) == "http://127.0.0.1:80/a/cards/"
    assert hosting("--base-url", "").base_url == "/"
    for typed in ("https://school.example/cards/", "/my cards/", "/../", "/cards?x", "/é/"):
        assert "only the path" in hosting("--base-url", typed)


def test_a_token_that_would_not_protect_is_refused(hosting):
    assert "at least 8" in hosting("--token", "abc")
    assert "not both" in hosting("--token", "long-enough", "--open-to-anyone")


def test_lessons_are_copied_but_never_over_a_learners_work(tmp_path):
    folder = tmp_path / "my lessons" / "cards"
    update_copies(folder)
    assert {p.name for p in folder.glob("*.ipynb")} == {p.name for p in NOTEBOOKS.glob("*.ipynb")}
    (folder / "play.ipynb").write_text("my work")
    (folder / "index.ipynb").unlink()
    assert update_copies(folder) == ([folder / "index.ipynb"], [], [])
    assert (folder / "play.ipynb").read_text() == "my work"


def test_a_file_in_place_of_the_folder_gets_a_plain_message(run, tmp_path):
    (tmp_path / "notes").write_text("")
    assert run("lab", tmp_path / "notes")[1].startswith("Could not make")
