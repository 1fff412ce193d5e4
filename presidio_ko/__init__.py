"""Korean PII detection and de-identification for Presidio.

Names load on first use: each stock Presidio image holds only one half of Presidio.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from presidio_ko._support.version import __version__ as __version__

if TYPE_CHECKING:
    from presidio_ko.conversations.conversation import Conversation
    from presidio_ko.deidentifier import Deidentifier
    from presidio_ko.directory.resolving import Directory
    from presidio_ko.engines import add_korean, create_analyzer, register
    from presidio_ko.errors import ConfigurationError, DetectionError, InputError, PresidioKoError
    from presidio_ko.policy import Policy
    from presidio_ko.results import AnonymizedText, Item, RestoredText
    from presidio_ko.runs.files import analyze_files, anonymize_files, restore_files
    from presidio_ko.search import Hit, SearchIndex
    from presidio_ko.spans import Span
    from presidio_ko.vault.errors import VaultError
    from presidio_ko.vault.vault import Vault

# Unless this is set before its import, onnxruntime starts a thread that reports to Microsoft.
# That thread also makes a forked worker hang on exit.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

__all__ = [
    "AnonymizedText",
    "ConfigurationError",
    "Conversation",
    "Deidentifier",
    "DetectionError",
    "Directory",
    "Hit",
    "InputError",
    "Item",
    "Policy",
    "PresidioKoError",
    "RestoredText",
    "SearchIndex",
    "Span",
    "Vault",
    "VaultError",
    "add_korean",
    "analyze_files",
    "anonymize_files",
    "create_analyzer",
    "register",
    "restore_files",
]

_MODULE_OF = {
    "AnonymizedText": "results",
    "ConfigurationError": "errors",
    "Conversation": "conversations.conversation",
    "Deidentifier": "deidentifier",
    "DetectionError": "errors",
    "Directory": "directory.resolving",
    "Hit": "search",
    "InputError": "errors",
    "Item": "results",
    "Policy": "policy",
    "PresidioKoError": "errors",
    "RestoredText": "results",
    "SearchIndex": "search",
    "Span": "spans",
    "Vault": "vault.vault",
    "VaultError": "vault.errors",
    "add_korean": "engines",
    "analyze_files": "runs.files",
    "anonymize_files": "runs.files",
    "create_analyzer": "engines",
    "register": "engines",
    "restore_files": "runs.files",
}


def load(**_options: Any) -> Any:
    """The hook that spaCy calls for `model_name: presidio_ko` in Presidio's YAML."""
    return import_module("presidio_ko.recognizers.nlp_engine").word_pipeline()


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'presidio_ko' has no attribute '{name}'")
    return getattr(import_module(f"presidio_ko.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
