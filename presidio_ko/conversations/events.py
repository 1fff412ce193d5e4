"""Restoring the events of a streamed reply, in which one text is spread over many deltas."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, NamedTuple

from presidio_ko.conversations.conversation import Conversation
from presidio_ko.conversations.text_restorer import Tally, TextRestorer

Event = dict[str, Any]

_CHAT_TEXTS = ("reasoning", "reasoning_content", "content", "refusal")
_CHAT_CALLS = ("function_call", "tool_calls")
# Thinking and its signature are not listed: the provider wants them back as it wrote them.
_ANTHROPIC_TEXTS = {"text_delta": "text", "input_json_delta": "partial_json"}
_RESPONSES_POSITION = ("output_index", "content_index", "summary_index", "command_index")
_LAST_EVENTS = (
    "message_delta",
    "message_stop",
    "error",
    "response.completed",
    "response.incomplete",
    "response.failed",
)


class _OpenText(NamedTuple):
    restorer: TextRestorer
    #: Makes one more delta of this text, for what is still held back when the text ends.
    delta_of: Callable[[str], Event]


class EventRestorer:
    """Restores a stream of Chat Completions chunks, Responses events or Anthropic events.

    Each text of the reply (a choice, a content block, a call's arguments) is restored by itself.
    """

    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation
        self._open: dict[tuple[Hashable, ...], _OpenText] = {}
        self._sequence_number = -1

    def feed(self, event: Event) -> list[Event]:
        """The events to pass on in place of `event`, which is the last of them."""
        kind = str(event.get("type", ""))
        if isinstance(event.get("choices"), list):
            return self._chat_chunk(event)
        if kind == "content_block_delta":
            return [self._anthropic_delta(event)]
        if kind == "content_block_stop":
            return [*self._close(event.get("index")), event]
        if kind.endswith(".delta") and isinstance(event.get("delta"), str):
            return self._numbered([self._responses_delta(event)])
        ended = []
        if kind in _LAST_EVENTS or event.get("error"):
            ended = self._close()
        elif kind == "response.output_item.done":
            ended = self._close(event.get("output_index"))
        elif kind.endswith(".done"):
            ended = self._close(*_responses_text(event))
        # The closing events of Responses repeat the deltas, so they are not counted again.
        restored = self._conversation._restored(event, Tally())
        return self._numbered([*ended, restored])

    def finish(self) -> list[Event]:
        """Deltas for what is still held back, if the stream ended without saying so."""
        return self._numbered(self._close())

    def _chat_chunk(self, chunk: Event) -> list[Event]:
        before: list[Event] = []
        choices = [self._chat_choice(chunk, choice, before) for choice in chunk["choices"]]
        return [*before, {**chunk, "choices": choices}]

    def _chat_choice(self, chunk: Event, choice: Event, before: list[Event]) -> Event:
        index, delta = choice.get("index", 0), dict(choice.get("delta") or {})
        last = bool(choice.get("finish_reason"))
        envelope: Event = {
            key: chunk[key] for key in ("id", "object", "created", "model") if key in chunk
        }

        def restored(name: Hashable, text: str, wrap: Callable[[str], Event]) -> str:
            def delta_of(rest: str) -> Event:
                only = {"index": index, "delta": wrap(rest), "finish_reason": None}
                return {**envelope, "choices": [only]}

            return self._restored((index, name), text, delta_of, last=last)

        written = [name for name in _CHAT_TEXTS if delta.get(name)]
        if written or delta.get("tool_calls"):
            # A client takes the start of the answer, or of a call, for the end of what came before.
            for name in _CHAT_TEXTS:
                if name not in written:
                    before += self._close(index, name)
        for name, value in delta.items():
            if name in written and isinstance(value, str):
                delta[name] = restored(name, value, partial(_only, name))
            elif name not in _CHAT_CALLS and isinstance(value, dict | list):
                delta[name] = self._conversation.restore(value).text  # such as a citation
        if call := delta.get("function_call"):
            delta["function_call"] = _with_arguments(call, restored)
        if calls := delta.get("tool_calls"):
            delta["tool_calls"] = [_tool_call(call, restored) for call in calls]
        if last:
            before += self._close(index)
        return {**choice, "delta": delta} if "delta" in choice else choice

    def _anthropic_delta(self, event: Event) -> Event:
        delta = event["delta"]
        name = _ANTHROPIC_TEXTS.get(delta.get("type"))
        if name is None:
            is_signed = delta.get("type") in ("thinking_delta", "signature_delta")
            return event if is_signed else self._conversation.restore(event).text

        def delta_of(text: str) -> Event:
            return {**event, "delta": {**delta, name: text}}

        return delta_of(self._restored((event.get("index"), name), delta[name], delta_of))

    def _responses_delta(self, event: Event) -> Event:
        if event["type"] == "response.audio.delta":
            return event

        def delta_of(text: str) -> Event:
            return {**event, "delta": text}

        return delta_of(self._restored(_responses_text(event), event["delta"], delta_of))

    def _restored(
        self,
        key: tuple[Hashable, ...],
        text: str,
        delta_of: Callable[[str], Event],
        *,
        last: bool = False,
    ) -> str:
        known = self._open.pop(key, None)
        restorer = known.restorer if known else self._conversation._text_restorer()
        if not last:
            self._open[key] = _OpenText(restorer, delta_of)
        return restorer.feed(text, last=last)

    def _close(self, *prefix: Hashable) -> list[Event]:
        """End the texts whose key begins with `prefix`, and return what they held back."""
        ended = [self._open.pop(key) for key in list(self._open) if key[: len(prefix)] == prefix]
        return [
            each.delta_of(rest) for each in ended if (rest := each.restorer.feed("", last=True))
        ]

    def _numbered(self, events: list[Event]) -> list[Event]:
        """Responses numbers its events, and an added delta must not repeat a number."""
        for event in events:
            if isinstance(number := event.get("sequence_number"), int):
                self._sequence_number = max(number, self._sequence_number + 1)
                event["sequence_number"] = self._sequence_number
        return events


_Restored = Callable[[Hashable, str, Callable[[str], Event]], str]


def _responses_text(event: Event) -> tuple[Hashable, ...]:
    """What a `.delta` event has in common with the `.done` event of the same text."""
    stem = event["type"].rpartition(".")[0]
    return (*(event.get(name) for name in _RESPONSES_POSITION), stem)


def _only(name: str, text: str) -> Event:
    return {name: text}


def _with_arguments(call: Event, restored: _Restored) -> Event:
    if not isinstance(call.get("arguments"), str):
        return call
    text = restored("call", call["arguments"], lambda rest: {"function_call": {"arguments": rest}})
    return {**call, "arguments": text}


def _tool_call(call: Event, restored: _Restored) -> Event:
    index = call.get("index", 0)
    holder, name = ("custom", "input") if call.get("custom") else ("function", "arguments")
    inner = call.get(holder) or {}
    if not isinstance(inner.get(name), str):
        return call
    text = restored(
        index, inner[name], lambda rest: {"tool_calls": [{"index": index, holder: {name: rest}}]}
    )
    return {**call, holder: {**inner, name: text}}
