import pytest

from presidio_ko import ConfigurationError, Deidentifier, DetectionError, Policy, Vault
from presidio_ko.policy import expressions
from presidio_ko.policy.screening import Screening
from presidio_ko.spans import Span

PATTERNS = {
    "LOAN_ID": {"regex": r"LN-\d{4}-\d{6}", "label": "대출번호"},
    "LOCKER": {"regex": r"\d{4}", "context": ["사물함"]},
}


def found(text, spans=(), **keys):
    screened = Screening(Policy(**keys)).apply(text, list(spans))
    return [text[span.start : span.end] for span in screened]


def marked(text, entity, *values):
    return [Span(text.index(v), text.index(v) + len(v), entity, 0.8) for v in values]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("대출LN-2024-000123은 만기", ["LN-2024-000123"]),
        ("ＬＮ－２０２４－０００１２３", ["ＬＮ－２０２４－０００１２３"]),
        ("ln-2024-000123, XLN-2024-000123, LN-2024-0001234", []),
        ("사물함은 4821이고 2024년에 받았다", ["4821"]),
        ("4821번 사물함", ["4821"]),
        ("사물함 4821, 4822", ["4821", "4822"]),
        ("사물함 번호가 뭐예요?\n고객: 4821이요", ["4821"]),
        ("사물함이 없다. 2024년 예산, 사물함 482100", []),
    ],
)
def test_a_pattern_finds_whole_values_with_particles_and_context(text, values):
    assert found(text, patterns=PATTERNS) == values


@pytest.mark.parametrize(
    ("source", "text", "values"),
    [
        (r"\bEMP\d{3}\b", "사번EMP123이 EMP124_x", ["EMP123"]),
        (r"\b푸른[가-힣]\b", "푸른숲은 푸른숲길", ["푸른숲"]),
        (r"(?i)emp\d{3}", "EMP123", ["EMP123"]),
        (r"(\d)\1-[\b\d]", "33-4 34-4", ["33-4"]),
        (r"①②-\d", "①②-3", ["①②-3"]),
    ],
)
@pytest.mark.parametrize("context", [[], ["코드"]])
def test_an_expression_means_what_its_writer_meant(source, text, values, context):
    assert found(f"코드 {text}", patterns={"CODE": {"regex": source, "context": context}}) == values


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"patterns": {"A": {"regex": "김하늘("}}}, "patterns.A: .*not valid at character"),
        ({"patterns": {"A": r"\d*"}}, "empty text"),
        ({"patterns": {"A": "\bA\b"}}, "single quotes"),
        ({"patterns": {"A": "((a{1000}){1000}){1000}"}}, "too large"),
        ({"patterns": {"A": {"regexp": "a"}}}, "Did you mean 'regex'"),
        ({"patterns": {"A": {"regex": "a", "level": "L9"}}}, "level"),
        ({"patterns": {"A": {"regex": "a", "context": [" "]}}}, "context"),
        ({"patterns": {"loan": "a"}}, "capitals"),
        ({"patterns": {"PERSON": "a"}}, "built-in"),
        ({"patterns": {"DEFAULT": "a"}}, "taken"),
        ({"allow": ["a", {"regex": "김하늘["}]}, "allow, entry 2"),
        ({"deny": {"PERSON": [{"pattern": "a"}]}}, "deny.PERSON, entry 1"),
        ({"min_score": 60}, "min_score"),
        ({"min_score": float("nan")}, "min_score"),
    ],
)
def test_a_bad_entry_is_an_error_on_loading(keys, message):
    with pytest.raises(ConfigurationError, match=message) as error:
        Policy(**keys)
    assert "김하늘" not in str(error.value)


def test_an_expression_that_runs_too_long_fails_the_call(monkeypatch):
    monkeypatch.setattr(expressions, "SECONDS", 0.05)
    deid = Deidentifier(Policy(patterns={"SLOW": r"(가|가가)+\d"}), entities="SLOW")
    with pytest.raises(DetectionError, match=r"patterns\.SLOW") as error:
        deid.anonymize("가" * 80)
    assert "가" not in str(error.value)


