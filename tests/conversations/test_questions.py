import json

import pytest

ASKS_PIN = "비밀번호 4자리를 입력해 주세요."


@pytest.fixture
def chat(deid):
    """The rules alone, since a model may hide a number that no question labels."""
    return deid.without_model().conversation()


def said(role, content):
    return {"role": role, "content": content}


def answer_to(chat, question, answer):
    return chat.anonymize([said("assistant", question), said("user", answer)])[1]["content"]


@pytest.mark.parametrize(
    ("question", "answer", "expected"),
    [
        ("계좌 비밀번호 4자리를 입력해 주세요.", "4821", "[비밀값1]"),
        ("카드 비밀번호 앞 두 자리를 알려 주세요.", "47", "[비밀값1]"),
        ("카드의 CVC를 알려 주세요.", "482", "[카드 보안코드1]"),
        ("성함과 계좌 비밀번호를 알려 주세요.", "김민준, 4821", "[인물1], [비밀값1]"),
        (ASKS_PIN + " 입력하신 정보는 본인 확인에만 쓰입니다." * 8, "4821", "[비밀값1]"),
        (f"{ASKS_PIN}\n\n비밀번호는 저장되지 않습니다.\n감사합니다.", "4821", "[비밀값1]"),
        (json.dumps({"reply": ASKS_PIN, "state": "waiting"}), "4821", "[비밀값1]"),
        (f"{ASKS_PIN}\n이제 확인되었습니다.\n얼마를 보낼까요?", "50000", "50000"),
        (
            "다음을 알려 주세요.\n1. 보낼 금액\n2. **생년월일** (6자리)\n3. 계좌 비밀번호",
            "1. 500000\n2. 850312\n3) 4821",
            "1. 500000\n2. [생년월일1]\n3) [비밀값1]",
        ),
    ],
)
def test_a_question_as_a_model_asks_it(chat, question, answer, expected):
    assert answer_to(chat, question, answer) == expected


@pytest.mark.parametrize("between", [said("system", "정중히 답하세요."), said("user", "잠시만요")])
def test_a_question_stays_open_until_the_model_speaks_again(chat, between):
    history = [said("assistant", ASKS_PIN), between, said("user", "4821")]
    history += [said("assistant", "얼마를 보낼까요?"), said("user", "50000")]
    safe = chat.anonymize(history)
    assert (safe[2]["content"], safe[4]["content"]) == ("[비밀값1]", "50000")


def test_a_question_that_a_tool_puts_to_the_user(chat):
    call = {"type": "tool_use", "id": "toolu_1", "name": "ask", "input": {"question": ASKS_PIN}}
    result = {"type": "tool_result", "tool_use_id": "toolu_1", "content": "4821"}
    safe = chat.anonymize([said("assistant", [call]), said("user", [result])])
    assert safe[1]["content"] == [{**result, "content": "[비밀값1]"}]


def test_a_question_does_not_label_the_result_of_a_later_call(chat):
    call = {"type": "tool_use", "id": "toolu_1", "name": "balance", "input": {}}
    history = [said("assistant", ASKS_PIN), said("user", "4821"), said("assistant", [call])]
    assert chat.anonymize([*history, said("tool", "50000")])[3]["content"] == "50000"
