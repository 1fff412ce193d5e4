"""From a caller's body to the one that the provider gets."""

import json
from collections.abc import Callable
from typing import Any

from presidio_ko._support.limits import too_deep
from presidio_ko.conversations.conversation import Conversation
from presidio_ko.conversations.stateless import anonymize_embeddings, refuse_stored_history
from presidio_ko.errors import InputError

EMBEDDINGS = "/v1/embeddings"


def protected(
    route: str, raw: bytes, new_conversation: Callable[[], Conversation]
) -> tuple[bytes, Conversation | None]:
    """The body to send for `raw`, and the conversation that restores the reply, if it has text.

    The body is always written anew, so the provider cannot read anything that was not read here,
    such as the first of two equal keys.
    """
    body = _parsed(raw)
    if route == EMBEDDINGS:
        return encoded(anonymize_embeddings(body, new_conversation)), None
    refuse_stored_history(body)
    conversation = new_conversation()
    return encoded(conversation.anonymize(body)), conversation


def encoded(data: object) -> bytes:
    """`data` as JSON in UTF-8. Half an emoji has no UTF-8 form, and gets a JSON escape."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="backslashreplace")


def _parsed(raw: bytes) -> dict[str, Any]:
    try:
        body = json.loads(raw)
    except RecursionError:
        raise too_deep() from None
    except ValueError:
        body = None
    if not isinstance(body, dict):
        raise InputError("The body must be a JSON object in UTF-8.")
    return body
