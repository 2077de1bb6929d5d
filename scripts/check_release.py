"""Run a commit's manual examples and lessons on the code in this folder.

python scripts/check_release.py b25ee44                     all of them
python scripts/check_release.py b25ee44 -k "coach or 02-"   those with these words in their names

Whatever follows the commit goes to pytest.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[1]
EXAMPLES = "tests/test_docs.py"


def check(commit: str, options: list[str], folder: Path) -> int:
    archive = folder / "release.zip"
    export = ["git", "archive", f"--output={archive}", commit, "README.md", "docs", "notebooks"]
    if subprocess.run(export, cwd=ROOT).returncode:
        sys.exit(f"Could not take the manual and the lessons from the commit {commit!r}.")
    shutil.unpack_archive(archive, folder)
    (folder / "tests").mkdir()
    shutil.copy(ROOT / EXAMPLES, folder / EXAMPLES)
    pytest = [sys.executable, "-m", "pytest", "-q", "-c", ROOT / "pyproject.toml", "--rootdir=."]
    # The lessons' answers must not land among the work of whoever runs this.
    env = {**os.environ, "PYTHONPATH": str(ROOT), "CARDLAB_DATA": str(folder / "data")}
    tests = [f"{EXAMPLES}::test_the_examples_run", "notebooks"]
    return subprocess.run([*pytest, *tests, *options], cwd=folder, env=env).returncode


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    with TemporaryDirectory() as scratch:
        sys.exit(check(sys.argv[1], sys.argv[2:], Path(scratch)))
