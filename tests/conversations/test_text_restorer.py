import asyncio
import json
import secrets
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openai.types.chat import ChatCompletionMessage

from presidio_ko import Deidentifier, InputError, Vault

PASSWORD = "tiger\\7!xq"
SAID = f"성명: 김민준\n성명: 이서아\n민준 씨 연락처: 010-2345-6789\n계좌번호: 1002345678901\n접속 IP 203.0.113.7\n비밀번호: {PASSWORD}"


@pytest.fixture(scope="module")
def chat(deid):
    chat = deid.conversation()
    chat.anonymize(SAID)
    return chat


CASES = {
    "[인물1]님": "김민준님",
    "인물1 님과 인물2": "김민준 님과 이서아",
    "[ 인물 1 ]": "김민준",
    "인물 2는 왔다": "이서아는 왔다",
    "\\[인물1\\]": "김민준",
    "**[인물1]**는": "**김민준**은",
    "[**인물1**]": "김민준",
    "`[인물_1]`": "`김민준`",
    "【인물2】은": "이서아는",
    "[인물1, 인물2]": "[김민준, 이서아]",
    "[인물1-이름] 씨, [인물1 이름], 인물1-이름": "민준 씨, 민준, 민준",
    "[인물2-성] 님": "이서아 님",
    "[인물1]가 [인물2]을(를) [전화번호1]으로": "김민준이 이서아를 010-2345-6789로",
    "[IP주소1]과 [IP 주소1]": "203.0.113.7과 203.0.113.7",
    "[인물2]([전화번호1])는": "이서아(010-2345-6789)는",
    "[인물1]였고 [인물2]이었다": "김민준이었고 이서아였다",
    "[인물1]예요? [인물2]이에요": "김민준이에요? 이서아예요",
    "[인물1]라고 [인물2](이)라는 [인물1]는요": "김민준이라고 이서아라는 김민준은요",
    "[인물1]랑 [인물2]이나 [인물1](이)가 [인물1]로부터": "김민준이랑 이서아나 김민준이 김민준으로부터",
    "[인물1]라인 [인물1]나이 [인물2]이름": "김민준라인 김민준나이 이서아이름",
    "인물1: 안녕": "김민준: 안녕",
    "전화번호1: [전화번호1]": "전화번호1: 010-2345-6789",
    "C:\\[인물1]": "C:\\김민준",
    "등장인물1, 전화번호 1개, 인물 1명, 전화번호 1588-0000, [참고1], [1]": None,
}


@pytest.mark.parametrize(("written", "expected"), CASES.items())
def test_what_models_do_to_a_stand_in(chat, written, expected):
    restored = chat.restore(written)
    assert (restored.text, restored.unresolved) == (expected or written, 0)
    assert "".join(chat.restore_stream(written)) == restored.text


def test_unknown_stand_ins_stay_and_are_counted(chat):
    restored = chat.restore("[인물1] [인물12] [주소1] 계좌번호2")
    assert restored.text == "김민준 [인물12] [주소1] 계좌번호2"
    assert (restored.restored, restored.unresolved) == ({"PERSON": 1}, 3)
    before = chat.unresolved
    list(chat.restore_stream(["[인물", "7]"]))
    assert chat.unresolved == before + 1


def test_a_word_of_the_callers_own_is_not_taken_for_a_stand_in(deid):
    chat = deid.conversation()
    chat.anonymize("전화번호1 칸에 010-2345-6789")
    assert chat.restore("전화번호1 칸은 [전화번호1]").text == "전화번호1 칸은 010-2345-6789"


@pytest.mark.parametrize("ensure_ascii", [False, True])
def test_json_stays_valid(chat, ensure_ascii):
    written = json.dumps({"memo": '"인용" \\', "pw": "[비밀값1]", "to": ["줄\n인물2"]}, ensure_ascii=ensure_ascii)  # fmt: skip
    expected = {"memo": '"인용" \\', "pw": PASSWORD, "to": ["줄\n이서아"]}
    assert json.loads(chat.restore({"arguments": written}).text["arguments"]) == expected
    assert json.loads("".join(chat.restore_stream(written))) == expected
    assert chat.restore('비밀번호는 "[비밀값1]"').text == f'비밀번호는 "{PASSWORD}"'


