"""For a proxy, which starts a new conversation for each request and remembers none."""

from collections.abc import Callable, Mapping
from typing import Any, NoReturn

from presidio_ko.conversations.conversation import Conversation
from presidio_ko.errors import InputError

# With these, the provider holds turns whose stand-ins this request's numbers would not match, or
# the reply is fetched by a later request, which could not restore it.
_STORED_FIELDS = ("previous_response_id", "conversation", "background")
_STORED_ITEMS = ("item_reference", "compaction", "compaction_trigger")


def refuse_stored_history(body: Mapping[str, Any]) -> None:
    """Raise `InputError` if `body` relies on turns that only the provider has."""
    for name in _STORED_FIELDS:
        if body.get(name):
            _refuse(name)
    items = body.get("input")
    # Anthropic's field of this name edits a history that the request still carries.
    if items is not None and body.get("context_management"):
        _refuse("context_management")
    for item in items if isinstance(items, list) else ():
        if isinstance(item, Mapping):
            kind = item.get("type") or ("role" not in item and "id" in item and "item_reference")
            if kind in _STORED_ITEMS:
                _refuse(str(kind))


def anonymize_embeddings(
    body: Mapping[str, Any], new_conversation: Callable[[], Conversation]
) -> dict[str, Any]:
    """`body` with each input hidden by itself, so that no vector depends on its neighbours."""
    given = body.get("input")
    texts = given if isinstance(given, list) else [given]
    if not all(isinstance(text, str) for text in texts):
        raise InputError(
            "'input' must be a text or a list of texts: token numbers cannot be read. "
            "In LangChain, set check_embedding_ctx_length=False."
        )
    hidden = [new_conversation().anonymize(text) for text in texts]
    others = new_conversation().anonymize({**body, "input": None})
    return {**others, "input": hidden if isinstance(given, list) else hidden[0]}


def _refuse(name: str) -> NoReturn:
    raise InputError(
        f"'{name}' is not supported: no conversation is kept here, so each request must carry its "
        "whole history and wait for its reply."
    )
