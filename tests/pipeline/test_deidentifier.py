import itertools
import re
import traceback

import pytest
from presidio_anonymizer import DeanonymizeEngine, OperatorConfig

from presidio_ko import (
    ConfigurationError,
    Deidentifier,
    DetectionError,
    InputError,
    Policy,
    PresidioKoError,
    Span,
)
from presidio_ko.operators.registry import register_operators
from presidio_ko.operators.rule import Rule
from presidio_ko.recognizers.combined import KoreanPiiRecognizer

TEXT = "성명: 김하늘\n연락처: 010-2345-6789\n주민등록번호: 900101-1234568\n메일: sky@hanbit.co.kr"
TWO_NAMES = "김철수 이영희", [Span(0, 3, "PERSON", 0.9), Span(4, 7, "PERSON", 0.8)]


def two_names(deid, **options):
    return deid.apply_many([TWO_NAMES[0]], [TWO_NAMES[1]], **options)[0]


@pytest.mark.parametrize(
    ("preset", "shapes"),
    [
        ("placeholder", ["<PERSON>", "<PHONE_NUMBER>", "<KR_RRN>", "<EMAIL_ADDRESS>"]),
        ("mask", [r"김\*늘", r"010-\*{4}-6789", r"900101-\*{7}", r"sk\*@hanbit.co.kr"]),
        ("rag", ["TOK:.{22}", r"010-\*{4}-6789", "HMAC:.{64}", "TOK:.{22}"]),
        ("llm", ["[가-힣]{3}_.{6}", "010-0.{8}_.{6}", "<KR_RRN>", "user.{13}@hanbit.co.kr"]),
    ],
)
def test_presets_end_to_end(vault, preset, shapes):
    result = Deidentifier(preset, vault=vault).anonymize(TEXT, document_id="d1")
    assert re.fullmatch(
        "성명: {}\n연락처: {}\n주민등록번호: {}\n메일: {}".format(*shapes), result.text
    )
    assert [result.text[item.start : item.end] for item in result.items] == [
        item.text for item in result.items
    ]
    assert (result.document_id, len(result.items)) == ("d1", 4)


def test_a_round_trip_restores_all_but_the_rrn(vault):
    deid = Deidentifier("llm", vault=vault)
    assert deid.restore(deid.anonymize(TEXT).text).text == TEXT.replace(
        "900101-1234568", "<KR_RRN>"
    )


@pytest.mark.parametrize(
    "operator", ["deterministic_tokenization", "faker_rewrite", "encryption", "hmac_sha256"]
)
def test_anonymizing_again_leaves_our_tokens_alone(vault, operator):
    deid = Deidentifier(
        Policy(operators={"DEFAULT": operator, "EMAIL_ADDRESS": "fpe_email"}), vault=vault
    )
    once = deid.anonymize(TEXT)
    assert deid.anonymize(once.text).text == once.text
    cell = once.items[0].text
    assert deid.apply_many([cell], [[Span(0, len(cell), "PERSON", 1.0)]])[0].text == cell


def test_a_look_alike_or_a_neighbour_of_a_token_is_still_scanned(vault):
    deid = Deidentifier(vault=vault)
    token = Deidentifier("rag", vault=vault).anonymize(TEXT).items[0].text
    assert "2345" not in deid.anonymize("ENC:010-2345-6789 TOK:010-2345-6789-abcdefgh").text
    assert deid.anonymize(f"{token}010-2345-6789").text == f"{token}<PHONE_NUMBER>"
    cell = f"김철수 {token} 이영희"
    assert (
        deid.apply_many([cell], [[Span(0, len(cell), "PERSON", 1.0)]])[0].text
        == f"<PERSON>{token}<PERSON>"
    )


def test_a_search_token_matches_spellings_and_never_restores(vault):
    deid = Deidentifier("rag", vault=vault.using(tenant="search"))
    values = ["010-2345-6789", "+82 10 2345 6789", "010-9999-6789"]
    results = deid.apply_many(
        values, [[Span(0, len(value), "PHONE_NUMBER", 1.0)] for value in values]
    )
    first, respelt, other = (result.items[0].search_token for result in results)
    assert first == respelt != other
    assert list(vault.audit_records())[-1]["action"] == "add_tenant"
    stored = deid.apply_many(
        values[:1],
        [[Span(0, 13, "PHONE_NUMBER", 1.0)]],
        rule_for=lambda *_: Rule("deterministic_tokenization"),
    )
    assert stored[0].text != first
    assert deid.restore(first).text == first


def test_allow_and_deny_lists_change_the_findings():
    deid = Deidentifier(
        Policy(allow=["김하늘"], deny={"ORGANIZATION": ["푸른숲"]}), entities="PERSON"
    )
    assert deid.anonymize("성명: 김하늘\n푸른숲에서").text == "성명: 김하늘\n<ORGANIZATION>에서"


def test_neighbouring_names_stay_apart_and_presidio_can_read_the_items(vault):
    result = two_names(Deidentifier("rag", vault=vault))
    register_operators()
    config = {"DEFAULT": OperatorConfig("deterministic_tokenization", {"vault": vault})}
    assert len(set(result.text.split())) == len(result.items) == 2
    assert DeanonymizeEngine().deanonymize(result.text, result.items, config).text == TWO_NAMES[0]


