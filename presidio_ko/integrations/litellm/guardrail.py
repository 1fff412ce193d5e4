"""A guardrail for LiteLLM's proxy, which does there what `presidio-ko gateway` does."""

import asyncio
from collections.abc import AsyncIterable, AsyncIterator, Mapping
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from fastapi import HTTPException
from litellm.integrations.custom_guardrail import CustomGuardrail
from litellm.types.guardrails import GuardrailEventHooks
from litellm.types.utils import all_litellm_params

from presidio_ko._support.validation import StrictModel, validated
from presidio_ko.conversations.conversation import Conversation
from presidio_ko.conversations.findings_cache import FindingsCache
from presidio_ko.conversations.stateless import anonymize_embeddings, refuse_stored_history
from presidio_ko.deidentifier import Deidentifier
from presidio_ko.errors import InputError, PresidioKoError
from presidio_ko.integrations.litellm.streams import restored_stream
from presidio_ko.vault.opening import open_vault

_CHATS = ("completion", "acompletion", "responses", "aresponses", "anthropic_messages")
_EMBEDDINGS = ("embedding", "aembedding", "embeddings")
# What the proxy adds to a request for its own use, besides `all_litellm_params`.
_PROXY_FIELDS = ("extra_headers", "extra_query", "timeout")
# LiteLLM's own parameters that it writes into the prompt.
_PROMPT_FIELDS = (
    "prompt_variables",
    "litellm_system_prompt",
    "user_continue_message",
    "assistant_continue_message",
)


class _Options(StrictModel):
    policy: str = "chat"
    vault: str | None = None
    key_file: str | None = None
    tenant: str | None = None
    directory: str | None = None
    model: str | None = None
    entities: str | list[str] | None = None
    threads: int | None = None
    allow_media: bool = False


class AnonymizingGuardrail(CustomGuardrail):
    """Hides the values in a request before the call, and restores the reply after it.

    Args:
        presidio_ko: The options, from `litellm_params` in the proxy's configuration: `policy`,
            `vault`, `key_file`, `tenant`, `directory`, `model`, `entities`, `threads` and
            `allow_media`, as for `presidio-ko gateway`.
        kwargs: LiteLLM's own parameters. Whatever its `mode`, both hooks run.
    """

    def __init__(self, presidio_ko: Mapping[str, Any] | None = None, **kwargs: Any) -> None:
        hooks = [GuardrailEventHooks.pre_call, GuardrailEventHooks.post_call]
        super().__init__(**{**kwargs, "event_hook": hooks, "supported_event_hooks": hooks})
        options = validated(_Options, presidio_ko or {}, kind="option")
        self._allow_media = options.allow_media
        self._deid = Deidentifier(
            options.policy,
            vault=open_vault(options.vault, key_file=options.key_file, tenant=options.tenant),
            directory=options.directory,
            model=options.model,
            entities=options.entities,
            threads=options.threads,
        )
        self._deid.anonymize("준비")  # loads the model, so that a proxy that starts also works
        self._cache = FindingsCache()
        # Not in the request itself, which LiteLLM logs. An entry ends with its call's own object.
        self._conversations: WeakKeyDictionary[object, Conversation] = WeakKeyDictionary()

    async def async_pre_call_hook(
        self, user_api_key_dict: Any, cache: Any, data: dict[str, Any], call_type: str
    ) -> dict[str, Any]:
        """LiteLLM's hook before a call. It hides the values in `data`, or stops the call."""
        caller = self._cache.of_caller(str(user_api_key_dict.api_key))
        try:
            await asyncio.to_thread(self._hide, data, call_type, caller)
        except InputError as error:
            status, message = 400, str(error)
        except PresidioKoError as error:
            status, message = 500, str(error)
        except Exception as error:
            status, message = 500, f"Unexpected {type(error).__name__}; its message is withheld."
        else:
            return data
        # Raised out here so that an original whose message may quote the text is not attached.
        raise HTTPException(status, message)

    async def async_post_call_success_hook(
        self, data: dict[str, Any], user_api_key_dict: Any, response: Any
    ) -> Any:
        """LiteLLM's hook after a call. It returns a restored copy of `response`."""
        conversation = self._conversation_of(data)
        return conversation.restore(response).text if conversation else response

    async def async_post_call_streaming_iterator_hook(
        self, user_api_key_dict: Any, response: AsyncIterable[Any], request_data: dict[str, Any]
    ) -> AsyncIterator[Any]:
        """LiteLLM's hook for a streamed reply. It yields the chunks of `response`, restored."""
        conversation = self._conversation_of(request_data)
        async for chunk in restored_stream(response, conversation) if conversation else response:
            yield chunk

    def _hide(self, data: dict[str, Any], call_type: str, cache: FindingsCache) -> None:
        start = partial(Conversation, self._deid, allow_media=self._allow_media, cache=cache)
        body = {key: value for key, value in data.items() if _reaches_the_provider(key, data)}
        if call_type in _EMBEDDINGS:
            data.update(anonymize_embeddings(body, start))
        elif call_type in _CHATS:
            refuse_stored_history(body)
            conversation = self._conversations[data["litellm_logging_obj"]] = start()
            data.update(conversation.anonymize(body))
        else:
            raise InputError("This guardrail cannot read this kind of call, so nothing was sent.")

    def _conversation_of(self, data: Mapping[str, Any]) -> Conversation | None:
        call = data.get("litellm_logging_obj")
        return None if call is None else self._conversations.get(call)


def _reaches_the_provider(key: str, data: Mapping[str, Any]) -> bool:
    if key == "metadata":  # the proxy keeps its own there, except on routes that have the field
        return "litellm_metadata" in data
    if key == "fallbacks":  # model names, or whole requests with messages of their own
        return any(isinstance(each, Mapping) and "messages" in each for each in data[key] or ())
    return key in _PROMPT_FIELDS or not (key in all_litellm_params or key in _PROXY_FIELDS)
