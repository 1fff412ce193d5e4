import traceback

import pytest

from presidio_ko import ConfigurationError, Deidentifier, Policy
from presidio_ko.operators.registry import RESTORERS
from presidio_ko.policy import PRESETS

EXAMPLE = """\
# 고객 상담 기록
extends: mask
operators:
  PHONE_NUMBER: {type: suppression}
allow: [이순신, 0212345670, no]
deny:
  PERSON: [조복례]
"""


@pytest.fixture
def load(tmp_path):
    def run(text, encoding="utf-8"):
        (tmp_path / "policy.yaml").write_bytes(text.encode(encoding))
        return Policy.load(tmp_path / "policy.yaml")

    return run


def operators(policy, *entities):
    return [policy.rule_for(entity).operator for entity in entities]


def test_the_entity_beats_its_level_and_the_level_beats_default():
    policy = Policy(operators={"DEFAULT": "redact", "L1": "suppression", "KR_RRN": "keep"})
    assert operators(policy, "KR_RRN", "KR_FRN", "PERSON") == ["keep", "suppression", "redact"]


def test_any_own_rule_beats_every_extended_one():
    policy = Policy(extends="rag", operators={"L1": "suppression"})
    assert operators(policy, "KR_RRN", "LOCATION") == ["suppression", "generalization"]
    assert not Policy(extends="rag", operators={"DEFAULT": "redact"}).needs_vault


def test_an_entity_without_a_rule_gets_the_placeholder():
    assert operators(Policy(operators={"PERSON": "keep"}), "KR_RRN", "AGE") == ["replace"] * 2


@pytest.mark.parametrize("preset", PRESETS)
def test_no_preset_lets_a_registration_number_or_secret_be_restored(preset):
    unsafe = {restorer.NAME for restorer in RESTORERS} | {"keep", "encrypt"}
    assert unsafe.isdisjoint(operators(Policy.load(preset), "KR_RRN", "KR_FRN", "SECRET"))


def test_naming_an_entity_switches_it_on_and_naming_a_level_does_not():
    policy = Policy(
        operators={"AGE": "range_generalization", "L5": "redact"}, deny={"ORGANIZATION": ["한빛"]}
    )
    assert set(Deidentifier(policy, entities="PERSON").entities) == {
        "PERSON",
        "AGE",
        "ORGANIZATION",
    }


def test_fields_bind_a_type_or_a_rule_or_keep():
    policy = Policy(
        fields={
            "Customer Name": "PERSON",
            "비고": "keep",
            "사번": {"entity": "EMPLOYEE_ID", "type": "hmac_sha256"},
        }
    )
    assert (policy.field("customer_name").entity_type, policy.field("customer_name").rule) == (
        "PERSON",
        None,
    )
    assert policy.field(" 비 고").keep
    assert (policy.field("사번").entity_type, policy.field("사번").rule.operator) == (
        "EMPLOYEE_ID",
        "hmac_sha256",
    )
    assert policy.field("주소") is None
    assert policy.needs_vault


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
def test_a_file_as_windows_saves_it_is_the_same_policy(load, encoding):
    same = Policy(
        extends="mask",
        operators={"PHONE_NUMBER": "suppression"},
        allow=["no", "0212345670", "이순신"],
        deny={"PERSON": ["조복례"]},
    )
    assert load(EXAMPLE.replace("\n", "\r\n"), encoding).fingerprint == same.fingerprint


def test_the_fingerprint_follows_every_change(load):
    changes = [
        ("mask", "placeholder"),
        ("suppression", "redact"),
        ("이순신", "유관순"),
        ("조복례", "조복순"),
        ("# 고객", "fields: {a: keep} #"),
        ("# 고객", "metadata: [team] #"),
        ("", ""),
    ]
    assert len({load(EXAMPLE.replace(*change)).fingerprint for change in changes}) == len(changes)


def test_a_list_can_be_a_file_beside_the_policy(load, tmp_path):
    (tmp_path / "roster.txt").write_bytes(
        '조복례\r\n\r\n "Kim, Sky",\r\n 김철수 ;\r\n'.encode("utf-8-sig")
    )
    assert load("deny: {PERSON: {file: roster.txt}}").deny == {
        "PERSON": {"조복례", "Kim, Sky", "김철수"}
    }
    (tmp_path / "roster.txt").write_text("조복례,영업팀", encoding="utf-8")
    with pytest.raises(ConfigurationError, match=r"Line 1 .* several columns"):
        load("deny: {PERSON: {file: roster.txt}}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("operator: {}", "Did you mean 'operators'"),
        ("extends:", "'extends' is empty"),
        ("extends: rga", "Did you mean 'rag'"),
        ("operators: {person: redact}", "Did you mean 'PERSON'"),
        ("operators: {PERSON: {type: supression}}", "Did you mean 'suppression'"),
        ("operators: {PERSON: {type: replace, new_valu: 조복례}}", "Did you mean 'new_value'"),
        (
            "operators: {LOCATION: {type: generalization, level: 조복례}}",
            "operators.LOCATION: Wrong option 'level'",
        ),
        ("operators: {PERSON: {type: mask}}", "masking_char"),
        ("operators: {PERSON: {type: encrypt, key: 조복례}}", "key must be of length"),
        ("operators: {PERSON: {level: 1}}", "needs a 'type'"),
        ("operators: {PERSON: [조복례]}", "operators.PERSON: A rule needs a 'type'"),
        ("operators: {PERSON: }", "operators.PERSON: A rule needs a 'type'"),
        ("operators: {이름: redact}", "Did you mean 'PERSON'"),
        ("operators: {PERSON: tokenization}", "Did you mean 'deterministic_tokenization'"),
        ("operators: {PERSON: {type: hash, salt: 조복례}}", "Salt must be"),
        ("operators:\n  L1:\n    type: partial_masking\n    pattern: ##****", "in quotes"),
        ("operators:\n  PERSON: redact\n  PERSON: keep", "line 3 is repeated"),
        ("fields: {성명: PERSN}", "Did you mean 'PERSON'"),
        ("deny: [조복례]", "by entity"),
        ("deny: {조복례: [a]}", "Unknown entity"),
        ("deny: {PERSON: {file: missing.txt}}", "No such file"),
        ("allow: 조복례", "Wrong key 'allow'"),
        ("allow: [조복례\ndeny: [", "not valid YAML at line 2"),
        ("allow: &a [x]\ndeny: {PERSON: *a}", "aliases"),
        pytest.param("allow: " + "[" * 50 + "]" * 50, "nested", id="deep"),
        ("", "empty"),
    ],
)
def test_a_wrong_policy_names_the_cause_and_no_value(load, text, message):
    with pytest.raises(ConfigurationError, match=message) as failure:
        load(text)
    assert "조복례" not in "".join(traceback.format_exception(failure.value))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("maks", "Did you mean 'mask'"),
        ("", "Unknown preset"),
        ("missing.yaml", "No such file"),
        ("rag", "keys new"),
    ],
)
def test_a_policy_that_cannot_run_fails_before_any_text(source, message):
    with pytest.raises(ConfigurationError, match=message):
        Deidentifier(source)
