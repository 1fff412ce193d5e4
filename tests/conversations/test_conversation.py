import json
import secrets

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from presidio_ko import Deidentifier, DetectionError, Policy, Vault
from presidio_ko.conversations.conversation import Conversation
from presidio_ko.conversations.findings_cache import FindingsCache


def history(*texts):
    return [
        {"role": ("user", "assistant")[at % 2], "content": text} for at, text in enumerate(texts)
    ]


def hidden(chat, *texts):
    return [message["content"] for message in chat.anonymize(history(*texts))]


@pytest.mark.parametrize(
    ("said", "stand_in"),
    [
        ("성명: 김민준", "[인물1]"),
        ("성명: 이가을", "[인물1]"),
        ("성명: 허준", "[인물1]"),
        ("계좌번호: 110123456789", "[계좌번호1]"),
        ("비밀번호: apple", "[비밀값1]"),
        ("비밀번호: p@ss\\w0rd!", "[비밀값1]"),
        ("CVC: 123", "[카드 보안코드1]"),
        ("생년월일: 850312", "[생년월일1]"),
        ("아이디: dew90", "[아이디1]"),
        ("사번: 20417", "[사번1]"),
    ],
)
@pytest.mark.parametrize(
    "answer", ["{} 맞지요?", "말씀하셨던{}입니다.", "**{}**, 확인", '{{"a": ["{}"]}}']
)
def test_a_restored_value_is_hidden_again_in_the_next_turn(deid, said, stand_in, answer):
    first = deid.conversation()
    assert stand_in in hidden(first, said)[0]
    restored = first.restore(answer.format(stand_in))
    assert sum(restored.restored.values()) == 1
    for chat in (first, deid.conversation()):  # the gateway starts afresh each turn
        assert hidden(chat, said, restored.text, "네")[1] == answer.format(stand_in)


def test_a_value_is_hidden_in_earlier_messages_and_in_other_spellings(chat):
    assert hidden(chat, "1002345678901 조회", "무엇인가요?", "계좌번호 1002-345-678901, 즉 1002 345 678901") == [
        "[계좌번호1] 조회", "무엇인가요?", "계좌번호 [계좌번호1], 즉 [계좌번호1]",
    ]  # fmt: skip


def test_a_short_number_is_not_hidden_inside_an_amount(chat):
    assert hidden(chat, "CVC: 123", "1,123원과 41234원, 123.5점")[1] == "1,123원과 41234원, 123.5점"


def test_a_value_found_later_renumbers_nothing(deid):
    texts = ["수량은 4821. 비밀번호: tiger77", "네", "비밀번호: 4821"]
    assert hidden(deid.conversation(), *texts) == [
        "수량은 [비밀값2]. 비밀번호: [비밀값1]", "네", "비밀번호: [비밀값2]",
    ]  # fmt: skip


def test_a_question_labels_the_answer(deid):
    assert (
        hidden(deid.conversation(), "조회해 줘", "생년월일을 알려 주세요.", "850312")[2]
        == "[생년월일1]"
    )
    chat = deid.conversation()
    chat.restore("생년월일을 알려 주세요.")
    assert chat.anonymize("850312") == "[생년월일1]"


def test_a_question_never_clears_a_value(chat):
    assert hidden(chat, "배송 조회", "주문번호:", "010-2345-6789")[2] == "[전화번호1]"


SENTENCES = [
    "김민준 과장이 010-2345-6789로 연락했습니다.", "민준 씨에게 전해 주세요.", "성명: 박민준",
    "김 과장이 회의에 왔습니다.", "이서연 대리의 메일은 seoyeon@example.com입니다.", "네, 알겠습니다.",
    '{"연락처": "010-3456-7890"}', "계좌번호: 110-123-456789",
]  # fmt: skip


@settings(max_examples=25)
@given(st.lists(st.sampled_from(SENTENCES), min_size=2, max_size=6), st.data())
def test_a_history_round_trips_and_keeps_its_prefix(deid, texts, data):
    cut = data.draw(st.integers(1, len(texts) - 1))
    kept = deid.conversation()
    shorter = hidden(kept, *texts[:cut])
    whole = hidden(kept, *texts)
    assert whole == hidden(deid.conversation(), *texts)
    assert whole[:cut] == shorter
    assert kept.restore(whole).text == texts
    assert hidden(kept, *whole) == whole


def test_one_person_is_one_number(chat):
    text = "김민준 고객이 왔습니다. 민준 씨는 앉았고, 김 과장이 서명했습니다."
    safe = chat.anonymize(text)
    assert (
        safe == "[인물1] 고객이 왔습니다. [인물1-이름] 씨는 앉았고, [인물1-성] 과장이 서명했습니다."
    )
    assert chat.restore(safe).text == text


