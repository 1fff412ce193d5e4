"""`conf export`, judged by the engines that Presidio builds from its files."""

import subprocess
import sys
from importlib.resources import files

import pytest
import yaml
from presidio_analyzer import (
    AnalyzerEngineProvider,
    BatchAnalyzerEngine,
    Pattern,
    PatternRecognizer,
)
from presidio_anonymizer.entities import OperatorConfig
from typer.testing import CliRunner

import presidio_ko
from presidio_ko.cli import app
from presidio_ko.entities import DEFAULT_ENTITIES
from presidio_ko.errors import ConfigurationError, ModelError

pytestmark = pytest.mark.filterwarnings("ignore:NLP recognizer")

KOREAN = (
    "담당자 김하늘 과장은 2024년 3월 5일에 010-2345-6789로 전화했습니다. 국민은행 계좌 110123456789"
)
ENGLISH = "Alice Moore (212-555-0142) paid with 4111 1111 1111 1111 on 2024-03-05. Ticket TK-123456"
STOCK = files("presidio_analyzer") / "conf"
REGISTRY = r"""
supported_languages: [en]
recognizers:
  - {name: PhoneRecognizer, type: predefined, context: [fax]}
  - {name: DateRecognizer, type: predefined}
  - {name: CreditCardRecognizer, supported_languages: [en]}
  - name: Tickets
    supported_entity: TICKET
    patterns: [{name: ticket, regex: 'TK-\d{6}', score: 0.9}]
  - {name: Projects, supported_entity: PROJECT, deny_list: [푸른바다]}
"""


@pytest.fixture
def save(tmp_path):
    def save(content, name="base.yaml", encoding="utf-8"):
        (tmp_path / name).write_bytes(content.encode(encoding))
        return tmp_path / name

    return save


@pytest.fixture
def export(tmp_path):
    def export(*bases, folder="out", policy=None):
        options = [part for base in bases for part in ("--base", str(base))]
        options += ["--policy", str(policy)] if policy else []
        arguments = ["conf", "export", str(tmp_path / folder), *options]
        export.result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert export.result.exit_code == 0
        return tmp_path / folder / "analyzer.yaml"

    return export


def engine_from(*paths):
    presidio_ko.register()
    return AnalyzerEngineProvider(*paths).create_engine()


def found(engine, text, language="ko", **options):
    results = engine.analyze(text, language, **options)
    return sorted((r.entity_type, text[r.start : r.end], r.score) for r in results)


def types(*arguments, **options):
    return {entity for entity, _, _ in found(*arguments, **options)}


def test_korean_alone_finds_what_our_own_analyzer_finds(export):
    path = export()
    engine = engine_from(path)
    assert f"ANALYZER_CONF_FILE={path}\n" in export.result.stdout
    assert {"PERSON", "PHONE_NUMBER"} <= types(engine, KOREAN)
    assert found(engine, KOREAN) == found(presidio_ko.create_analyzer(), KOREAN)


@pytest.mark.parametrize("nlp_engine", ["spacy", "slim", "no_op"])
def test_korean_joins_the_stock_registry_and_english_is_unchanged(
    export, save, english_nlp, nlp_engine
):
    nlp = save(english_nlp.read_text().replace("name: spacy", f"name: {nlp_engine}"))
    bases = [STOCK / "default_analyzer.yaml", nlp, STOCK / "default_recognizers.yaml"]
    before = engine_from(*bases)
    # The stock image goes on naming its own NLP and registry files.
    after = engine_from(export(*bases), *bases[1:])

    assert {"CREDIT_CARD", "PHONE_NUMBER"} <= types(before, ENGLISH, "en")
    assert found(after, ENGLISH, "en") == found(before, ENGLISH, "en")
    assert sorted(r.name for r in after.get_recognizers("en")) == sorted(
        r.name for r in before.get_recognizers("en")
    )
    assert found(after, KOREAN) == found(presidio_ko.create_analyzer(), KOREAN)
    assert set(after.get_supported_entities("ko")) == set(DEFAULT_ENTITIES)


def test_the_users_patterns_serve_both_languages_and_context_words_survive(
    export, save, english_nlp
):
    registry = save(REGISTRY)
    before, after = (
        engine_from(None, english_nlp, registry),
        engine_from(export(registry, english_nlp)),
    )
    boosted = found(after, ENGLISH, "en", context=["fax"])
    assert boosted == found(before, ENGLISH, "en", context=["fax"]) != found(after, ENGLISH, "en")
    assert {"PERSON", "TICKET"} <= types(after, ENGLISH, "en")
    assert {"TICKET", "PROJECT"} <= types(after, "푸른바다 과제는 TK-123456 참고")


