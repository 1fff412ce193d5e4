import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from presidio_anonymizer import AnonymizerEngine
from presidio_anonymizer.services.app_entities_convertor import AppEntitiesConvertor as Convertor

TEXT = "김철수 이영희 010-2345-6789"
KEY = "0123456789abcdef"


def result(entity_type, start, end, score=0.8):
    return {"entity_type": entity_type, "start": start, "end": end, "score": score}


RESULTS = [result("PERSON", 0, 3), result("PERSON", 4, 7), result("PHONE_NUMBER", 8, 21)]


def anonymize(client, anonymizers=None, results=RESULTS, text=TEXT, headers=None):
    body = {"text": text, "analyzer_results": results, "anonymizers": anonymizers}
    return client.post("/anonymize", json=body, headers=headers)


def by_presidio(anonymizers, results=RESULTS, text=TEXT):
    operators = Convertor.operators_config_from_json(json.loads(json.dumps(anonymizers)))
    findings = Convertor.analyzer_results_from_json(results)
    return json.loads(AnonymizerEngine().anonymize(text, findings, operators).to_json())


@pytest.mark.parametrize(
    "anonymizers",
    [
        {"DEFAULT": {"type": "replace", "new_value": "비공개"}},
        {"PERSON": {"type": "redact", "new_value": "ignored"}},
        {"DEFAULT": {"type": "mask", "masking_char": "*", "chars_to_mask": 4, "from_end": True}},
        {"PERSON": {"type": "keep"}, "DEFAULT": {"type": "hash", "salt": KEY}},
    ],
)
def test_presidios_operators_answer_as_its_engine_does(plain, anonymizers):
    assert anonymize(plain, anonymizers).json() == by_presidio(anonymizers)


@settings(max_examples=200)
@given(
    st.lists(
        st.builds(
            lambda entity, start, length, score: result(entity, start, start + length, score),
            st.sampled_from(["PERSON", "KR_RRN", "FIRST_NAME"]),
            st.integers(0, 14),
            st.integers(1, 6),
            st.sampled_from([0.5, 0.9]),
        ),
        max_size=6,
    )
)
def test_overlaps_and_foreign_types_resolve_as_in_presidio(plain, results):
    anonymizers, text = {"DEFAULT": {"type": "replace"}}, "가나다라마바사아자차카타파하거너더러머버"
    answer = anonymize(plain, anonymizers, results, text).json()
    assert answer == by_presidio(anonymizers, results, text)


def test_without_anonymizers_the_policy_applies_and_never_merges(plain, keyed):
    assert anonymize(plain).json()["text"] == "<PERSON> <PERSON> <PHONE_NUMBER>"
    answer = anonymize(keyed).json()
    first, second, phone = answer["text"].split()
    assert first != second
    assert first[:4] == second[:4] == "TOK:"
    assert phone == "010-****-6789"
    assert answer["items"][0]["search_token"]


def test_under_the_policy_a_foreign_type_is_its_placeholder(keyed):
    answer = anonymize(keyed, results=[result("FIRST_NAME", 1, 3)], text="김철수").json()
    assert answer["text"] == "김<FIRST_NAME>"
    assert answer["items"][0]["entity_type"] == "FIRST_NAME"


def test_a_finding_on_our_own_token_does_not_shift_the_others(keyed):
    token = anonymize(keyed, results=RESULTS[:1], text="김철수").json()["text"]
    results = [result("USER_ID", 0, 26, 0.5), result("TEAM", 27, 30, 0.7)]
    answer = anonymize(keyed, results=results, text=f"{token} 인사팀").json()
    assert answer["text"] == f"{token} <TEAM>"
    assert [(each["entity_type"], each["score"]) for each in answer["items"]] == [("TEAM", 0.7)]


def test_the_most_findings_are_served_and_one_more_is_refused(plain):
    results = [result("PERSON", index * 3, index * 3 + 2) for index in range(100_001)]
    text, redact = "가나," * 100_001, {"DEFAULT": {"type": "redact"}}
    assert anonymize(plain, redact, results[1:], text).json()["text"] == "가나" + "," * 100_001
    assert anonymize(plain, redact, results, text).status_code == 422