def test_a_stand_in_in_the_text_is_skipped_and_stays(chat):
    safe = chat.anonymize("[인물1]과 김민준 씨가 만났습니다.")
    assert safe == "[인물1]과 [인물2] 씨가 만났습니다."
    restored = chat.restore(safe)
    assert (restored.text, restored.unresolved) == ("[인물1]과 김민준 씨가 만났습니다.", 0)


def test_a_pasted_stand_in_whose_number_is_taken_gets_its_own(deid):
    texts = ["성명: 김민준", "네", "판결문의 [인물1]은 누구죠?", "[인물1]은 피고입니다."]
    chat = deid.conversation()
    safe = hidden(chat, *texts)
    assert safe == ["성명: [인물1]", "네", "판결문의 [인물2]은 누구죠?", "[인물2]은 피고입니다."]
    assert chat.restore(safe).text == texts


def test_restoring_reaches_only_this_conversation(deid, chat):
    chat.anonymize("성명: 김민준")
    restored = deid.conversation().restore("[인물1]님")
    assert (restored.text, restored.restored, restored.unresolved) == ("[인물1]님", {}, 1)


def test_resident_numbers_restore_unless_the_policy_forbids(chat):
    said = "성명: 김민준, 주민번호 900101-1234567"
    assert chat.restore(chat.anonymize(said)).text == said
    strict = Deidentifier(Policy(extends="chat", never_restore=["KR_RRN"])).conversation()
    restored = strict.restore(strict.anonymize(said))
    assert (restored.text, restored.unresolved) == ("성명: 김민준, 주민번호 [주민등록번호1]", 1)
    assert hidden(strict, said, restored.text)[1] == "성명: [인물1], 주민번호 [주민등록번호1]"


def test_allowed_and_kept_values_stay():
    policy = Policy(extends="chat", allow=["02-2345-6789"], operators={"EMAIL_ADDRESS": "keep"})
    safe = (
        Deidentifier(policy).conversation().anonymize("02-2345-6789, a@example.com, 010-2345-6789")
    )
    assert safe == "02-2345-6789, a@example.com, [전화번호1]"


@pytest.fixture
def vault(tmp_path):
    with Vault(tmp_path / "vault.db", key=secrets.token_bytes(32)) as vault:
        yield vault


SAID = "성명: 김민준, 계좌번호: 110-123-456789, 메일 minjun@example.com"


@pytest.mark.parametrize("preset", ["llm", "rag"])
def test_vault_policies_give_the_vaults_tokens_and_restore(vault, preset):
    deid = Deidentifier(preset, vault=vault)
    chat = deid.conversation()
    safe = chat.anonymize(SAID)
    assert not any(value in safe for value in ("김민준", "110-123-456789", "minjun"))
    assert deid.restore(safe).text == chat.restore(safe).text == SAID
    assert "".join(chat.restore_stream(safe)) == SAID
    assert chat.restore(safe.replace("_", "\\_")).text == SAID
    assert hidden(chat, SAID, SAID) == [safe, safe]


def test_a_type_that_never_restores_stays_hidden_in_the_vault_too(vault):
    deid = Deidentifier(Policy(extends="llm", never_restore=["L2"]), vault=vault)
    chat = deid.conversation()
    safe = chat.anonymize(SAID)
    for restored in (chat.restore(safe).text, deid.restore(safe).text):
        assert "김민준" in restored
        assert "110-123-456789" not in restored


def test_a_token_from_outside_the_conversation_does_not_restore(vault):
    deid = Deidentifier("llm", vault=vault)
    foreign = Deidentifier("rag", vault=vault).anonymize("성명: 이서연").text
    chat = deid.conversation()
    assert chat.anonymize(foreign) == foreign
    restored = chat.restore(foreign)
    assert (restored.text, restored.unresolved) == (foreign, 1)


def test_a_fake_account_without_its_anchor_restores(vault):
    chat = Deidentifier("llm", vault=vault).conversation()
    fake = chat.anonymize("계좌번호: 110-123-456789").split()[1][:-7]
    for written in (fake, fake.replace("-", "")):
        assert json.loads(chat.restore(json.dumps({"to": written})).text) == {
            "to": "110-123-456789"
        }


def test_only_new_messages_are_scanned(deid, monkeypatch):
    cache, scanned, analyze = FindingsCache(), [], deid.analyze_many
    monkeypatch.setattr(deid, "analyze_many", lambda texts: analyze(scanned.extend(texts) or texts))
    texts = ["성명: 김민준", '{"memo": "급히 010-2345-6789"}']
    first = hidden(Conversation(deid, cache=cache), *texts)
    scanned.clear()
    assert hidden(Conversation(deid, cache=cache), *texts, "고맙습니다")[:2] == first
    assert all(text.endswith("고맙습니다") for text in scanned)
    assert scanned


def test_failed_detection_returns_nothing(chat, deid, monkeypatch):
    def fail(texts):
        raise DetectionError("Detection failed.")

    monkeypatch.setattr(deid, "analyze_many", fail)
    with pytest.raises(DetectionError):
        chat.anonymize("성명: 김민준")