def test_stock_korean_recognizers_give_way_to_ours(export, save):
    base = save("""
supported_languages: [ko]
nlp_configuration: {nlp_engine_name: no_op, models: [{lang_code: ko, model_name: none}]}
recognizer_registry:
  recognizers:
    - {name: KrDriverLicenseRecognizer, supported_languages: [ko]}
    - {name: IbanRecognizer}
""")
    assert "KR_DRIVER_LICENSE" in types(engine_from(base), KOREAN)
    engine = engine_from(export(base))
    assert "KrDriverLicenseRecognizer no longer runs" in export.result.stderr
    assert found(engine, KOREAN) == found(presidio_ko.create_analyzer(), KOREAN)
    assert "IBAN_CODE" in engine.get_supported_entities("ko")


@pytest.mark.parametrize("merged", [False, True])
def test_an_opt_in_type_is_found_only_when_the_request_names_it(export, english_nlp, merged):
    engine = engine_from(export(*[english_nlp] * merged))
    assert "DATE_TIME" not in types(engine, KOREAN)
    assert types(engine, KOREAN, entities=["DATE_TIME"]) == {"DATE_TIME"}
    assert types(engine, KOREAN, entities=["DATE_TIME", "PHONE_NUMBER"]) == {
        "DATE_TIME",
        "PHONE_NUMBER",
    }


def test_the_settings_choose_entities_and_model(export, monkeypatch, tmp_path):
    path = export()
    monkeypatch.setenv("PRESIDIO_KO_ENTITIES", "PHONE_NUMBER,DATE_TIME")
    assert types(engine_from(path), KOREAN) == {"PHONE_NUMBER", "DATE_TIME"}
    monkeypatch.setenv("PRESIDIO_KO_MODEL", str(tmp_path / "missing"))
    with pytest.raises(ModelError, match="no model folder"):
        engine_from(path)


@pytest.mark.parametrize("merged", [False, True])
def test_batch_analyzer(export, english_nlp, merged):
    engine = BatchAnalyzerEngine(engine_from(export(*[english_nlp] * merged)))
    results = engine.analyze_iterator(
        ["연락처는 010-2345-6789입니다", "", "메일은hong@example.com으로"], "ko"
    )
    assert [[(r.entity_type, r.start, r.end) for r in each] for each in results] == [
        [("PHONE_NUMBER", 5, 18)],
        [],
        [("EMAIL_ADDRESS", 3, 19)],
    ]


def test_presidio_structured(export, tmp_path, key_file):
    structured = pytest.importorskip("presidio_structured")
    import pandas

    phones = ["010-2345-6789", "010-3456-7890"]
    table = pandas.DataFrame(
        {"phone": phones, "mail": ["a1@example.com", "b2@example.com"], "state": ["완료", "대기"]}
    )
    analysis = structured.PandasAnalysisBuilder(engine_from(export())).generate_analysis(
        table, language="ko"
    )
    assert analysis.entity_mapping == {"phone": "PHONE_NUMBER", "mail": "EMAIL_ADDRESS"}

    vault = presidio_ko.Vault(tmp_path / "vault.db", key_file=key_file)
    tokenize = OperatorConfig(
        "deterministic_tokenization", {"vault": vault, "entity_type": "PHONE_NUMBER"}
    )
    operators = {"PHONE_NUMBER": tokenize, "DEFAULT": OperatorConfig("suppression")}
    hidden = structured.StructuredEngine().anonymize(table, analysis, operators)
    assert list(hidden["mail"]) == ["[REMOVED]"] * 2
    assert all(token.startswith("TOK:") for token in hidden["phone"])
    assert presidio_ko.Deidentifier(vault=vault).restore(list(hidden["phone"])).text == phones


def test_an_export_as_the_base_changes_only_the_folder(export, save, english_nlp):
    first = export(save(REGISTRY), english_nlp, folder="first")
    second = export(first, folder="other")
    assert yaml.safe_load(second.read_text()) == yaml.safe_load(
        first.read_text().replace("/first/", "/other/")
    )


def test_a_base_is_never_the_target(export):
    path = export()
    with pytest.raises(ConfigurationError, match="one of your --base files"):
        export(path)


def test_an_edited_file_is_not_overwritten(export):
    path = export()
    assert export() == path
    path.write_text("# edited")
    with pytest.raises(ConfigurationError, match="exists and differs"):
        export()
    assert path.read_text() == "# edited"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp949"])
