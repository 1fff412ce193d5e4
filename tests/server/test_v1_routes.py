import json

import pytest

from presidio_ko import Deidentifier, Policy

TEXT = "김하늘이 010-2345-6789로 연락했습니다."
HIDDEN = "<PERSON>이 <PHONE_NUMBER>로 연락했습니다."


def test_one_text(plain):
    answer = plain.post("/v1/anonymize", json={"text": TEXT}).json()
    assert answer.keys() == {"text", "items"}
    assert answer["text"] == HIDDEN
    spans = [HIDDEN[item["start"] : item["end"]] for item in answer["items"]]
    assert spans == [item["text"] for item in answer["items"]] == ["<PERSON>", "<PHONE_NUMBER>"]


@pytest.mark.parametrize("texts", [[], [TEXT, "", TEXT], [""] * 1000])
def test_several_texts_keep_their_order(plain, texts):
    answer = plain.post("/v1/anonymize", json={"texts": texts}).json()
    assert answer["texts"] == [text and HIDDEN for text in texts]
    assert [len(items) for items in answer["items"]] == [2 * bool(text) for text in texts]


def test_a_preset_keeps_the_servers_lists(serve):
    client = serve(Deidentifier(Policy(allow=["김하늘"])))
    answer = client.post("/v1/anonymize", json={"text": TEXT, "policy": "mask"}).json()
    assert answer["text"] == "김하늘이 010-****-6789로 연락했습니다."


def test_a_policy_is_never_a_path(plain, tmp_path):
    (path := tmp_path / "keep.yaml").write_text("operators: {DEFAULT: keep}")
    response = plain.post("/v1/anonymize", json={"text": TEXT, "policy": str(path)})
    assert response.status_code == 422
    assert response.json()["error"].startswith("Unknown preset.")


def test_utf16_offsets_slice_as_javascript_does(plain):
    body = {"text": "🎉🎉 010-2345-6789 😊 a@example.com", "offsets": "utf-16"}
    answer = plain.post("/v1/anonymize", json=body).json()
    units = answer["text"].encode("utf-16-le")
    sliced = [units[2 * i["start"] : 2 * i["end"]].decode("utf-16-le") for i in answer["items"]]
    assert sliced == ["<PHONE_NUMBER>", "<EMAIL_ADDRESS>"]


def test_half_an_emoji_is_served(plain):
    body = json.dumps({"text": "전화 010-2345-6789 \ud83d"})
    answer = plain.post("/v1/anonymize", content=body, headers={"Content-Type": "application/json"})
    assert answer.json()["text"] == "전화 <PHONE_NUMBER> \ud83d"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({}, "either 'text' or 'texts'"),
        ({"text": "a", "texts": ["a"]}, "either 'text' or 'texts'"),
        ({"texts": ["a"] * 1001}, "at most 1000"),
        ({"text": "a", "tenant": "hr"}, "unknown field"),
        (dict.fromkeys(map(str, range(1001))), "more than 1,000 keys"),
        ({"text": "a", "offsets": "bytes"}, "utf-16"),
        ({"text": "a", "policy": "rag"}, "needs a vault"),
    ],
)
def test_refusals(plain, body, message):
    response = plain.post("/v1/anonymize", json=body)
    assert response.status_code == 422
    assert message in response.json()["error"]


def test_a_round_trip(keyed, bearer):
    def post(route, **body):
        return keyed.post(route, json=body, headers=bearer["hr-admin"]).json()

    hidden = post("/v1/anonymize", text=TEXT, policy="llm")["text"]
    assert "김하늘" not in hidden
    assert post("/v1/restore", text=hidden) == {
        "text": TEXT,
        "restored": {"PERSON": 1, "PHONE_NUMBER": 1},
        "unresolved": 0,
    }
    assert post("/v1/restore", texts=[hidden, ""])["texts"] == [TEXT, ""]
    assert post("/v1/restore", text=hidden, entities=["PERSON"])["restored"] == {"PERSON": 1}
    assert "Did you mean 'PERSON'" in post("/v1/restore", text="", entities=["PERSN"])["error"]
    token = post("/v1/anonymize", text=TEXT)["items"][0]["text"]
    assert post("/v1/restore", text=f"{token}가", fix_particles=True)["text"] == "김하늘이"


def test_the_servers_own_types_are_hidden_under_any_preset(serve):
    client = serve(Deidentifier(Policy(patterns={"LOAN_ID": r"LN-\d{4}"})))
    body = {"text": "LN-0012는 부산광역시에서", "policy": "disclosure"}
    assert client.post("/v1/anonymize", json=body).json()["text"] == "■■■는 부산광역시에서"
