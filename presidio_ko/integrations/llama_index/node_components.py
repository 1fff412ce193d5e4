"""LlamaIndex components that hide personal values in nodes, at ingestion or after retrieval."""

from collections.abc import Sequence
from typing import Any

from llama_index.core.postprocessor.types import BaseNodePostprocessor
from llama_index.core.schema import BaseNode, NodeWithScore, QueryBundle, TransformComponent
from pydantic import PrivateAttr

from presidio_ko.conversations.conversation import Conversation
from presidio_ko.deidentifier import Deidentifier
from presidio_ko.errors import InputError
from presidio_ko.integrations.document_hiding import hide_document

_MEDIA_FIELDS = (
    "image",
    "image_path",
    "image_url",
    "image_resource",
    "audio_resource",
    "video_resource",
)


class AnonymizingTransform(TransformComponent):
    """Hides the values in each node's text and metadata. Put it before the splitter.

    Args:
        deid: Gives the policy. Under `rag`, a value has the same token in every node.
    """

    #: What decides the result. A pipeline's cache is keyed by the fields of its transforms.
    settings: str
    _deid: Deidentifier = PrivateAttr()

    def __init__(self, deid: Deidentifier) -> None:
        keys = deid.vault and deid.vault.token_store().keys.token("GENERIC_ID", "cache")
        super().__init__(settings=f"{deid.policy.fingerprint} {deid.entities} {deid.model} {keys}")
        self._deid = deid

    @classmethod
    def class_name(cls) -> str:
        """The name by which LlamaIndex knows this component."""
        return "AnonymizingTransform"

    def __call__(self, nodes: Sequence[BaseNode], **kwargs: Any) -> list[BaseNode]:
        """An anonymized copy of each of `nodes`. Other arguments are ignored."""
        return [_hidden(node, self._deid.conversation(allow_media=True)) for node in nodes]


class AnonymizingPostprocessor(BaseNodePostprocessor):
    """Hides the values in the retrieved nodes and in the question, before a model reads them.

    Args:
        deid: Gives the policy. With a `Conversation` in its place, that conversation's `restore`
            puts the values back in the answer.
    """

    _deid: Deidentifier | Conversation = PrivateAttr()

    def __init__(self, deid: Deidentifier | Conversation) -> None:
        super().__init__()
        self._deid = deid

    @classmethod
    def class_name(cls) -> str:
        """The name by which LlamaIndex knows this component."""
        return "AnonymizingPostprocessor"

    def _postprocess_nodes(
        self, nodes: list[NodeWithScore], query_bundle: QueryBundle | None = None
    ) -> list[NodeWithScore]:
        conversation = self._deid
        if isinstance(conversation, Deidentifier):
            conversation = conversation.conversation(allow_media=True)
        # Everything is read once first, so that a value found in one node is hidden in all.
        question = query_bundle.query_str if query_bundle else ""
        conversation.anonymize(question)
        for each in nodes:
            _hidden(each.node, conversation)
        hidden = [
            NodeWithScore(node=_hidden(each.node, conversation), score=each.score) for each in nodes
        ]
        if query_bundle:
            # A query engine writes its prompt from this same bundle.
            query_bundle.query_str = conversation.anonymize(question)
        return hidden


def _hidden(node: BaseNode, conversation: Conversation) -> BaseNode:
    if any(getattr(node, name, None) for name in _MEDIA_FIELDS):
        raise InputError("A node holds an image, audio or video, which cannot be read.")
    copy = node.model_copy(deep=True)
    # A chunk carries copies of the metadata of its source and its neighbours.
    holders: list[Any] = [copy]
    for related in copy.relationships.values():
        holders += related if isinstance(related, list) else [related]
    text, metadata = hide_document(
        conversation, node.get_content(), [holder.metadata for holder in holders]
    )
    for holder, hidden in zip(holders, metadata, strict=True):
        holder.metadata = hidden
    if text != node.get_content() or copy.metadata != node.metadata:
        copy.embedding = None  # a vector of the original can be turned back into it
    copy.set_content(text)
    return copy
