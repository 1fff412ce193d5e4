"""Add Korean to an analyzer configuration, and leave its other languages as they are."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from presidio_ko._support.validation import unknown
from presidio_ko.engines import LANGUAGE
from presidio_ko.errors import ConfigurationError
from presidio_ko.policy.patterns import OwnType
from presidio_ko.presidio_conf.reading import LANGUAGES, NLP, REGISTRY, Section, Tell, class_name
from presidio_ko.recognizers.combined import KoreanPiiRecognizer
from presidio_ko.recognizers.configured import ConfiguredKoreanRecognizer

_OURS = (ConfiguredKoreanRecognizer.__name__, KoreanPiiRecognizer.__name__)
# Ours finds these types too. Beside it they add overlapping findings, such as a driver's licence
# at score 1.0 on a bank account, and Presidio settles no overlaps between recognizers.
_SUPERSEDED = {
    "CreditCardRecognizer",
    "CryptoRecognizer",
    "EmailRecognizer",
    "IbanRecognizer",
    "IpRecognizer",
    "KrBrnRecognizer",
    "KrDriverLicenseRecognizer",
    "KrFrnRecognizer",
    "KrPassportRecognizer",
    "KrRrnRecognizer",
    "MacAddressRecognizer",
    "PhoneRecognizer",
    "UrlRecognizer",
    "UsSsnRecognizer",
}
_SPACY_ENGINES = ("spacy", "slim")
#: The names of our spaCy pipeline: the package, whose `load` spaCy calls, or a saved folder.
PIPELINE_PACKAGE, PIPELINE_FOLDER = "presidio_ko", "spacy_blank_ko"
_ENGINES = (*_SPACY_ENGINES, "no_op", "stanza", "transformers")


def with_korean(conf: Section, pipeline: str, tell: Tell) -> Section:
    """`conf`, serving `ko` too. If spaCy needs a model for it, that is `pipeline`."""
    former = conf[LANGUAGES]
    languages = list(dict.fromkeys([*former, LANGUAGE]))
    nlp = _nlp_with_korean(conf[NLP], former, pipeline, tell)

    kept = (_confined(each, former, tell) for each in conf[REGISTRY]["recognizers"])
    recognizers = [each for each in kept if each is not None]
    if not _runs_on_korean(recognizers, *_OURS):
        recognizers.append(_korean_entry(ConfiguredKoreanRecognizer.__name__))
    uses_ours = any(model["model_name"] == pipeline for model in nlp["models"])
    if uses_ours and not _runs_on_korean(recognizers, "SpacyRecognizer"):
        # Presidio adds a SpacyRecognizer to any language that has none. Its own would declare
        # DATE_TIME and ORGANIZATION, and so switch those opt-in types on for every request.
        recognizers.append({**_korean_entry("SpacyRecognizer"), "supported_entities": ["PERSON"]})

    if conf.get("default_score_threshold"):
        tell("default_score_threshold applies to Korean too: findings below it are dropped.")
    registry = {**conf[REGISTRY], LANGUAGES: list(languages), "recognizers": recognizers}
    rest = {key: value for key, value in conf.items() if key not in (LANGUAGES, NLP, REGISTRY)}
    return {LANGUAGES: languages, **rest, NLP: nlp, REGISTRY: registry}


def with_patterns(conf: Section, patterns: Mapping[str, OwnType], tell: Tell) -> Section:
    """`conf` with a stock pattern recognizer for each of a policy's own types."""
    tell("Only the policy's patterns are exported: a stock analyzer has no lists and no operators.")
    entries = {
        f"{name} (policy)": {
            "type": "custom",
            "supported_language": LANGUAGE,
            "supported_entity": name,
            "patterns": [{"name": name, "regex": own_type.expression.full, "score": 1.0}],
        }
        for name, own_type in patterns.items()
    }
    # An earlier export may be the base of this one.
    kept = [
        each
        for each in conf[REGISTRY]["recognizers"]
        if isinstance(each, str) or each.get("name") not in entries
    ]
    added = [{"name": name, **entry} for name, entry in entries.items()]
    return {**conf, REGISTRY: {**conf[REGISTRY], "recognizers": [*kept, *added]}}


def _nlp_with_korean(nlp: Section, former: list[str], pipeline: str, tell: Tell) -> Section:
    if nlp["nlp_engine_name"] == "no_op":
        if former == [LANGUAGE]:
            nlp = {**nlp, "nlp_engine_name": "spacy", "models": []}
        else:
            tell("The no_op engine cuts no words, so context words in a text will not count.")
    ours = (PIPELINE_PACKAGE, PIPELINE_FOLDER)  # an earlier export may be the base of this one
    models = [each for each in nlp["models"] if Path(str(each["model_name"])).name not in ours]
    served = [model["lang_code"] for model in models]
    if missing := [each for each in former if each not in (*served, LANGUAGE)]:
        raise ConfigurationError(
            f"No NLP model has the lang_code {', '.join(missing)}. Check 'models', or give your "
            "NLP file as --base too."
        )
    engine = nlp["nlp_engine_name"]
    if engine not in _ENGINES:
        raise unknown("nlp_engine_name", engine, _ENGINES)
    if LANGUAGE in served:
        if engine != "no_op":
            tell("Your NLP model for ko stays. What it finds may overlap our findings.")
    elif engine in (*_SPACY_ENGINES, "no_op"):
        name = pipeline if engine in _SPACY_ENGINES else "none"
        models.append({"lang_code": LANGUAGE, "model_name": name})
    else:
        raise ConfigurationError(
            "Korean can join only the NLP engines spacy, slim and no_op: the others would need a "
            "Korean model of their own. Export without --base and run a second analyzer, or call "
            "presidio_ko.add_korean(analyzer) in Python."
        )
    return {**nlp, "models": models}


def _confined(recognizer: Any, former: list[str], tell: Tell) -> Any:
    """Limit a recognizer's entry to the languages that it served before Korean was added.

    If ours finds its type, it no longer runs for Korean. Returns None if the entry should go.
    """
    name = class_name(recognizer)
    if name is None:
        return recognizer  # a user's pattern that names no language runs for Korean too
    if not recognizer.get("enabled", True):
        # Presidio removes every instance of a class that any entry disables.
        return None if name in _OURS else recognizer

    entry = dict(recognizer)
    if not entry.get(LANGUAGES):
        entry.pop("supported_language", None)  # Presidio ignores it for a class
        context = entry.pop("context", None)
        entry[LANGUAGES] = [
            {"language": each, "context": list(context)} if context else each for each in former
        ]
    if name in _SUPERSEDED and LANGUAGE in map(_code, entry[LANGUAGES]):
        tell(f"{name} no longer runs for ko: ours finds that type.")
        entry[LANGUAGES] = [each for each in entry[LANGUAGES] if _code(each) != LANGUAGE]
    return entry if entry[LANGUAGES] else None


def _runs_on_korean(recognizers: list[Any], *names: str) -> bool:
    return any(
        class_name(each) in names
        and each.get("enabled", True)
        and LANGUAGE in map(_code, each[LANGUAGES])
        for each in recognizers
    )


def _code(language: str | dict[str, str]) -> str:
    return language if isinstance(language, str) else language["language"]


def _korean_entry(name: str) -> Section:
    return {"name": name, "type": "predefined", LANGUAGES: [LANGUAGE]}
