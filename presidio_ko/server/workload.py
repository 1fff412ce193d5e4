"""Sharing the worker threads: long requests get only some, and abandoned ones get none."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext

from fastapi import Depends, HTTPException, Request

from presidio_ko._support.progress import watched_by

#: A request with a larger body is a long one.
LONG_BODY_BYTES = 16_000
# No caller sees this status. It is nginx's for a caller that left, and shows in log and metrics.
_ABANDONED = 499


class Workload:
    """The places of one server's `threads` worker threads."""

    def __init__(self, threads: int) -> None:
        self.threads = threads
        self._places = asyncio.Semaphore(threads)
        self._long_places = asyncio.Semaphore(threads // 2)

    @asynccontextmanager
    async def place(self, request: Request) -> AsyncIterator[None]:
        """Wait until a thread is free for a request of this size."""
        is_long = len(await request.body()) > LONG_BODY_BYTES
        async with self._long_places if is_long else nullcontext(), self._places:
            yield

    @asynccontextmanager
    async def turn(self, request: Request) -> AsyncIterator[None]:
        """Wait for a place. If the caller disconnects, detection stops at its next step."""
        await request.body()  # after it, all that can arrive is the disconnection
        disconnection = asyncio.create_task(_disconnection(request))

        def stop_if_abandoned(*_: object) -> None:
            if disconnection.done():
                raise HTTPException(_ABANDONED, "The caller has disconnected.")

        try:
            async with self.place(request):
                stop_if_abandoned()
                with watched_by(stop_if_abandoned):  # a worker thread gets a copy of this context
                    yield
        except Exception:
            stop_if_abandoned()  # detection reports the stop as a failure of its own
            raise
        finally:
            disconnection.cancel()


async def _disconnection(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


async def _in_turn(request: Request) -> AsyncIterator[None]:
    workload: Workload = request.app.state.workload
    async with workload.turn(request) if request.method == "POST" else nullcontext():
        yield


#: For a router whose POST routes run in threads. The place is free before the answer is sent.
IN_TURN = Depends(_in_turn, scope="function")
