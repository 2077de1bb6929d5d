"""Thirty quick hand-ins in a default Strategic tournament, with a page each, from the command line.

python benchmarks/tournament.py [JOBS]
"""

import os
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import pandas as pd

STUDENTS = 30
BOT = "from helpers import pick\n\ndef bot(view, rng):\n    return pick(view, rng)\n"
PICKS = [
    "view.moves()[0]",
    "rng.choice(view.moves())",
    "view.game.bots['simple'](view, rng)",
]

with tempfile.TemporaryDirectory() as scratch:
    folder, jobs = Path(scratch), (sys.argv[1:] or ["2"])[0]
    with zipfile.ZipFile(folder / "class.zip", "w") as archive:
        for n in range(STUDENTS):
            own = f"Student {n + 1}_{n + 100}_assignsubmission_file"
            archive.writestr(f"{own}/bot.py", BOT)
            helper = "import numpy\n" * (n % 2) + f"def pick(view, rng): return {PICKS[n % 3]}"
            archive.writestr(f"{own}/helpers.py", helper)
    command = f"tournament strategic-trader class.zip --jobs {jobs} --games-out g.csv --pages pages"
    began = time.perf_counter()
    python = [sys.executable, "-m", "cardlab"]
    subprocess.run([*python, *command.split()], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    seconds = time.perf_counter() - began
    games = pd.read_csv(folder / "g.csv").query("seat == 0")
    print(
        f"{STUDENTS} hand-ins, {len(games):,} games, {games.decisions.sum():,} moves and "
        f"{len(list((folder / 'pages').iterdir()))} pages in {seconds:.0f} s, with --jobs {jobs} "
        f"on {os.cpu_count()} cores. Forfeits: {(games.reason == 'forfeit').sum()}."
    )
