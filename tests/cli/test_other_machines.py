"""What Windows would do to us, as far as it can be brought about here."""

import io
import os
import re
import subprocess
import sys
from urllib.request import urlopen

import pytest

import cardlab
from cardlab.cli import main as cli
from tests.servers import running

BOT = "def bot(view, rng):\n    return rng.choice(view.moves())\n"
SOON = ["strategic-trader", "--games=4", "--option=max_rounds=2"]


@pytest.fixture
def run(monkeypatch, tmp_path):
    """Returns what a command wrote to an output in `encoding`."""

    def run(encoding, *words):
        with monkeypatch.context() as patch:
            patch.chdir(tmp_path)
            patch.setattr(sys, "argv", ["cardlab", *words])
            patch.setattr(sys, "stdout", out := io.TextIOWrapper(io.BytesIO(), encoding))
            with pytest.raises(SystemExit) as exit:
                cli.main()
        assert not exit.value.code
        out.seek(0)
        return out.read()

    return run


@pytest.mark.parametrize("encoding", ["cp1252", "cp437", "ascii"])
@pytest.mark.parametrize("game", ["merchant", "deckbuilder"])
def test_a_replay_writes_suits_as_letters_where_it_must(run, tmp_path, encoding, game):
    match = cardlab.Match(cardlab.GAMES[game](), seed=7)
    match.play_out()
    match.save(tmp_path / "game.json")
    told, plain = run("utf-8", "replay", "game.json"), run(encoding, "replay", "game.json")
    cards = re.findall(r"\w+[♣♦♥♠]", told)
    assert cards and "?" not in plain
    assert all(card.translate(str.maketrans("♣♦♥♠", "CDHS")) in plain for card in cards)


@pytest.mark.parametrize("command", [one.__name__ for one in cli.COMMANDS])
def test_help_is_given_in_cp1252(run, command):
    assert f"cardlab {command}" in run("cp1252", command, "--help")


@pytest.mark.slow
@pytest.mark.parametrize(
    "words",
    [
        ["simulate", *SOON, "--out=Łódź.csv"],
        ["tournament", "merchant", "bots", "--games=4", "--pages=Łódź"],
        ["report", *SOON, "--out=Łódź.html"],
        ["deck", "--out=Łódź.csv"],
        ["assignments", "Łódź"],
    ],
    ids=lambda words: words[0],
)
def test_a_command_neither_prints_nor_opens_in_an_encoding_that_it_assumed(tmp_path, words):
    (tmp_path / "bots").mkdir()
    (tmp_path / "bots" / "学生.py").write_text(f"# ♥\n{BOT}", "utf-8")
    command = [sys.executable, "-X", "warn_default_encoding", "-m", "cardlab", *words]
    env = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, encoding="cp1252")
    assert done.returncode == 0, done.stderr
    assert "?ód?" in done.stdout and list(tmp_path.glob("Łódź*"))
    assert not re.search(r"cardlab/[\w/]+\.py:\d+: EncodingWarning", done.stderr)


@pytest.mark.slow
def test_the_server_needs_neither_posix_nor_a_true_list_of_file_types():
    script = """
import mimetypes, signal, sys
from cardlab.cli import main as cli
from cardlab.server import main as server
del signal.SIGHUP
sys.modules["resource"] = None
mimetypes.add_type("text/plain", ".js")
cli.main()"""
    command = [sys.executable, "-c", script, "serve", "--no-browser", "--port=0", "--spare=0"]
    with running(command) as server, urlopen(f"{server.url}/voila/static/voila.js") as reply:
        assert reply.headers.get_content_type() == "text/javascript"
    assert server.process.returncode == 0


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="Windows ends a process without asking it")
def test_a_server_can_be_stopped_from_the_moment_that_it_gives_its_address():
    script = """
import signal
from cardlab.server import main as server
server.print = lambda *_, **__: signal.raise_signal(signal.SIGTERM)
server.serve(server.Hosting(port=0, spare=0))"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, b"")
