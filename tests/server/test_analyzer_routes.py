import pytest

from presidio_ko import Deidentifier, Policy, create_analyzer

TEXT = "김하늘이 010-2345-6789로 연락했습니다."
TICKET = {
    "name": "tickets",
    "supported_language": "en",
    "supported_entity": "TICKET",
    "patterns": [{"name": "ticket", "regex": r"REF\d{7}", "score": 0.2}],
    "context": ["티켓"],
}


def analyze(client, text=TEXT, **fields):
    return client.post("/analyze", json={"text": text, "language": "ko", **fields})


def values(client, text=TEXT, **fields):
    found = analyze(client, text, **fields).raise_for_status().json()
    return {text[each["start"] : each["end"]]: each["entity_type"] for each in found}


def with_pattern(regex):
    return [{**TICKET, "patterns": [{"name": "p", "regex": regex, "score": 0.5}]}]


@pytest.mark.parametrize("language", ["ko", "en", "zz"])
def test_any_language_gets_what_the_engine_finds(plain, language):
    expected = [
        {key: value for key, value in result.to_dict().items() if key != "recognition_metadata"}
        for result in create_analyzer().analyze(TEXT, language="ko")
    ]
    assert len(expected) == 2
    assert analyze(plain, language=language).json() == expected


def test_a_list_of_texts_gets_a_list_of_lists(plain):
    assert analyze(plain, [TEXT, "", TEXT]).json() == [one := analyze(plain).json(), [], one]


def test_entities_narrow_the_search(plain):
    assert values(plain, entities=["PHONE_NUMBER"]) == {"010-2345-6789": "PHONE_NUMBER"}


def test_an_opt_in_type_is_found_only_on_request(plain):
    text = "서버 주소는 10.20.30.40:8080입니다."
    assert "PORT" not in values(plain, text).values()
    assert values(plain, text, entities=["PORT"]) == {"8080": "PORT"}


def test_score_threshold_and_explanations(plain):
    assert analyze(plain, score_threshold=1.1).json() == []
    first = analyze(plain, return_decision_process=True).json()[0]
    assert first["analysis_explanation"]["recognizer"] == "KoreanPiiRecognizer"


@pytest.mark.parametrize(("match", "allowed"), [("exact", "010-2345-6789"), ("regex", r"^010-\d")])
def test_allow_lists(plain, match, allowed):
    found = values(plain, allow_list=[allowed, ""], allow_list_match=match)
    assert found == {"김하늘": "PERSON"}


def test_the_policys_lists_apply(serve):
    client = serve(Deidentifier(Policy(allow=["김하늘"], deny={"USER_ID": ["파랑새"]})))
    assert values(client, "김하늘이 파랑새를 만났습니다.") == {"파랑새": "USER_ID"}


def test_ad_hoc_patterns_run_whatever_their_language(plain):
    assert values(plain, "번호 REF1234567", ad_hoc_recognizers=[TICKET])["REF1234567"]
    only = {"entities": ["TICKET"], "ad_hoc_recognizers": [TICKET], "score_threshold": 0.5}
    assert values(plain, "REF1234567", **only) == {}
    assert values(plain, "티켓은 REF1234567", **only) == {"REF1234567": "TICKET"}
    assert values(plain, "REF1234567", context=["티켓"], **only) == {"REF1234567": "TICKET"}


def test_an_ad_hoc_deny_list_takes_particles(plain):
    recognizer = {"supported_entity": "PROJECT", "deny_list": ["은하수", "a.b"]}
    found = values(
        plain, "은하수를 a.b와 axb, a.bc", entities=["PROJECT"], ad_hoc_recognizers=[recognizer]
    )
    assert found == {"은하수": "PROJECT", "a.b": "PROJECT"}


@pytest.mark.parametrize(
    "fields",
    [
        {"text": "a" * 60 + "!", "ad_hoc_recognizers": with_pattern("^(a|aa)+$")},
        {"ad_hoc_recognizers": with_pattern("(a{2000}){2000}")},  # a gigabyte, once compiled
        {"allow_list": ["(a{2000}){2000}"], "allow_list_match": "regex"},
        {"text": "a" * 100_001, "entities": ["TICKET"], "ad_hoc_recognizers": with_pattern("a")},
    ],
    ids=["backtracking", "memory", "allow list", "matches"],
)
def test_a_runaway_pattern_fails_the_request(plain, monkeypatch, fields):
    monkeypatch.setattr("presidio_ko.server.request_patterns.MAX_CPU_SECONDS", 1)
    response = analyze(plain, **fields)
    assert response.status_code == 500
    assert "patterns" in response.json()["error"]


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        ({"language": "ko"}, 500, "No text provided"),
        ({"text": "", "language": "ko"}, 500, "No text provided"),
        ({"text": TEXT}, 500, "No language provided"),
        ({"text": TEXT, "language": "ko", "entities": ["NRP"]}, 500, "No matching recognizers"),
        ({"text": 5, "language": "ko"}, 400, "Wrong 'text'"),
        ({"text": ["a"] * 1001, "language": "ko"}, 400, "at most 1000"),
        ({"text": TEXT, "language": "ko", "ad_hoc_recognizers": [{}]}, 400, "supported_entity"),
        ({"text": TEXT, "language": "ko", "ad_hoc_recognizers": with_pattern("(")}, 400, "regex"),
    ],
)
def test_refusals_have_presidios_statuses(plain, body, status, message):
    response = plain.post("/analyze", json=body)
    assert response.status_code == status
    assert message in response.json()["error"]


def test_the_listings(plain):
    assert plain.get("/recognizers?language=en").json() == ["KoreanPiiRecognizer"]
    assert plain.get("/supportedentities?language=en").json() == list(Deidentifier().entities)


def test_language_neutral_types_are_found_and_an_unknown_one_is_an_error(plain):
    text = "DE89370400440532013000으로, 3f2b8c1e-9a4d-4e6f-8b2a-1c5d7e9f0a3b를"
    body = {"text": text, "language": "ko", "entities": ["PERSON", "IBAN_CODE", "UUID"]}
    found = plain.post("/analyze", json=body).json()
    assert {each["entity_type"] for each in found} >= {"IBAN_CODE", "UUID"}
    refused = plain.post("/analyze", json={**body, "entities": ["PERSON", "UK_NHS"]})
    assert refused.status_code == 500
    assert "UK_NHS" in refused.json()["error"]


def test_null_means_not_set(plain):
    optional = """entities score_threshold context allow_list allow_list_match regex_flags
        ad_hoc_recognizers return_decision_process correlation_id""".split()  # noqa: SIM905
    body = {"text": "전화 010-2345-6789", "language": "ko", **dict.fromkeys(optional)}
    deny = {
        "supported_entity": "X",
        "deny_list": ["전화"],
        "deny_list_score": None,
        "context": None,
    }

    def found(**fields):
        return [each["entity_type"] for each in plain.post("/analyze", json=body | fields).json()]

    assert found() == found(allow_list_match="other") == ["PHONE_NUMBER"]
    assert found(allow_list=["010-2345-6789"]) == []
    assert found(ad_hoc_recognizers=[deny], entities=["X"]) == ["X"]
    wrong = body | {"allow_list": ["a"], "allow_list_match": "other"}
    assert plain.post("/analyze", json=wrong).status_code == 400
