"""For LlamaIndex: a transform for ingestion, and a postprocessor for retrieved nodes."""

from typing import TYPE_CHECKING

from presidio_ko.integrations.lazy_names import lazy_names

if TYPE_CHECKING:
    from presidio_ko.integrations.llama_index.node_components import (
        AnonymizingPostprocessor,
        AnonymizingTransform,
    )

__all__ = ["AnonymizingPostprocessor", "AnonymizingTransform"]
__getattr__ = lazy_names(
    __name__,
    {"AnonymizingTransform": "node_components", "AnonymizingPostprocessor": "node_components"},
    extra="llama-index",
    library="llama_index",
)
