"""Join Presidio's three kinds of file into one configuration, as its analyzer would."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml
from presidio_analyzer.input_validation import ConfigurationValidator
from presidio_analyzer.recognizer_registry.recognizers_loader_utils import RecognizerListLoader
from pydantic import ValidationError

from presidio_ko._support.text_files import read_text
from presidio_ko._support.validation import unknown
from presidio_ko.errors import ConfigurationError

Section = dict[str, Any]
Tell = Callable[[str], None]

NLP, REGISTRY, LANGUAGES = "nlp_configuration", "recognizer_registry", "supported_languages"
_ANALYZER = "analyzer"
_ANALYZER_KEYS = (LANGUAGES, "default_score_threshold", "context_aware_enhancer", NLP, REGISTRY)
_VARIABLE_AND_DEFAULT = {
    NLP: ("NLP_CONF_FILE", "default.yaml"),
    REGISTRY: ("RECOGNIZER_REGISTRY_CONF_FILE", "default_recognizers.yaml"),
}


def read_configuration(paths: Iterable[Path], tell: Tell) -> Section:
    """A checked analyzer configuration that has its languages and both inline sections."""
    given: dict[str, Section] = {}
    for path in paths:
        kind, content = _read_file(path, tell)
        if kind in given:
            raise ConfigurationError(f"{path} is a second {kind} file. Give one of each kind.")
        given[kind] = content

    analyzer = given.pop(_ANALYZER, {})
    for kind, (variable, default) in _VARIABLE_AND_DEFAULT.items():
        if kind in analyzer and kind in given:
            tell(f"The analyzer file has its own {kind}, so the separate file is not used.")
            del given[kind]
        elif kind not in analyzer and kind not in given:
            tell(f"Using Presidio's default {kind}. If you set {variable}, give it as --base too.")
            shipped = files("presidio_analyzer") / "conf" / default
            analyzer[kind] = yaml.safe_load(shipped.read_bytes())

    conf = {**analyzer, **given}
    registry_languages = given.get(REGISTRY, {}).get(LANGUAGES)
    conf[LANGUAGES] = analyzer.get(LANGUAGES) or registry_languages or ["en"]
    if registry_languages and set(registry_languages) != set(conf[LANGUAGES]):
        raise ConfigurationError(f"The analyzer and registry files list different {LANGUAGES}.")
    return conf


def class_name(recognizer: Section | str) -> str | None:
    """The class that a registry entry names. None for patterns, and for a bare string."""
    if isinstance(recognizer, str):
        return None
    is_custom = recognizer.get("type") == "custom" or recognizer.keys() & {"patterns", "deny_list"}
    return None if is_custom else recognizer.get("class_name") or recognizer.get("name")


def _read_file(path: Path, tell: Tell) -> tuple[str, Section]:
    text = read_text(path, "base file")
    try:
        content = yaml.safe_load(text)
    except (yaml.YAMLError, ValueError) as error:
        # The library's message quotes the line, which may hold a name from a deny list.
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        raise ConfigurationError(
            f"{path} is not one valid YAML document{where}. Indent with spaces, and put "
            "regular expressions in single quotes."
        ) from None
    if not isinstance(content, dict) or not content:
        raise ConfigurationError(f"{path} is empty, or is not a Presidio configuration.")

    with _explained(str(path)):
        if content.keys() & {"nlp_engine_name", "models"}:
            return NLP, ConfigurationValidator.validate_nlp_configuration(content)
        if "recognizers" in content:
            _check_registry(content, tell)
            return REGISTRY, content
        _check_analyzer(content, tell)
        return _ANALYZER, content


def _check_analyzer(content: Section, tell: Tell) -> None:
    for key in content.keys() - set(_ANALYZER_KEYS):
        raise unknown("key", key, _ANALYZER_KEYS)
    _check_languages(content)
    ConfigurationValidator.validate_analyzer_configuration(
        {key: value for key, value in content.items() if key != REGISTRY}
    )
    if REGISTRY in content:
        _check_registry(content[REGISTRY], tell)


def _check_languages(section: Section) -> None:
    languages = section.get(LANGUAGES, [])
    if not isinstance(languages, list) or not all(isinstance(each, str) for each in languages):
        raise ConfigurationError(f"{LANGUAGES} must be a list of codes, such as [en, 'no'].")


def _check_registry(registry: object, tell: Tell) -> None:
    if not isinstance(registry, dict) or not isinstance(registry.get("recognizers"), list):
        raise ConfigurationError("The registry needs a list under 'recognizers'.")
    _check_languages(registry)

    def check(recognizer: object) -> None:
        ConfigurationValidator.validate_recognizer_registry_configuration(
            {**registry, LANGUAGES: registry.get(LANGUAGES) or ["en"], "recognizers": [recognizer]}
        )

    check("any")  # the registry's own keys
    known = {each.__name__ for each in RecognizerListLoader.get_all_existing_recognizers()}
    for number, recognizer in enumerate(registry["recognizers"], 1):
        with _explained(f"recognizer {number}"):
            if not isinstance(recognizer, dict | str):
                raise ConfigurationError("It must be a mapping with a 'name'.")
            if isinstance(recognizer, dict) and class_name(recognizer) not in (None, *known):
                # It may be the user's own class, which only their application imports.
                tell(f"Recognizer {number} is not a class of Presidio's. Import it before use.")
                recognizer = {**recognizer, "class_name": "PatternRecognizer"}
            check(recognizer)


@contextmanager
def _explained(place: str) -> Iterator[None]:
    """Report what Presidio's validators found, without the values that they quote."""
    try:
        yield
    except ConfigurationError as error:
        raise ConfigurationError(f"{place}: {error}") from None
    except (ValueError, TypeError) as error:
        reason = str(error)
        if isinstance(error.__cause__, ValidationError):
            first = error.__cause__.errors(include_input=False, include_url=False)[0]
            key = next((part for part in first["loc"] if part != "recognizers"), None)
            reason = first["msg"].removeprefix("Value error, ").partition(": ")[0]
            reason = f"'{key}': {reason}" if key else reason
        raise ConfigurationError(f"{place}: {reason.rstrip('.')}.") from None
