"""For LiteLLM's proxy: a guardrail that covers the history, tool calls and streams."""

from typing import TYPE_CHECKING

from presidio_ko.integrations.lazy_names import lazy_names

if TYPE_CHECKING:
    from presidio_ko.integrations.litellm.guardrail import AnonymizingGuardrail

__all__ = ["AnonymizingGuardrail"]
__getattr__ = lazy_names(
    __name__, {"AnonymizingGuardrail": "guardrail"}, extra="litellm", library="litellm"
)
