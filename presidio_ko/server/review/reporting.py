"""Answer with lines of JSON while a thread works, and stop the thread if the caller leaves."""

import asyncio
import json
import threading
from collections.abc import AsyncIterator, Callable
from typing import Any

from anyio import to_thread
from fastapi import Request
from fastapi.responses import StreamingResponse

from presidio_ko.server.responses import describe_error
from presidio_ko.server.review.bodies import Refusal

#: An empty line is sent this often, so that the page can tell slow work from a hung server.
HEARTBEAT_SECONDS = 2

Event = dict[str, Any]
#: Sends an event to the page, and raises an error once the page has left. An empty one only checks.
Report = Callable[[Event], None]

# The event loop holds a task only weakly, and work outlives the answer of a caller who left.
_running: set[asyncio.Task[None]] = set()


def reporting(request: Request, work: Callable[[Report], Event]) -> StreamingResponse:
    """Stream what `work` reports. The last line has its `result`, or an `error` and a `status`."""
    loop = asyncio.get_running_loop()
    lines: asyncio.Queue[str | None] = asyncio.Queue()
    left = threading.Event()

    def send(event: Event | None) -> None:
        if not left.is_set():
            line = None if event is None else json.dumps(event, separators=(",", ":")) + "\n"
            loop.call_soon_threadsafe(lines.put_nowait, line)

    def report(event: Event) -> None:
        if left.is_set():
            raise Refusal(499, "The caller left.")
        if event:
            send(event)

    def run() -> None:
        try:
            report({})  # the caller may have left while this waited for a thread
            send({"result": work(report)})
        except Refusal as refusal:
            send({"error": str(refusal), "status": refusal.status})
        except Exception as error:
            if not left.is_set():
                status, message, _ = describe_error(request, error)
                send({"error": message, "status": status})
        send(None)

    async def run_in_turn() -> None:
        async with request.app.state.workload.place(request):
            await to_thread.run_sync(run)

    async def stream() -> AsyncIterator[str]:
        task = asyncio.create_task(run_in_turn())
        _running.add(task)
        task.add_done_callback(_running.discard)
        try:
            while (line := await _next_line(lines)) is not None:
                yield line
        finally:  # Starlette cancels this when the connection closes
            left.set()

    # nginx would otherwise hold the lines back until the end.
    headers = {"X-Accel-Buffering": "no"}
    return StreamingResponse(stream(), media_type="application/x-ndjson", headers=headers)


async def _next_line(lines: asyncio.Queue[str | None]) -> str | None:
    try:
        async with asyncio.timeout(HEARTBEAT_SECONDS):
            return await lines.get()
    except TimeoutError:
        return "\n"
