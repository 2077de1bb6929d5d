"""How cardlab starts other processes."""

import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

# Each numerical library would otherwise start a thread per core in every process.
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


@contextmanager
def deaf_to_ctrl_c() -> Iterator[None]:
    """Ignore Ctrl-C for a moment, so that a process started meanwhile does for good.

    A terminal tells every process, and one that is still importing would print a traceback.
    """
    with ExitStack() as after:
        heard = signal.getsignal(signal.SIGINT)
        if heard is not None and threading.current_thread() is threading.main_thread():
            after.callback(signal.signal, signal.SIGINT, heard)
            signal.signal(signal.SIGINT, signal.SIG_IGN)
        yield
