"""For LangChain: a middleware for agents, and a transformer for documents."""

from typing import TYPE_CHECKING

from presidio_ko.integrations.lazy_names import lazy_names

if TYPE_CHECKING:
    from presidio_ko.integrations.langchain.middleware import AnonymizingMiddleware
    from presidio_ko.integrations.langchain.transformer import AnonymizingTransformer

__all__ = ["AnonymizingMiddleware", "AnonymizingTransformer"]
__getattr__ = lazy_names(
    __name__,
    {"AnonymizingMiddleware": "middleware", "AnonymizingTransformer": "transformer"},
    extra="langchain",
    library="langchain",
)
