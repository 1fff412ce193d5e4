"""From a caller's body to the one that the provider gets."""

from collections.abc import Callable

from presidio_ko._support.limits import MAX_NESTING
from presidio_ko.conversations.conversation import Conversation
from presidio_ko.conversations.server_sent_events import encoded, object_in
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
    if (body := object_in(raw)) is None:
        raise InputError(f"The body must be a JSON object in UTF-8, at most {MAX_NESTING} deep.")
    if route == EMBEDDINGS:
        return encoded(anonymize_embeddings(body, new_conversation)), None
    refuse_stored_history(body)
    conversation = new_conversation()
    return encoded(conversation.anonymize(body)), conversation
