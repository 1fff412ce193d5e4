"""What programs may import: it keeps working, and it is documented."""

import inspect
import re
from importlib import import_module
from pathlib import Path

import pytest

import presidio_ko

API_PAGE = (Path(__file__).parents[1] / "docs" / "api.md").read_text("utf-8")

# Every path that a release has shown in its docs, examples, packaging or Docker files.
RELEASED = {
    "presidio_ko": """ConfigurationError Deidentifier DetectionError InputError Policy PresidioKoError
        SearchIndex Span Vault VaultError add_korean analyze_files anonymize_files create_analyzer
        register restore_files""",
    "presidio_ko.cli": "main",
    "presidio_ko.gunicorn": "nworkers_changed post_worker_init",
    "presidio_ko.korean.field_names": "entity_of_field",
    "presidio_ko.recognizers.rules": "KoreanRulesRecognizer",
    "presidio_ko.results": "AnonymizedText",
    "presidio_ko.spark": "anonymize_column anonymize_rows",
}


@pytest.mark.parametrize(
    ("module", "name"),
    [(module, name) for module, names in RELEASED.items() for name in names.split()],
)
def test_a_released_import_path_still_works(module, name):
    assert callable(getattr(import_module(module), name))


def test_each_rule_family_is_still_a_presidio_recognizer():
    from presidio_analyzer import EntityRecognizer

    from presidio_ko.recognizers.rules import RULE_FAMILIES

    assert len(RULE_FAMILIES) >= 15
    assert all(isinstance(family(), EntityRecognizer) for family in RULE_FAMILIES)


def test_the_recognizer_that_exported_yaml_names_is_still_found():
    from presidio_analyzer.recognizer_registry.recognizers_loader_utils import RecognizerListLoader

    presidio_ko.register()
    found = RecognizerListLoader.get_existing_recognizer_cls("ConfiguredKoreanRecognizer")
    assert found.__module__.startswith("presidio_ko.")


@pytest.mark.parametrize("name", presidio_ko.__all__)
def test_an_exported_name_has_a_docstring_and_is_on_the_api_page(name):
    assert getattr(presidio_ko, name).__doc__
    assert re.search(rf"`{name}\b", API_PAGE)


def public_functions():
    """The exported functions and constructors, and the methods that the API page lists."""
    yield import_module("presidio_ko.spark").anonymize_column
    yield import_module("presidio_ko.spark").anonymize_rows
    for name in presidio_ko.__all__:
        exported = getattr(presidio_ko, name)
        if inspect.isfunction(exported):
            yield exported
        elif name in ("Deidentifier", "Policy", "SearchIndex", "Vault"):
            yield exported
            for method, function in inspect.getmembers(exported, inspect.isroutine):
                if f".{method}(" in API_PAGE:
                    yield function


@pytest.mark.parametrize("function", list(public_functions()), ids=lambda each: each.__qualname__)
def test_a_public_function_describes_each_parameter(function):
    docstring = inspect.getdoc(function)
    assert docstring
    described = set(re.findall(r"(?m)^    (\w+): ", docstring))
    assert set(inspect.signature(function).parameters) - {"self"} == described