def test_files_saved_on_windows(export, save, encoding):
    windows = save(REGISTRY.replace("\n", "\r\n"), "windows.yaml", encoding)
    written = export(windows).read_bytes()
    assert written == export(save(REGISTRY)).read_bytes()
    assert written.isascii()


def test_defaults_and_unknown_classes_are_announced(export, save):
    path = export(save("recognizers: [{name: OurOwnRecognizer}]"))
    assert "NLP_CONF_FILE" in export.result.stderr
    assert "Recognizer 1 is not a class of Presidio's" in export.result.stderr
    entry = yaml.safe_load(path.read_text())["recognizer_registry"]["recognizers"][0]
    assert entry == {"name": "OurOwnRecognizer", "supported_languages": ["en"]}


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ([""], "is empty"),
        (["- 홍길동"], "not a Presidio configuration"),
        (["recognizers:\n\t- 홍길동"], "line 2, column 1"),
        (["suported_languages: [en]"], "Did you mean 'supported_languages'"),
        (["supported_languages: en"], "must be a list"),
        (["supported_languages: [en, no]"], "must be a list of codes"),
        (["supported_languages: [en, es]"], "No NLP model has the lang_code es"),
        (["nlp_engine_name: Spacy\nmodels: [{lang_code: en, model_name: x}]"], "mean 'spacy'"),
        (["default_score_threshold: 7"], "between 0"),
        (["recognizer_registry:"], "needs a list"),
        (["models: [{lang_code: en}]"], "nlp_engine_name"),
        (["nlp_engine_name: stanza\nmodels: [{lang_code: en, model_name: en}]"], "add_korean"),
        (
            ["recognizers: [{name: Staff, deny_list: [홍길동]}]"],
            "recognizer 1: .*supported_entity.*required",
        ),
        (
            ["recognizers: [{name: A, supported_entity: A, patterns: [{regex: 홍길동}]}]"],
            "name field",
        ),
        ([REGISTRY, REGISTRY], "second recognizer_registry"),
        ([REGISTRY, "supported_languages: [en, ko]"], "different supported_languages"),
    ],
)
def test_a_wrong_base_names_the_cause_and_writes_nothing(export, save, tmp_path, contents, message):
    with pytest.raises(ConfigurationError, match=message) as caught:
        export(*(save(content, f"{n}.yaml") for n, content in enumerate(contents)))
    assert "홍길동" not in str(caught.value)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("way", ["python", "alone", "merged", "not installed"])
def test_context_words_count_for_a_users_recognizer(way, export, english_nlp, monkeypatch):
    if way == "not installed":
        monkeypatch.setattr("presidio_ko.presidio_conf.export.is_package", lambda _: False)
    if way == "python":
        engine = presidio_ko.create_analyzer()
    else:
        engine = engine_from(export(*([english_nlp] if way == "merged" else [])))
    badge = Pattern("badge", r"(?<!\d)\d{5}(?!\d)", 0.1)
    engine.registry.add_recognizer(
        PatternRecognizer("BADGE", patterns=[badge], context=["사원증"], supported_language="ko")
    )
    options = {"entities": ["BADGE"], "score_threshold": 0.4}
    texts = [
        "😀 제 사원증은, 음... 48213입니다",
        "수량은 48213입니다",
        "사원증 가 나 다 라 마 바 48213",
    ]
    assert [types(engine, text, **options) for text in texts] == [{"BADGE"}, set(), set()]
    batch = BatchAnalyzerEngine(engine).analyze_iterator(texts, "ko", **options)
    assert list(map(len, batch)) == [1, 0, 0]


@pytest.mark.parametrize("merged", [False, True])
def test_a_policys_patterns_work_in_a_stock_analyzer(merged, export, save, english_nlp):
    policy = save(
        r"""patterns:
          LOAN_ID: {regex: '\bLN-\d{4}\b'}
          LOCKER: {regex: '\d{4}', context: [사물함]}""",
        "policy.yaml",
    )
    engine = engine_from(export(*([english_nlp] if merged else []), policy=policy))
    text = "LN-0012는 연체, ln-0013 아님. 사물함은 4821이고 2024년에 받음"
    assert found(engine, text, entities=["LOAN_ID", "LOCKER"]) == [
        ("LOAN_ID", "LN-0012", 1.0),
        ("LOCKER", "4821", 1.0),
    ]


def test_patterns_are_read_where_there_is_no_anonymizer():
    program = "import sys, presidio_ko.presidio_conf.export; sys.exit('presidio_anonymizer' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
