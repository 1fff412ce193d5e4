"""Work on files in processes, so that one that crashes or hangs a parser stops no other.

The standard library's pools cannot do this: one dead process breaks a whole pool, and a running
task cannot be stopped.
"""

import math
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any, Generic, TypeVar

from presidio_ko._support.outputs import discard_unfinished
from presidio_ko._support.signals import unwinding_on_signals

T = TypeVar("T")
R = TypeVar("R")

# A fork shares the loaded model. macOS cannot fork safely, and Windows cannot at all.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_SECONDS_TO_CLEAN_UP = 2
_LONGEST_WAIT_SECONDS = 3600


@dataclass(frozen=True)
class Lost:
    """Stands for the result of an item whose process died or ran out of time."""

    #: A sentence for the user.
    cause: str


def map_in_processes(
    work: Callable[[T], R], items: Iterable[T], *, jobs: int, seconds: float | None = None
) -> Generator[tuple[T, R | Lost]]:
    """Yield each item with its result, in the order in which they finish.

    An exception from `work` is raised here and ends all work. No process outlives the iterator.

    Args:
        work: Called with one item in another process. It, the items and the results must pickle.
        items: Taken one at a time, as processes become free.
        jobs: How many processes work at once.
        seconds: How long one item may take, or None for no limit.
    """
    workers: list[_Worker[T, R]] = []

    def finished() -> Iterator[tuple[T, R | Lost]]:
        busy = [each for each in workers if each.is_busy]
        left = min(each.deadline for each in busy) - time.monotonic()
        wait([each.pipe for each in busy], min(left, _LONGEST_WAIT_SECONDS))
        for worker in busy:
            if worker.pipe.poll() or worker.deadline <= time.monotonic():
                result = worker.result()
                if isinstance(result, Lost):
                    workers.remove(worker)
                yield worker.item, result

    try:
        for item in items:
            while sum(each.is_busy for each in workers) == jobs:
                yield from finished()
            if all(each.is_busy for each in workers):
                workers.append(_Worker(work, seconds))
            next(each for each in workers if not each.is_busy).begin(item)
        while any(each.is_busy for each in workers):
            yield from finished()
    finally:
        _stop(workers)


class _Worker(Generic[T, R]):
    """One process, as its parent sees it."""

    item: T

    def __init__(self, work: Callable[[T], R], seconds: float | None) -> None:
        context: Any = multiprocessing.get_context(START_METHOD)
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(work, far_end), daemon=True)
        self.process.start()
        far_end.close()
        self._seconds = seconds or math.inf
        self.is_busy, self.deadline = False, math.inf

    def begin(self, item: T) -> None:
        self.item, self.is_busy = item, True
        self.deadline = time.monotonic() + self._seconds
        with suppress(ConnectionError):  # `result` reports a process that has died
            self.pipe.send(item)

    def result(self) -> R | Lost:
        self.is_busy = False
        if not self.pipe.poll():
            _stop([self])
            return Lost(f"It was not finished within the limit of {self._seconds:g} seconds.")
        try:
            result: R
            result, error = self.pipe.recv()
        except (EOFError, OSError):
            _stop([self])
            return Lost("The process that read it died. It may be damaged, or memory ran out.")
        if error is not None:
            raise error
        return result


def _stop(workers: Iterable[_Worker[Any, Any]]) -> None:
    for worker in workers:
        worker.process.terminate()
    for worker in workers:
        worker.process.join(_SECONDS_TO_CLEAN_UP)
        worker.process.kill()  # one that hangs in compiled code never sees the first signal
        worker.process.join()
        worker.pipe.close()


def _serve(work: Callable[[Any], Any], pipe: Connection) -> None:
    # Ctrl-C reaches every process of a terminal. The parent answers it by stopping the others.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with unwinding_on_signals(), suppress(EOFError, ConnectionError):
        threading.Thread(target=_stop_with_parent, daemon=True).start()
        while True:
            item = pipe.recv()
            try:
                outcome = work(item), None
            except Exception as error:
                pipe.send((None, error))
            else:
                pipe.send(outcome)


def _stop_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        discard_unfinished()
        os._exit(1)  # the main thread may be deep in a parser, and nobody waits for its result
