"""From the provider's answer to the one that the caller gets."""

import json
from collections.abc import AsyncIterator, Iterable
from typing import Any

import httpx2
from anyio import to_thread
from fastapi import HTTPException
from starlette.types import Send

from presidio_ko.conversations.conversation import Conversation
from presidio_ko.conversations.events import Event, EventRestorer
from presidio_ko.gateway.failures import error_body
from presidio_ko.gateway.outgoing import encoded
from presidio_ko.gateway.upstream import failure_of, headers_of

#: The largest reply, or event of a stream, that is held in memory to be restored.
MAX_REPLY_BYTES = 100_000_000
UNRESOLVED_HEADER = "x-presidio-ko-unresolved"
_END_OF_CHAT = "[DONE]"


async def relay(answer: httpx2.Response, conversation: Conversation | None, send: Send) -> None:
    """Send `answer` on, restored by `conversation`. An error of the provider's is not changed."""
    headers = headers_of(answer)
    if conversation is None or not answer.is_success:
        pieces = answer.aiter_bytes()
    elif headers.get("content-type", "").lower().startswith("text/event-stream"):
        pieces = _restored_events(answer, conversation)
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
    reply = _object_in(body)
    if reply is None:
        raise HTTPException(502, "The upstream's reply is not a JSON object. Check its URL.")
    return encoded(conversation.restore(reply).text)


async def _restored_events(
    answer: httpx2.Response, conversation: Conversation
) -> AsyncIterator[bytes]:
    restorer, named = EventRestorer(conversation), False
    try:
        async for received in httpx2.EventSource(answer, MAX_REPLY_BYTES):
            named = received.event != "message"
            if (event := _object_in(received.data)) is not None:
                *added, restored = restorer.feed(event)
                yield _added(added, named) + _sse(received.event, encoded(restored))
            else:
                added = restorer.finish() if received.data == _END_OF_CHAT else []
                yield _added(added, named) + _sse(received.event, received.data.encode())
    except httpx2.RequestError as error:
        # The status has been sent, so only an event can tell the client that the reply is cut off.
        failure = failure_of(error)
        yield _sse("error", encoded(error_body(failure.status_code, failure.detail)))
    else:
        yield _added(restorer.finish(), named)


def _added(events: Iterable[Event], named: bool) -> bytes:
    return b"".join(
        _sse(each.get("type", "message") if named else "message", encoded(each)) for each in events
    )


def _sse(name: str, data: bytes) -> bytes:
    head = b"" if name == "message" else f"event: {name}\n".encode()
    return head + b"".join(b"data: " + line + b"\n" for line in data.split(b"\n")) + b"\n"


def _object_in(data: str | bytes) -> dict[str, Any] | None:
    try:
        value = json.loads(data)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None
