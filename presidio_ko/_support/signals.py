"""Stopping on a signal in a way that lets `finally` blocks remove unfinished files."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from presidio_ko._support.outputs import discard_unfinished

_STOPPING = [
    each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")
]


class _Stopped(BaseException):
    """Not an `Exception`, so that it is never taken for the failure of one file."""


@contextmanager
def unwinding_on_signals() -> Iterator[None]:
    """Unwind the block on a signal that asks the process to stop, then die of that signal.

    Only a program's entry point uses this: a library must leave its caller's signals alone.
    """
    is_main = threading.current_thread() is threading.main_thread()
    # Under `nohup`, SIGHUP is ignored and must stay so.
    before = {
        each: handler
        for each in _STOPPING
        if is_main and (handler := signal.getsignal(each)) not in (signal.SIG_IGN, None)
    }
    received: list[int] = []

    def stop(number: int, _frame: object) -> None:
        received.append(number)
        discard_unfinished()  # first, since a second signal may cut the unwinding short
        raise _Stopped

    try:
        for each in before:
            signal.signal(each, stop)
        yield
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)
        if received:
            signal.signal(received[0], signal.SIG_DFL)
            signal.raise_signal(received[0])
            # The first process of a container is not ended by a signal that it does not handle.
            raise SystemExit(128 + received[0])
