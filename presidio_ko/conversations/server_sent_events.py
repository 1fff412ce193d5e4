"""Restoring a reply that arrives as server-sent events, wherever its bytes split."""

import json
from collections.abc import AsyncIterable, AsyncIterator, Iterable
from typing import Any

import httpx2

from presidio_ko.conversations.conversation import Conversation
from presidio_ko.conversations.events import Event, EventRestorer

#: The largest reply, or event of a stream, that is held in memory to be restored.
MAX_REPLY_BYTES = 100_000_000
_UNNAMED = "message"
_END_OF_CHAT = "[DONE]"


async def restored_events(
    stream: AsyncIterable[bytes], conversation: Conversation
) -> AsyncIterator[bytes]:
    """The events in `stream`, restored by `conversation`, each as soon as it is complete."""
    # httpx2 parses events only from a response, and names that response's request in errors.
    response = httpx2.Response(
        200,
        headers={"content-type": "text/event-stream"},
        content=stream,
        request=httpx2.Request("POST", "/"),
    )
    restorer, named = EventRestorer(conversation), False
    async for received in httpx2.EventSource(response, MAX_REPLY_BYTES):
        named = received.event != _UNNAMED
        if (event := object_in(received.data)) is not None:
            *added, restored = restorer.feed(event)
            data = encoded(restored)
        else:
            added = restorer.finish() if received.data == _END_OF_CHAT else []
            data = received.data.encode()
        for each in _framed(added, named):
            yield each
        yield frame(received.event, data)
    for each in _framed(restorer.finish(), named):
        yield each


def frame(name: str, data: bytes) -> bytes:
    """One event as it is sent, with its `name` and its `data`."""
    head = b"" if name == _UNNAMED else f"event: {name}\n".encode()
    return head + b"".join(b"data: " + line + b"\n" for line in data.split(b"\n")) + b"\n"


def encoded(data: object) -> bytes:
    """`data` as JSON in UTF-8. Half an emoji has no UTF-8 form, and gets a JSON escape."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="backslashreplace")


def object_in(data: str | bytes) -> dict[str, Any] | None:
    """The JSON object that `data` is, or None if it is anything else."""
    try:
        value = json.loads(data)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _framed(events: Iterable[Event], named: bool) -> list[bytes]:
    return [
        frame(each.get("type", _UNNAMED) if named else _UNNAMED, encoded(each)) for each in events
    ]
