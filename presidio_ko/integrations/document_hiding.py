"""What the document integrations share: a text and its metadata are hidden as one document."""

from collections.abc import Mapping, Sequence
from typing import Any

from presidio_ko.conversations.conversation import Conversation


def hide_document(
    conversation: Conversation, text: str, metadata: Sequence[Mapping[str, Any]]
) -> tuple[str, list[dict[str, Any]]]:
    """`text` and each mapping of `metadata` with their values hidden.

    Metadata reaches prompts and indexes too, and a file's name often holds a person's.
    """
    # Wrapped, so that a key such as "type" or "id" is read as data and not as part of a message.
    hidden: list[Any] = conversation.anonymize([text, *({"metadata": each} for each in metadata)])
    return hidden[0], [dict(inner) for wrapper in hidden[1:] for inner in wrapper.values()]