def test_presidios_own_operators_and_a_rule_for_one_finding():
    policy = Policy(
        operators={
            "PERSON": {"type": "mask", "masking_char": "#", "chars_to_mask": 2, "from_end": True}
        }
    )
    result = two_names(
        Deidentifier(policy),
        rule_for=lambda _, span: Rule("generalization") if span.start else None,
    )
    assert result.text == "김## [REMOVED]"
    assert [item.operator for item in result.items] == ["mask", "suppression"]
    with pytest.raises(ConfigurationError, match="keys new"):
        two_names(Deidentifier(), rule_for=lambda *_: Rule("encryption"))


def test_each_text_has_its_own_scope_unless_one_is_given():
    class Numbering(Rule):
        def apply(self, value, context):
            return str(context.scope.setdefault(value, len(context.scope)))

    def numbered(**options):
        findings = [[Span(0, 3, "PERSON", 1.0)]] * 2
        results = Deidentifier().apply_many(
            ["김철수", "이영희"], findings, rule_for=lambda *_: Numbering("redact"), **options
        )
        return [result.text for result in results]

    assert (numbered(), numbered(scope={})) == (["0", "0"], ["0", "1"])


def test_many_texts_are_lazy_in_order_and_stored_a_batch_at_a_time(vault):
    deid = Deidentifier("rag", vault=vault)
    deid = deid.using(vault=vault.using(tenant="batches"))
    texts = (f"user{number}@hanbit.co.kr" if number < 3 else "" for number in itertools.count())
    results = list(
        itertools.islice(deid.anonymize_many(texts, document_ids=map(str, itertools.count())), 4)
    )
    assert [
        r["counts"]
        for r in vault.audit_records()
        if (r["tenant"], r["action"]) == ("batches", "store")
    ] == [{"EMAIL_ADDRESS": 3}]
    assert [result.document_id for result in results] == ["0", "1", "2", "3"]
    assert deid.restore([result.text for result in results]).text == [
        *(f"user{n}@hanbit.co.kr" for n in range(3)),
        "",
    ]


def test_a_failure_returns_and_stores_nothing_and_quotes_nothing(vault, monkeypatch):
    def fail(*arguments):
        raise RuntimeError(str(arguments))

    policy = Policy(extends="rag", operators={"KR_RRN": {"type": "custom", "lambda": fail}})
    deid = Deidentifier(policy, vault=vault.using(tenant="failing"))
    with pytest.raises(PresidioKoError, match="'custom' failed") as in_operator:
        deid.anonymize(TEXT)
    monkeypatch.setattr(KoreanPiiRecognizer, "find_many", fail)
    with pytest.raises(DetectionError) as in_detection:
        deid.anonymize(TEXT)
    assert ("failing", "store") not in [(r["tenant"], r["action"]) for r in vault.audit_records()]
    for failure in (in_operator, in_detection):
        assert "900101" not in "".join(traceback.format_exception(failure.value))


def test_given_findings_are_checked_and_settled():
    deid = Deidentifier()
    for span in (Span(0, 9, "PERSON", 1.0), Span(2, 2, "PERSON", 1.0), Span(0, 1, "NAME", 1.0)):
        with pytest.raises(InputError):
            deid.apply_many(["김철수"], [[span]])
    overlapping = [Span(4, 7, "PERSON", 1.0), Span(0, 3, "PERSON", 1.0), Span(1, 3, "USER_ID", 1.0)]
    assert deid.apply_many([TWO_NAMES[0]], [overlapping])[0].text == "<PERSON> <PERSON>"


def test_bad_input_is_refused():
    deid = Deidentifier()
    for call in (
        lambda: deid.anonymize(None),
        lambda: deid.anonymize("가" * 20_000_001),
        lambda: list(deid.anonymize_many("한 문장")),
        lambda: list(deid.anonymize_many(["", ""], document_ids=["d1"])),
        lambda: deid.apply_many([""], []),
    ):
        with pytest.raises(InputError):
            call()
    assert deid.anonymize("").text == ""


def test_a_vault_is_checked_before_any_text(vault):
    with pytest.raises(ConfigurationError, match="must be a Vault"):
        Deidentifier("rag", vault="vault.db")
    with pytest.raises(ConfigurationError, match="needs a vault"):
        Deidentifier("rag", vault=vault).using(vault=None)


def test_the_environment_changes_nothing(monkeypatch):
    for name in ("POLICY", "ENTITIES", "MODEL", "VAULT"):
        monkeypatch.setenv(f"PRESIDIO_KO_{name}", "missing")
    assert Deidentifier().anonymize("010-2345-6789").text == "<PHONE_NUMBER>"


def test_no_repr_shows_a_value(vault):
    deid = Deidentifier(Policy(operators={"PERSON": "keep"}, allow=["김철수"]), vault=vault)
    assert "김철수" not in repr([deid, deid.policy, two_names(deid), deid.restore("김철수")])