def test_json_in_a_code_fence_stays_valid(chat):
    restored = "".join(chat.restore_stream('```json\n{"pw": "[비밀값1]"}\n```\n[비밀값1]'))
    assert restored == f"```json\n{json.dumps({'pw': PASSWORD})}\n```\n{PASSWORD}"


def test_a_word_of_a_schema_is_not_taken_for_a_stand_in(deid):
    chat = deid.conversation()
    schema = {"properties": {"field": {"enum": ["전화번호1", "전화번호2"]}}}
    chat.anonymize({"input": "010-2345-6789로 바꿔 줘", "tools": [{"parameters": schema}]})
    restored = chat.restore('{"field": "전화번호1", "to": "[전화번호1]"}').text
    assert json.loads(restored) == {"field": "전화번호1", "to": "010-2345-6789"}


def test_a_stand_in_without_quotes_becomes_a_json_value(chat):
    restored = chat.restore('{"account": [계좌번호1], "phone": [전화번호1]}').text
    assert json.loads(restored) == {"account": 1002345678901, "phone": "010-2345-6789"}


def test_an_sdk_object_comes_back_as_one(chat):
    reply = ChatCompletionMessage(role="assistant", content="[인물1]님")
    restored = chat.restore(reply).text
    assert restored == ChatCompletionMessage(role="assistant", content="김민준님")
    assert reply.content == "[인물1]님"


def test_only_a_possible_stand_in_is_held_back(chat):
    chunks = ["안녕하세요, ", "[인", "물1]", "님. ", "반갑습니다"]
    assert list(chat.restore_stream(chunks)) == ["안녕하세요, ", "김민준님. ", "반갑습니다"]


def test_an_asynchronous_stream(chat):
    async def source():
        for chunk in ("[인", "물2]", "은"):
            yield chunk

    async def read():
        return [piece async for piece in chat.arestore_stream(source())]

    with ThreadPoolExecutor(1) as thread:  # the browser tests leave a loop running in this one
        assert thread.submit(asyncio.run, read()).result() == ["이서아는"]


def test_a_chunk_must_be_text(chat):
    with pytest.raises(InputError, match="NoneType"):
        list(chat.restore_stream(["가", None]))


FRAGMENTS = [
    "[인물1]", "[인물2]", "[비밀값1]", "[인물9]", "인물", "전화번호", "IP ", "주소", "1", "2", "-이름", "이름", "-",
    "[", "]", "\\[", "\\]", "\\", "**", "_", " ", "\n", ":", ",", '"', '{"a":"', '"}', "은", "이", "과", "으로",
    "(는)", "부터", "님", "개", "가나", "\\uc778\\ubb3c", "\\u", "a",
]  # fmt: skip


def check_any_split(chat, fragments, data):
    text = "".join(data.draw(st.lists(st.sampled_from(fragments), max_size=14)))
    cuts = sorted(data.draw(st.sets(st.integers(0, len(text)))))
    whole = chat.restore(text)
    for chunks in (text, [text[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)]):
        before = chat.unresolved
        assert "".join(chat.restore_stream(chunks)) == whole.text
        assert chat.unresolved - before == whole.unresolved


@settings(max_examples=400)
@given(st.data())
def test_a_stream_equals_the_whole_wherever_it_splits(chat, data):
    check_any_split(chat, FRAGMENTS, data)


@pytest.fixture(scope="module")
def with_fakes(tmp_path_factory):
    with Vault(tmp_path_factory.mktemp("vault") / "v.db", key=secrets.token_bytes(32)) as vault:
        chat = Deidentifier("llm", vault=vault).conversation()
        safe = chat.anonymize("성명: 김민준\n계좌번호: 110-123-456789\n메일: minjun@example.com")
        yield chat, [line.split(": ")[1] for line in safe.splitlines()]


@settings(max_examples=150)
@given(st.data())
def test_a_stream_of_fakes_equals_the_whole_wherever_it_splits(with_fakes, data):
    chat, fakes = with_fakes
    damaged = [fake[:-7] for fake in fakes] + [fake.replace("_", "\\_") for fake in fakes]
    check_any_split(
        chat, [*fakes, *damaged, "가", "은", " ", "_", "\\", "1", '{"', "TOK:abcdefgh"], data
    )
