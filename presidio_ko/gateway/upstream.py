"""The provider behind the gateway, and which parts of a request and an answer cross over."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from http.cookiejar import CookieJar, DefaultCookiePolicy

import anyio
import httpx2
from fastapi import HTTPException, Request

from presidio_ko.errors import ConfigurationError

logger = logging.getLogger(__name__)

CONNECT_SECONDS = 10
#: The longest silence of the provider. The official SDKs wait as long.
SILENCE_SECONDS = 600

CREDENTIALS = ("authorization", "x-api-key", "api-key")
# Any other header or parameter may hold a value that nothing has read, so it stays behind.
_REQUEST_HEADERS = (*CREDENTIALS, "accept", "user-agent", "idempotency-key")
_PROVIDER_PREFIXES = ("openai-", "anthropic-")
_PARAMETERS = ("api-version", "beta", "limit", "after_id", "before_id")
_ANSWER_HEADERS = (
    "content-type",
    "retry-after",
    "retry-after-ms",
    "x-should-retry",
    "request-id",
    "x-request-id",
    "www-authenticate",
)


class Upstream:
    """One provider, fixed at start. No request can make the gateway call another."""

    def __init__(self, url: str) -> None:
        self._url = _checked(url)
        self._client = httpx2.AsyncClient(
            follow_redirects=False,
            timeout=httpx2.Timeout(SILENCE_SECONDS, connect=CONNECT_SECONDS),
            limits=httpx2.Limits(max_connections=None),  # the gateway's queue bounds them
            # A cookie that one caller's answer set must not go out with another's request.
            cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
        )

    @asynccontextmanager
    async def call(self, request: Request, body: bytes | None) -> AsyncIterator[httpx2.Response]:
        """The provider's answer to `request` with `body`. Leaving the block ends the call."""
        headers = [
            (name, value)
            for name, value in request.headers.raw
            if (text := name.decode("latin-1")) in _REQUEST_HEADERS
            or text.startswith(_PROVIDER_PREFIXES)
        ]
        if body is not None:
            headers.append((b"content-type", b"application/json"))
        outgoing = self._client.build_request(
            request.method,
            self._url + request.scope["route"].path,
            params={k: v for k, v in request.query_params.items() if k in _PARAMETERS},
            headers=headers,
            content=body,
        )
        try:
            answer = await self._client.send(outgoing, stream=True)
            try:
                # Passed on, a redirect would make the client send its own, unprotected request.
                if answer.is_redirect:
                    raise HTTPException(
                        502, "The upstream answered with a redirect. Check its URL."
                    )
                yield answer
            finally:
                with anyio.CancelScope(shield=True):
                    await answer.aclose()
        except httpx2.RequestError as error:
            raise failure_of(error) from None


def failure_of(error: httpx2.RequestError) -> HTTPException:
    """What the caller is told when the provider cannot be reached, or breaks off."""
    cause = type(error).__name__  # the message may quote a header
    logger.error("The call to the upstream failed (%s).", cause)
    status = 504 if isinstance(error, httpx2.TimeoutException) else 502
    return HTTPException(status, f"The call to the upstream failed ({cause}).")


def headers_of(answer: httpx2.Response) -> dict[str, str]:
    """The headers of `answer` that the caller gets."""
    headers = ((name.decode("latin-1").lower(), value) for name, value in answer.headers.raw)
    return {
        name: value.decode("latin-1")
        for name, value in headers
        if name in _ANSWER_HEADERS or name.startswith((*_PROVIDER_PREFIXES, "x-ratelimit-"))
    }


def _checked(url: str) -> str:
    try:
        parsed = httpx2.URL(url)
    except httpx2.InvalidURL:
        parsed = httpx2.URL()
    if parsed.scheme not in ("http", "https") or not parsed.host:
        raise ConfigurationError("--upstream must be an http or https URL, as in https://host.")
    if parsed.userinfo or "?" in url or "#" in url:
        raise ConfigurationError(
            "--upstream takes no user, password or query. Each caller sends its own key."
        )
    if parsed.path.rstrip("/").endswith("/v1"):
        logger.warning("--upstream ends in /v1, so requests will go to /v1/v1/. Leave it out.")
    return url.rstrip("/")
