"""Tell a caller how far slow work has come, with no callback passed down through every layer."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal

#: What was worked through: characters by the model, or pictures by OCR.
Unit = Literal["characters", "pictures"]
#: It is called with a unit and how many more are done. It may raise an error to stop the work.
Watcher = Callable[[Unit, int], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    """Call `watcher` for each step of the work that this thread does within the block."""
    previous = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(previous)


def note_progress(unit: Unit, amount: int) -> None:
    """Say that `amount` more of `unit` are done, if anybody is watching."""
    if watcher := _watcher.get():
        watcher(unit, amount)
