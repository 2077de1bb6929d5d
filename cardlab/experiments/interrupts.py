"""Ctrl-C stops a run. Pressing it again must not cost the games that were finished."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager


class _FirstOnly:
    """A signal handler that calls `handler` until that has raised once."""

    def __init__(self, handler: Callable[..., object]) -> None:
        self._handler, self.raised = handler, False

    def __call__(self, *signal_and_frame: object) -> None:
        if not self.raised:
            self.raised = True
            self._handler(*signal_and_frame)
            self.raised = False


@contextmanager
def first_interrupt_only() -> Iterator[None]:
    """Within this, only the first Ctrl-C raises KeyboardInterrupt."""
    with ExitStack() as after:
        handler = signal.getsignal(signal.SIGINT)
        if callable(handler) and threading.current_thread() is threading.main_thread():
            after.callback(signal.signal, signal.SIGINT, handler)
            signal.signal(signal.SIGINT, _FirstOnly(handler))
        yield


def check_interrupt() -> None:
    """Raise KeyboardInterrupt again if a bot has caught it, as a bare `except:` does."""
    handler = signal.getsignal(signal.SIGINT)
    if isinstance(handler, _FirstOnly) and handler.raised:
        raise KeyboardInterrupt