@pytest.mark.parametrize("operator", ["deterministic_tokenization", "replace"])
@pytest.mark.parametrize("param", ["vault", "key_file", "tenant", "directory"])
def test_params_cannot_name_a_file_or_tenant(keyed, bearer, tmp_path, operator, param):
    config = {"DEFAULT": {"type": operator, param: str(tmp_path / "other")}}
    assert anonymize(keyed, config).status_code == 422
    body = {"text": TEXT, "deanonymizers": {"DEFAULT": {**config["DEFAULT"], "type": "encryption"}}}
    assert keyed.post("/deanonymize", json=body, headers=bearer["hr-admin"]).status_code == 422
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("anonymizers", "results", "status", "message"),
    [
        ({"DEFAULT": {"type": "custom"}}, [], 400, "Custom type anonymizer is not supported"),
        (None, None, 422, "request must contain analyzer results"),
        (None, [{"start": 0, "end": 1, "entity_type": "A"}], 422, "must contain score"),
        (None, [result("A", 0, 99)], 422, "while text length is only 21"),
        (None, [result("A", 3, 1)], 422, "must be smaller than end index"),
        ({"A": {"type": "mask", "masking_char": "**"}}, [], 422, "must be a character"),
        ({"A": {"type": "hash", "salt": "short"}}, [], 422, "at least 16 bytes"),
        ({"A": {"type": "hash", "salt": 5}}, [], 422, "Invalid parameter"),
        ({"A": {"type": "redcat"}}, [], 422, "Did you mean 'redact'"),
        (dict.fromkeys(map(str, range(1001))), [], 422, "more than 1,000 keys"),
        ({"A": {"type": "department", "level": "salary"}}, [], 422, "directory column"),
        ({"A": {"type": "department", "min_group_size": 2}}, [], 422, "group size"),
        ({"A": {"type": "department"}}, [], 422, "that this server lacks"),
        ({"A": {}}, [], 422, "must contain operator_name"),
        ({"A": {"type": "replace", "new_value": "x" * 1000}}, [], 422, "1,000 characters"),
        ({"A": {"type": "encryption"}}, [], 422, "has no vault"),
    ],
)
def test_refusals(plain, anonymizers, results, status, message):
    response = anonymize(plain, anonymizers, results)
    assert response.status_code == status
    assert message in response.json()["error"]


def test_an_empty_request_is_refused(plain):
    response = plain.post("/anonymize", json={})
    assert (response.status_code, response.json()) == (400, {"error": "Invalid request json"})


def deanonymize(client, answer, config, headers=None):
    body = {"text": answer["text"], "anonymizer_results": answer["items"], "deanonymizers": config}
    return client.post("/deanonymize", json=body, headers=headers)


def test_presidios_decrypt_needs_no_api_key(plain):
    answer = anonymize(plain, {"DEFAULT": {"type": "encrypt", "key": KEY}}).json()
    back = deanonymize(plain, answer, {"DEFAULT": {"type": "decrypt", "key": KEY}}).json()
    assert back["text"] == TEXT
    assert back["items"][0] == {**RESULTS[2], "text": "010-2345-6789", "operator": "decrypt"}
    assert deanonymize(plain, answer, {}).status_code == 500


@pytest.mark.parametrize("operator", ["deterministic_tokenization", "encryption", "faker_rewrite"])
def test_deanonymizing_with_the_vault_needs_a_key_that_may_restore(keyed, bearer, operator):
    config = {"DEFAULT": {"type": operator}}
    answer = anonymize(keyed, config, headers=bearer["hr-indexer"]).json()
    assert not re.search("김철수|이영희|2345", answer["text"])
    assert deanonymize(keyed, answer, config).status_code == 401
    assert deanonymize(keyed, answer, config, bearer["hr-indexer"]).status_code == 403
    foreign = deanonymize(keyed, answer, config, bearer["sales-admin"])
    assert foreign.json()["text"] == answer["text"]
    assert deanonymize(keyed, answer, config, bearer["hr-admin"]).json()["text"] == TEXT


def test_the_listings(plain):
    assert {"replace", "suppression"} <= set(plain.get("/anonymizers").json()) - {"custom"}
    assert {"decrypt", "encryption"} <= set(plain.get("/deanonymizers").json())


def test_a_body_of_unknown_fields_alone_is_answered_as_presidio_does(plain):
    body = {"operators": {"DEFAULT": {"type": "decrypt"}}}
    assert plain.post("/deanonymize", json=body).json() == {"text": "", "items": []}
    assert plain.post("/anonymize", json=body).status_code == 422
