"""What every request passes through: access, limits, errors, the log and metrics."""

import logging
import math
import time
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import anyio
from fastapi import HTTPException, Request, Response
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from presidio_ko.server.access import Access

logger = logging.getLogger(__name__)

#: Turns an error into the answer that the caller gets.
ErrorHandler = Callable[[Request, Exception], Coroutine[Any, Any, Response]]

BODY_SECONDS = 60
_POLLED_ROUTES = ("/health", "/metrics")
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class Limits:
    max_body_bytes: int
    #: POST requests that are being received, waiting or running.
    max_queue: int


class Gate:
    def __init__(
        self,
        app: ASGIApp,
        *,
        access: Access,
        limits: Limits,
        registry: CollectorRegistry,
        on_error: ErrorHandler,
    ) -> None:
        self._on_error = on_error
        self._app, self._access, self._limits = app, access, limits
        self._queued = 0
        self._answers = Counter(
            "presidio_ko_requests", "Requests answered.", ["route", "status"], registry=registry
        )
        self._seconds = Histogram(
            "presidio_ko_request_seconds", "Time to answer.", ["route"], registry=registry
        )
        Gauge(
            "presidio_ko_queued_requests", "Requests accepted and not answered.", registry=registry
        ).set_function(lambda: self._queued)
        ProcessCollector(registry=registry)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request, started, status = Request(scope), time.perf_counter(), 0

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        try:
            request.state.key = self._access.identify(request)
            with self._admitted(request):
                await self._app(scope, self._limited(receive), send_with_headers)
        except Exception as error:
            # Never raised further: uvicorn would log its message and traceback.
            response = await self._on_error(request, error)
            if not status:
                await response(scope, receive, send_with_headers)
        self._record(scope, status, time.perf_counter() - started)

    @contextmanager
    def _admitted(self, request: Request) -> Iterator[None]:
        self._check_size(int(request.headers.get("content-length", 0)))
        places = int(request.method == "POST")
        if self._queued + places > self._limits.max_queue:
            raise HTTPException(503, "The queue is full. Try again.", {"Retry-After": "1"})
        self._queued += places
        try:
            yield
        finally:
            self._queued -= places

    def _limited(self, receive: Receive) -> Receive:
        """`receive`, with limits on the body's size and time. A chunked body declares no size."""
        size, deadline = 0, time.monotonic() + BODY_SECONDS

        async def limited() -> Message:
            nonlocal size, deadline
            with anyio.move_on_after(deadline - time.monotonic()):
                message = await receive()
                size += len(message.get("body", b""))
                self._check_size(size)
                if not message.get("more_body"):
                    deadline = math.inf  # all that can follow is the caller's disconnection
                return message
            raise HTTPException(408, f"The body did not arrive within {BODY_SECONDS} seconds.")

        return limited

    def _check_size(self, size: int) -> None:
        if size > (limit := self._limits.max_body_bytes):
            raise HTTPException(413, f"The body is past the limit of {limit:,} bytes. Split it.")

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        # The route's own pattern: the path and query that the caller sent may hold a value.
        route = scope["route"].path if "route" in scope else "other"
        self._answers.labels(route, status).inc()
        self._seconds.labels(route).observe(seconds)
        if route not in _POLLED_ROUTES:
            logger.info("%s %d %.0f ms", route, status, seconds * 1000)
