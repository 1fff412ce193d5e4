"""The gateway's application. A route that is not listed here reaches no provider."""

from collections.abc import Awaitable, Callable
from functools import partial

import anyio
from fastapi import FastAPI, Request, Response
from prometheus_client import CollectorRegistry, Counter
from starlette.types import Receive, Scope, Send

from presidio_ko.conversations.conversation import Conversation
from presidio_ko.conversations.findings_cache import FindingsCache
from presidio_ko.errors import ConfigurationError
from presidio_ko.gateway.failures import error_response
from presidio_ko.gateway.outgoing import EMBEDDINGS, protected
from presidio_ko.gateway.relay import relay
from presidio_ko.gateway.upstream import CREDENTIALS, Upstream
from presidio_ko.pipeline.core import Pipeline
from presidio_ko.server.access import Access, is_loopback
from presidio_ko.server.app import guarded_app
from presidio_ko.server.gate import Limits

ROUTES = ("/v1/chat/completions", "/v1/responses", "/v1/messages", EMBEDDINGS)


def create_gateway(
    pipeline: Pipeline,
    upstream: Upstream,
    *,
    host: str,
    allow_media: bool,
    allow_anonymous: bool,
    limits: Limits,
) -> FastAPI:
    """The application that `presidio-ko gateway` runs. The arguments are its options."""
    loopback = is_loopback(host)
    if (pipeline.vault or pipeline.directory) and not (loopback or allow_anonymous):
        raise ConfigurationError(
            "The gateway has no API keys of its own, so every caller could use the vault or the "
            "directory. Listen on loopback, or give --allow-anonymous."
        )
    # Loads the model, so that a gateway that listens is a gateway that works.
    Conversation(pipeline).anonymize("준비")
    cache, registry = FindingsCache(), CollectorRegistry()
    app = guarded_app(_ProviderKeys(None, loopback=loopback), limits, registry, error_response)
    unresolved = Counter(
        "presidio_ko_unresolved", "Stand-ins that replies kept.", registry=registry
    )

    async def exchange(request: Request, raw: bytes, send: Send) -> None:
        caller = "\n".join(request.headers.get(name, "") for name in CREDENTIALS)
        start = partial(
            Conversation, pipeline, allow_media=allow_media, cache=cache.of_caller(caller)
        )
        route = request.scope["route"].path
        async with app.state.workload.turn(request):
            body, conversation = await anyio.to_thread.run_sync(protected, route, raw, start)
        async with upstream.call(request, body) as answer:
            await relay(answer, conversation, send)
        unresolved.inc(conversation.unresolved if conversation else 0)

    async def pass_through(request: Request, send: Send) -> None:
        async with upstream.call(request, None) as answer:
            await relay(answer, None, send)

    async def post(request: Request) -> Response:
        return _WhileConnected(partial(exchange, request, await request.body()))

    async def models(request: Request) -> Response:
        return _WhileConnected(partial(pass_through, request))

    for path in ROUTES:
        app.add_api_route(path, post, methods=["POST"])
    app.add_api_route("/v1/models", models, methods=["GET"])
    return app


class _ProviderKeys(Access):
    """A caller's key is meant for the provider, which checks it."""

    def identify(self, request: Request) -> None:
        self.refuse_other_sites(request)


class _WhileConnected(Response):
    """An answer whose work, the call to the provider included, stops if the caller goes away."""

    def __init__(self, work: Callable[[Send], Awaitable[None]]) -> None:
        super().__init__()
        self._work = work

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        failure = None
        async with anyio.create_task_group() as tasks:

            async def cancel_on_disconnect() -> None:
                while (await receive())["type"] != "http.disconnect":
                    pass
                tasks.cancel_scope.cancel()

            tasks.start_soon(cancel_on_disconnect)
            try:
                await self._work(send)
            except Exception as error:
                failure = error  # raised in here, it would be wrapped in a group
            tasks.cancel_scope.cancel()
        if failure:
            raise failure
