"""Write the strategy that the coach reads in Leduc poker: `python scripts/solve_leduc.py`."""

import json

import cardlab
from cardlab.classics import LeducPoker
from cardlab.coach.solved import LEDUC

if __name__ == "__main__":
    solution = cardlab.solve(LeducPoker())
    mixes = [solution.bot.mix(x.view).values() for x in solution._tree.sets]
    rounded = [[float(f"{chance:.7g}") for chance in mix] for mix in mixes]
    LEDUC.write_text(json.dumps(rounded, separators=(",", ":")) + "\n")
    print(solution)
