import sys

import pytest

from presidio_ko import ConfigurationError


def test_an_integration_needs_its_library_only_when_used(monkeypatch):
    for library in ("langchain", "llama_index", "litellm"):
        monkeypatch.setitem(sys.modules, library, None)
    from presidio_ko.integrations import langchain, litellm, llama_index

    for module, extra in (
        (langchain, "langchain"),
        (llama_index, "llama-index"),
        (litellm, "litellm"),
    ):
        with pytest.raises(ConfigurationError, match=f"'{extra}' extra"):
            getattr(module, module.__all__[0])
        assert not hasattr(module, "Other")
