"""An agent middleware: the model sees stand-ins, while tools and the state see real values."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from presidio_ko.conversations.conversation import Conversation
from presidio_ko.conversations.findings_cache import FindingsCache
from presidio_ko.deidentifier import Deidentifier


class AnonymizingMiddleware(AgentMiddleware):
    """Hides the values in each call to the agent's model, and restores its answer and tool calls.

    Put it last in the list, so that it also sees what other middleware adds. It keeps no
    conversation, so one instance serves every thread of an agent.

    Args:
        deid: Gives the policy. The default is the `chat` preset.
        allow_media: Let images, audio and files through unread. By default they are refused.
    """

    def __init__(self, deid: Deidentifier | None = None, *, allow_media: bool = False) -> None:
        super().__init__()
        self._deid, self._allow_media = deid or Deidentifier("chat"), allow_media
        self._cache = FindingsCache()

    def wrap_model_call(
        self, request: ModelRequest, handler: Callable[[ModelRequest], ModelResponse]
    ) -> ModelResponse:
        """Call `handler` with `request` hidden, and restore what it returns."""
        conversation, hidden = self._hidden(request)
        return conversation.restore(handler(hidden)).text

    async def awrap_model_call(
        self, request: ModelRequest, handler: Callable[[ModelRequest], Awaitable[ModelResponse]]
    ) -> ModelResponse:
        """As `wrap_model_call`, with `request` scanned in a thread and `handler` awaited."""
        conversation, hidden = await asyncio.to_thread(self._hidden, request)
        return conversation.restore(await handler(hidden)).text

    def _hidden(self, request: ModelRequest) -> tuple[Conversation, ModelRequest]:
        conversation = Conversation(self._deid, allow_media=self._allow_media, cache=self._cache)
        system = [request.system_message] if request.system_message else []
        messages = [*system, *request.messages]
        hidden = list(map(_rebuilt, messages, conversation.anonymize(list(map(_parts, messages)))))
        return conversation, request.override(
            system_message=hidden[0] if system else None, messages=hidden[len(system) :]
        )


def _parts(message: BaseMessage) -> list[dict[str, Any]]:
    """All that a provider may be sent of `message`, in the shape of a provider's messages."""
    is_answer = isinstance(message, AIMessage)
    role = "assistant" if is_answer else "tool" if isinstance(message, ToolMessage) else "user"
    # Keys with leading underscores are an integration's own bookkeeping, such as signatures.
    extra = {k: v for k, v in message.additional_kwargs.items() if not k.startswith("__")}
    return [
        {"role": role, "name": message.name, "content": message.content},
        {**extra, "role": role},
        *({"type": "tool_call", "arguments": call["args"]} for call in _calls(message)),
    ]


def _calls(message: BaseMessage) -> list[Any]:
    if not isinstance(message, AIMessage):
        return []
    return [*message.tool_calls, *message.invalid_tool_calls]


def _rebuilt(message: BaseMessage, parts: list[dict[str, Any]]) -> Any:
    main, extra, *calls = parts
    update = {
        "name": main["name"],
        "content": main["content"],
        "additional_kwargs": {k: extra.get(k, v) for k, v in message.additional_kwargs.items()},
    }
    if isinstance(message, AIMessage):
        pairs = zip(_calls(message), calls, strict=True)
        every = [{**call, "args": hidden["arguments"]} for call, hidden in pairs]
        valid = len(message.tool_calls)
        update |= {"tool_calls": every[:valid], "invalid_tool_calls": every[valid:]}
    return message.model_copy(update=update)
