"""A document transformer that hides personal values before documents are split or indexed."""

from collections.abc import Sequence
from typing import Any

from langchain_core.documents import BaseDocumentTransformer, Document

from presidio_ko.deidentifier import Deidentifier
from presidio_ko.integrations.document_hiding import hide_document


class AnonymizingTransformer(BaseDocumentTransformer):
    """Hides the values in each document's text and metadata. Its id stays.

    Args:
        deid: Gives the policy. Under `rag`, a value has the same token in every document.
    """

    def __init__(self, deid: Deidentifier) -> None:
        self._deid = deid

    def transform_documents(self, documents: Sequence[Document], **kwargs: Any) -> list[Document]:
        """An anonymized copy of each of `documents`. Other arguments are ignored."""
        return [self._hidden(document) for document in documents]

    def _hidden(self, document: Document) -> Document:
        # An inline picture in Markdown is part of the text here, as it is in a file.
        conversation = self._deid.conversation(allow_media=True)
        text, [metadata] = hide_document(conversation, document.page_content, [document.metadata])
        return document.model_copy(update={"page_content": text, "metadata": metadata})
