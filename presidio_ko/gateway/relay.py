"""From the provider's answer to the one that the caller gets."""

from collections.abc import AsyncIterator

import httpx2
from anyio import to_thread
from fastapi import HTTPException
from starlette.types import Send

from presidio_ko.conversations.conversation import Conversation
from presidio_ko.conversations.server_sent_events import (
    MAX_REPLY_BYTES,
    encoded,
    frame,
    object_in,
    restored_events,
)
from presidio_ko.gateway.failures import error_body
from presidio_ko.gateway.upstream import failure_of, headers_of

UNRESOLVED_HEADER = "x-presidio-ko-unresolved"


async def relay(answer: httpx2.Response, conversation: Conversation | None, send: Send) -> None:
    """Send `answer` on, restored by `conversation`. An error of the provider's is not changed."""
    headers = headers_of(answer)
    pieces: AsyncIterator[bytes]
    if conversation is None or not answer.is_success:
        pieces = answer.aiter_bytes()
    elif headers.get("content-type", "").lower().startswith("text/event-stream"):
        pieces = _events_or_error(answer, conversation)
    else:
        body = await to_thread.run_sync(_restored_body, await _whole(answer), conversation)
        headers[UNRESOLVED_HEADER] = str(conversation.unresolved)
        headers["content-length"] = str(len(body))
        pieces = _once(body)
    raw = [(name.encode("latin-1"), value.encode("latin-1")) for name, value in headers.items()]
    await send({"type": "http.response.start", "status": answer.status_code, "headers": raw})
    async for piece in pieces:
        await send({"type": "http.response.body", "body": piece, "more_body": True})
    await send({"type": "http.response.body"})


async def _once(body: bytes) -> AsyncIterator[bytes]:
    yield body


async def _whole(answer: httpx2.Response) -> bytes:
    body = bytearray()
    async for piece in answer.aiter_bytes():
        body += piece
        if len(body) > MAX_REPLY_BYTES:
            raise HTTPException(502, f"The reply is past the limit of {MAX_REPLY_BYTES:,} bytes.")
    return bytes(body)


def _restored_body(body: bytes, conversation: Conversation) -> bytes:
    reply = object_in(body)
    if reply is None:
        raise HTTPException(502, "The upstream's reply is not a JSON object. Check its URL.")
    return encoded(conversation.restore(reply).text)


async def _events_or_error(
    answer: httpx2.Response, conversation: Conversation
) -> AsyncIterator[bytes]:
    try:
        async for event in restored_events(answer.aiter_bytes(), conversation):
            yield event
    except httpx2.RequestError as error:
        # The status has been sent, so only an event can tell the client that the reply is cut off.
        failure = failure_of(error)
        yield frame("error", encoded(error_body(failure.status_code, failure.detail)))
