"""The application, and running it under uvicorn."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import uvicorn
from anyio import to_thread
from fastapi import FastAPI, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest
from starlette.exceptions import HTTPException

from presidio_ko._support.version import __version__
from presidio_ko.deidentifier import Deidentifier
from presidio_ko.ner.tagger import usable_cores
from presidio_ko.server import analyzer_routes, anonymizer_routes, page_routes, v1_routes
from presidio_ko.server.access import Access, is_loopback
from presidio_ko.server.api_keys import ApiKeyFile
from presidio_ko.server.connections import TimedHeadersProtocol
from presidio_ko.server.gate import ErrorHandler, Gate, Limits
from presidio_ko.server.responses import Error, error_response
from presidio_ko.server.review import review_routes
from presidio_ko.server.review.held_pages import HeldPages
from presidio_ko.server.service import Service
from presidio_ko.server.workload import IN_TURN, Workload

UVICORN_OPTIONS: dict[str, Any] = {
    "http": TimedHeadersProtocol,
    "log_config": None,
    # uvicorn's access log and its WebSocket log would hold paths and queries.
    "access_log": False,
    "ws": "none",
    "server_header": False,
}


def create_app(
    deid: Deidentifier, *, host: str, api_keys: Path | None, allow_anonymous: bool, limits: Limits
) -> FastAPI:
    """`host` is the address that the app will be bound to, which decides who is trusted."""
    loopback = is_loopback(host)
    access = Access(None if api_keys is None else ApiKeyFile(api_keys), loopback=loopback)
    app = guarded_app(access, limits, CollectorRegistry())
    app.state.service = Service(deid, trust_anonymous=loopback or allow_anonymous)
    app.state.limits, app.state.held_pages = limits, HeldPages()
    for routes in (v1_routes, analyzer_routes, anonymizer_routes):
        app.include_router(routes.router, dependencies=[IN_TURN])
    for routes in (review_routes, page_routes):
        app.include_router(routes.router)
    return app


def guarded_app(
    access: Access,
    limits: Limits,
    registry: CollectorRegistry,
    on_error: ErrorHandler = error_response,
) -> FastAPI:
    """An app with only `/health` and `/metrics`, whose every request passes through `Gate`."""
    app = FastAPI(
        title="presidio-ko",
        version=__version__,
        docs_url=None,  # both docs pages load scripts from a CDN
        redoc_url=None,
        redirect_slashes=False,
        # These would record requests and exception messages, and can be exported.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers={HTTPException: on_error, RequestValidationError: on_error},
        responses={"default": {"model": Error, "description": "A refusal or a failure"}},
        lifespan=_with_few_threads,
    )
    # More threads than this would only cost memory.
    app.state.workload = Workload(max(4, 2 * usable_cores()))
    app.add_middleware(Gate, access=access, limits=limits, registry=registry, on_error=on_error)

    # Both are async, so they need none of the threads that long requests hold.
    @app.head("/health", include_in_schema=False)
    @app.get("/health", response_class=PlainTextResponse)
    async def health() -> str:
        return "Presidio Analyzer service is up"

    @app.get("/metrics", response_class=PlainTextResponse)
    async def metrics() -> Response:
        return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)

    return app


def run(app: FastAPI, *, host: str, port: int) -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    for name in ("presidio_ko", "uvicorn"):
        logging.getLogger(name).setLevel(logging.INFO)
    uvicorn.run(app, host=host, port=port, **UVICORN_OPTIONS)


@asynccontextmanager
async def _with_few_threads(app: FastAPI) -> AsyncIterator[None]:
    to_thread.current_default_thread_limiter().total_tokens = app.state.workload.threads
    yield
