"""The systems under test, each behind one function from texts to findings.

This module is also imported by the peers' interpreter, so every other import is made on use.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Finding = tuple[int, int, str]
Detect = Callable[[Sequence[str]], list[list[Finding]]]

# A label that is not mapped keeps its name: it counts toward covered, and never as a false hit.
_SPACY_LABELS = {"PS": "PERSON", "LC": "LOCATION", "OG": "ORGANIZATION", "DT": "DATE_TIME"}
_KO_PII_LABELS = {
    "ACCOUNT": "KR_BANK_ACCOUNT",
    "ADDRESS": "LOCATION",
    "BUSINESS_REG": "KR_BRN",
    "CARD": "CREDIT_CARD",
    "CORP_REG": "KR_CRN",
    "DRIVER_LICENSE": "KR_DRIVER_LICENSE",
    "DT_BIRTH": "DATE_OF_BIRTH",
    "EDUCATION": "ORGANIZATION",
    "EMAIL": "EMAIL_ADDRESS",
    "FAX": "PHONE_NUMBER",
    "FRN": "KR_FRN",
    "IP": "IP_ADDRESS",
    "MEDICAL_INSURANCE": "KR_HEALTH_INSURANCE",
    "NATIONALITY": "LOCATION",
    "PASSPORT": "KR_PASSPORT",
    "PHONE": "PHONE_NUMBER",
    "POSTAL_CODE": "KR_POSTAL_CODE",
    "RRN": "KR_RRN",
    "VEHICLE": "KR_VEHICLE_PLATE",
}
_MASKINGTAPE_LABELS = {
    "account": "KR_BANK_ACCOUNT",
    "address": "LOCATION",
    "birth_date": "DATE_OF_BIRTH",
    "biz_reg": "KR_BRN",
    "card": "CREDIT_CARD",
    "driver_license": "KR_DRIVER_LICENSE",
    "email": "EMAIL_ADDRESS",
    "name": "PERSON",
    "passport": "KR_PASSPORT",
    "phone": "PHONE_NUMBER",
    "rrn": "KR_RRN",
}


def _one_call_a_text(detect: Callable[[str], list[Finding]]) -> Detect:
    return lambda texts: [detect(text) for text in texts]


def _load_ours(model: str | None = None) -> Detect:
    from presidio_ko import create_analyzer

    # The sets score ORGANIZATION, which is opt-in; speed is measured with the same settings.
    analyzer = create_analyzer(model=model, entities="all", threads=1)
    return _one_call_a_text(
        lambda text: [(r.start, r.end, r.entity_type) for r in analyzer.analyze(text, "ko")]
    )


def _load_ours_batched(threads: int, model: str | None = None) -> Detect:
    from presidio_ko import Deidentifier

    detector = Deidentifier(model=model, entities="all", threads=threads)
    return lambda texts: [[span[:3] for span in spans] for spans in detector.analyze_many(texts)]


def _load_baseline(network: str) -> Detect:
    from benchmarks.detectors.baseline import Baseline

    baseline = Baseline(Path(network))

    def detect(text: str) -> list[Finding]:
        baseline.run(len(text))
        return []  # random weights find nothing; only its time counts

    return _one_call_a_text(detect)


def _load_stock_presidio() -> Detect:
    import tldextract
    from presidio_analyzer import AnalyzerEngine, RecognizerRegistry
    from presidio_analyzer import predefined_recognizers as stock
    from presidio_analyzer.nlp_engine import NerModelConfiguration, SpacyNlpEngine

    # Its e-mail check would otherwise download the public suffix list while being timed.
    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)
    engine = SpacyNlpEngine(
        [{"lang_code": "ko", "model_name": "ko_core_news_lg"}],
        NerModelConfiguration(
            model_to_presidio_entity_mapping=_SPACY_LABELS, labels_to_ignore=["QT", "TI"]
        ),
    )
    engine.load()
    names = "KrRrn KrFrn KrBrn KrPassport KrDriverLicense Spacy Email CreditCard Ip Url Date"
    recognizers = [
        *(getattr(stock, f"{name}Recognizer")(supported_language="ko") for name in names.split()),
        stock.PhoneRecognizer(supported_language="ko", supported_regions=["KR"]),
    ]
    registry = RecognizerRegistry(recognizers, supported_languages=["ko"])
    analyzer = AnalyzerEngine(registry, engine, supported_languages=["ko"])

    def detect(text: str) -> list[Finding]:
        found = [(r.start, r.end, r.entity_type) for r in analyzer.analyze(text, "ko")]
        # It reports an address's domain as a URL too. Its anonymizer drops those, and so do we.
        emails = [range(start, end) for start, end, label in found if label == "EMAIL_ADDRESS"]
        return [f for f in found if f[2] != "URL" or not any(f[0] in each for each in emails)]

    return _one_call_a_text(detect)


def _load_ko_pii() -> Detect:
    # Every candidate counts. Its Anonymizer's default mode keeps fewer, and so covers less.
    from ko_pii import detect_all

    return _one_call_a_text(
        lambda text: [
            (d.start, d.end, _KO_PII_LABELS.get(d.label, d.label)) for d in detect_all(text)
        ]
    )


def _load_maskingtape() -> Detect:
    from maskingtape import Pipeline

    pipeline = Pipeline()

    def label(detection: Any) -> str:
        # It has one label for residents and foreigners; the seventh digit tells them apart.
        seventh = "".join(filter(str.isdigit, detection.text))[6:7]
        if detection.kind == "rrn" and seventh in ("5", "6", "7", "8"):
            return "KR_FRN"
        return _MASKINGTAPE_LABELS.get(detection.kind, detection.kind)

    return _one_call_a_text(lambda text: [(d.start, d.end, label(d)) for d in pipeline.scan(text)])


@dataclass(frozen=True)
class System:
    name: str
    load: Callable[..., Detect]
    # Distributions that must be installed; their versions are reported.
    packages: tuple[str, ...]


OURS = System("presidio-ko", _load_ours, ("presidio-ko", "presidio-analyzer", "onnxruntime"))
OURS_BATCHED = System("presidio-ko, batched", _load_ours_batched, ("presidio-ko",))
BASELINE = System("Veil-sized baseline", _load_baseline, ("onnxruntime",))
PEERS = (
    System(
        "Presidio + spaCy", _load_stock_presidio, ("presidio-analyzer", "spacy", "ko_core_news_lg")
    ),
    System("ko-pii", _load_ko_pii, ("ko-pii",)),
    System("maskingtape", _load_maskingtape, ("maskingtape",)),
)
SYSTEMS = {system.name: system for system in (OURS, OURS_BATCHED, BASELINE, *PEERS)}
