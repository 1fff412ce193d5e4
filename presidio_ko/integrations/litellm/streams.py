"""Restoring the streams of LiteLLM's proxy, which are objects or bytes, by route."""

from collections.abc import AsyncIterable, AsyncIterator
from typing import Any

from pydantic import BaseModel

from presidio_ko.conversations.conversation import Conversation
from presidio_ko.conversations.events import Event, EventRestorer
from presidio_ko.conversations.server_sent_events import restored_events


async def restored_stream(
    stream: AsyncIterable[Any], conversation: Conversation
) -> AsyncIterator[Any]:
    """The chunks of `stream`, restored by `conversation`, and of the kind that they were."""
    chunks = aiter(stream)
    if (first := await anext(chunks, None)) is None:
        return

    async def every() -> AsyncIterator[Any]:
        yield first
        async for chunk in chunks:
            yield chunk

    if isinstance(first, str | bytes):
        restored = restored_events((_as_bytes(each) async for each in every()), conversation)
    else:
        restored = _restored_objects(every(), conversation)
    async for chunk in restored:
        yield chunk


def _as_bytes(chunk: str | bytes) -> bytes:
    return chunk.encode() if isinstance(chunk, str) else chunk


async def _restored_objects(
    chunks: AsyncIterable[Any], conversation: Conversation
) -> AsyncIterator[Any]:
    restorer = EventRestorer(conversation)
    # An added delta needs the class of the deltas that it follows.
    class_of: dict[object, type] = {}

    def built(event: Event) -> Any:
        return class_of[event.get("type")](**event)

    async for chunk in chunks:
        event = chunk.model_dump(mode="json") if isinstance(chunk, BaseModel) else chunk
        class_of[event.get("type")] = type(chunk)
        *added, restored = restorer.feed(event)
        for each in added:
            yield built(each)
        yield _updated(chunk, event, restored)
    for each in restorer.finish():
        yield built(each)


def _updated(chunk: Any, old: Any, new: Any) -> Any:
    """A copy of `chunk`, whose JSON is `old`, with the JSON `new`. LiteLLM's own marks stay."""
    if new == old:
        return chunk
    if isinstance(chunk, BaseModel):
        changed = (key for key in new if new[key] != old.get(key))
        update = {
            key: _updated(getattr(chunk, key, None), old.get(key), new[key]) for key in changed
        }
        return chunk.model_copy(update=update)
    if isinstance(chunk, list):
        return list(map(_updated, chunk, old, new))
    return new
