"""Policies, which say what becomes of each entity type.

`Policy` loads on first use. It needs Presidio's anonymizer, and `patterns` must be readable in a
stock analyzer, which has none.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from presidio_ko.policy.entries import FieldRule
    from presidio_ko.policy.policy import PRESETS, Policy

__all__ = ["PRESETS", "FieldRule", "Policy"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return getattr(import_module(f"{__name__}.policy"), name)
