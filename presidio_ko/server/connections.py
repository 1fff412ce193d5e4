"""A limit on the time for a request's headers, which uvicorn does not have."""

import asyncio

from uvicorn.protocols.http.h11_impl import H11Protocol

HEADER_SECONDS = 10


class TimedHeadersProtocol(H11Protocol):
    """Closes a connection whose next request does not have all its headers in time.

    uvicorn's keep-alive timer starts only after a response, and the first byte stops it.
    """

    _header_timer: asyncio.TimerHandle

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._expect_headers()

    def on_response_complete(self) -> None:
        self._header_timer.cancel()
        self._expect_headers()  # first, since uvicorn may begin a pipelined request at once
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._header_timer.cancel()
        super().connection_lost(exc)

    def _expect_headers(self) -> None:
        last_request = self.cycle  # uvicorn makes a new one when the headers are complete

        def close_unless_begun() -> None:
            if self.cycle is last_request:
                self.transport.close()

        self._header_timer = self.loop.call_later(HEADER_SECONDS, close_unless_begun)
