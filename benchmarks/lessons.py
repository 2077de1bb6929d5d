"""Each lesson top to bottom in a new kernel, start-up included: python -m benchmarks.lessons"""

import statistics
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from cardlab.course.lessons import LESSONS

NOTEBOOKS = Path(__file__).parent.parent / "notebooks"
RUNS = 3
# Not getrusage, whose peak a kernel inherits from the process that started it.
PEAK = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"


def run(file: str) -> tuple[float, float]:
    """The seconds that a lesson takes, and its kernel's peak memory in MB."""
    notebook = nbformat.read(NOTEBOOKS / file, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(PEAK))
    start = time.perf_counter()
    NotebookClient(notebook, resources={"metadata": {"path": NOTEBOOKS}}).execute()
    return time.perf_counter() - start, int(notebook.cells[-1].outputs[0].text) * 1024 / 1e6


if __name__ == "__main__":
    for lesson in LESSONS:
        times, peaks = zip(*(run(lesson.file) for _ in range(RUNS)), strict=True)
        spread = f"{min(times):.1f} to {max(times):.1f}, n = {RUNS}"
        print(f"{lesson.file}: {statistics.median(times):.1f} s ({spread}), {max(peaks):.0f} MB")