def test_allow_takes_an_expression_and_frees_no_neighbour():
    text = "김하늘 02-2133-1234, 02-2134-1234, sky@corp.example"
    spans = marked(text, "GENERIC_ID", "김하늘", "02-2133-1234", "02-2134-1234", "sky@corp.example")
    allow = [{"regex": r"^02-2133-\d{4}$"}, {"regex": r".*@corp\.example"}, r"02-2134-\d{4}"]
    assert found(text, spans, allow=allow) == ["김하늘", "02-2134-1234"]


def test_deny_takes_an_expression_and_wins():
    keys = {"deny": {"EMPLOYEE_ID": [{"regex": r"K\d{3}"}]}, "allow": ["K123"]}
    assert found("K123과 K124", **keys) == ["K123", "K124"]


@pytest.mark.parametrize(
    ("text", "places", "hidden"),
    [
        (
            "미국, 서울특별시, 경기도 성남시 분당구",
            ["미국", "서울특별시", "경기도 성남시 분당구"],
            [],
        ),
        ("수원에서 뉴욕으로", ["수원", "뉴욕"], []),
        ("서울 강남구 역삼동", ["서울 강남구", "역삼동"], ["서울 강남구", "역삼동"]),
        ("부산에서 서울역까지", ["부산", "서울역"], ["서울역"]),
        ("서울 중구 세종대로 110", ["서울 중구 세종대로 110"], ["서울 중구 세종대로 110"]),
    ],
)
def test_keep_regions_leaves_only_regions_that_stand_alone(text, places, hidden):
    assert found(text, marked(text, "LOCATION", *places), keep_regions=True) == hidden
    assert found(text, marked(text, "LOCATION", *places)) == places


def test_disclosure_gives_one_mark_and_can_be_extended():
    text = "부산광역시 민원: 010-2345-6789, 서울 중구 세종대로 110"
    assert Deidentifier("disclosure").anonymize(text).text == "부산광역시 민원: ■■■, ■■■"
    assert Policy(extends="disclosure").keep_regions
    assert not Policy(extends="disclosure", keep_regions=False).keep_regions


def test_a_finding_below_min_score_hides_no_surer_one_inside_it():
    deid = Deidentifier(Policy(min_score=0.7), entities="URL,PHONE_NUMBER")
    assert deid.anonymize("example.com/?a=010-2345-6789").text == "example.com/?a=<PHONE_NUMBER>"


def test_an_own_type_follows_its_level_and_label(tmp_path):
    path = tmp_path / "bank.yaml"
    path.write_text(
        "patterns:\n  LOAN_ID: {regex: 'LN-\\d{4}', label: 대출번호, level: L2}\n"
        "operators: {L2: pseudonym}\n",
        "utf-8",
    )
    result = Deidentifier(path).anonymize("LN-0001과 LN-0002, LN-0001")
    assert result.text == "[대출번호1]과 [대출번호2], [대출번호1]"


@pytest.mark.parametrize("preset", ["rag", "llm"])
def test_an_own_type_restores_and_is_erased(tmp_path, preset):
    with Vault(tmp_path / "vault.db", key=bytes(range(32))) as vault:
        deid = Deidentifier(Policy(extends=preset, patterns=PATTERNS), vault=vault)
        safe = deid.anonymize("LN-2024-000123 연체").text
        assert "000123" not in safe
        assert deid.restore(safe, entities="LOAN_ID").text == "LN-2024-000123 연체"
        assert vault.erase("LN-2024-000123") == 1
        assert deid.restore(safe).unresolved == 1


def test_records_follow_patterns_allow_and_regions():
    policy = Policy(patterns=PATTERNS, allow=[{"regex": r"02-2133-\d{4}"}], keep_regions=True)
    record = {"대출번호": "24/123", "사물함": "4821", "전화": "02-2133-1234", "주소": "서울특별시"}
    (safe,) = Deidentifier(policy).anonymize_records([record])
    assert safe == {**record, "대출번호": "<LOAN_ID>", "사물함": "<LOCKER>"}


def test_each_key_changes_the_fingerprint():
    variants = [
        {},
        {"patterns": {"A": "a"}},
        {"patterns": {"A": "b"}},
        {"allow": [{"regex": "a"}]},
        {"deny": {"PERSON": [{"regex": "a"}]}},
        {"deny": {"PERSON": [{"regex": "b"}]}},
        {"keep_regions": True},
        {"min_score": 0.6},
    ]
    assert len({Policy(**keys).fingerprint for keys in variants}) == len(variants)
