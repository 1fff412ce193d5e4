import copy
import json

import pytest
from openai.types.chat import ChatCompletionMessage

from presidio_ko import InputError

PHONE, HIDDEN = "010-2345-6789", "[전화번호1]"
SCHEMA = {
    "type": "object",
    "properties": {"phone": {"type": "string", "description": "예: 010-9876-5432"}},
}


def chat_completions(phone):
    return {
        "model": "gpt-test", "max_tokens": 4096, "seed": 1234567890123, "temperature": 0.2,
        "tools": [{"type": "function", "function": {"name": "send_sms", "parameters": SCHEMA}}],
        "messages": [
            {"role": "system", "content": f"담당 번호는 {phone}입니다."},
            {"role": "user", "content": [{"type": "text", "text": f"{phone}로 보내 줘"}]},
            {"role": "assistant", "content": None, "tool_calls": [{"id": "call_8Zq3Lm0pXw", "type": "function", "function": {"name": "send_sms", "arguments": f'{{"to": "{phone}", "retries": 3}}'}}]},
            {"role": "tool", "tool_call_id": "call_8Zq3Lm0pXw", "content": f'{{"sent_to":["{phone}"]}}'},
        ],
        "prediction": {"type": "content", "content": f"번호 {phone}"},
        "user": "user-48213", "metadata": {"callback": phone},
    }  # fmt: skip


def responses(phone):
    return {
        "model": "gpt-test", "instructions": f"담당 번호는 {phone}입니다.",
        "text": {"format": {"type": "json_schema", "name": "out", "schema": SCHEMA}},
        "prompt": {"id": "pmpt_68a1b2c3", "variables": {"number": phone}},
        "input": [
            {"role": "user", "content": [{"type": "input_text", "text": phone}]},
            {"type": "reasoning", "id": "rs_01A9xQ", "summary": [{"type": "summary_text", "text": phone}], "encrypted_content": "gAAAAABo1x9Qz7LmN0pR5tUvWx"},
            {"type": "function_call", "call_id": "call_1", "name": "send_sms", "arguments": f'{{"to":"{phone}"}}'},
            {"type": "function_call_output", "call_id": "call_1", "output": f"{phone} 발송 완료"},
            {"type": "custom_tool_call", "call_id": "call_2", "name": "sql", "input": f"SELECT '{phone}'"},
            {"type": "shell_call", "call_id": "call_3", "action": {"commands": [f"grep {phone} log"]}},
        ],
    }  # fmt: skip


def messages(phone):
    return {
        "model": "claude-test", "max_tokens": 1024, "thinking": {"type": "enabled", "budget_tokens": 2048},
        "tools": [{"name": "send_sms", "input_schema": SCHEMA}],
        "messages": [
            {"role": "user", "content": [{"type": "document", "title": phone, "source": {"type": "text", "media_type": "text/plain", "data": f"연락처 {phone}"}}]},
            {"role": "assistant", "content": [
                {"type": "thinking", "thinking": "대표 번호 02-2345-6789는 아니다", "signature": "EqQBCkYIBRgCIkD9x1"},
                {"type": "redacted_thinking", "data": "EmwKAhgBEgy3va3pzix"},
                {"type": "tool_use", "id": "toolu_01A09q90qw90lq917835lq9", "name": "send_sms", "input": {"id": phone, "name": phone, "type": "sms"}},
            ]},
            {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "toolu_01A09q90qw90lq917835lq9", "content": [{"type": "text", "text": phone}]}]},
        ],
        "system": [{"type": "text", "text": f"담당 번호는 {phone}입니다.", "cache_control": {"type": "ephemeral"}}],
    }  # fmt: skip


@pytest.mark.parametrize("request_with", [chat_completions, responses, messages])
def test_every_text_is_hidden_and_nothing_else_changes(chat, request_with):
    request = request_with(PHONE)
    before = copy.deepcopy(request)
    safe = chat.anonymize(request)
    assert json.dumps(safe) == json.dumps(request_with(HIDDEN))
    assert request == before
    assert chat.restore(safe).text == request


def test_system_text_is_numbered_first_wherever_its_key_stands(chat):
    safe = chat.anonymize(
        {"messages": [{"role": "user", "content": PHONE}], "system": "010-3456-7890"}
    )
    assert safe == {"messages": [{"role": "user", "content": "[전화번호2]"}], "system": HIDDEN}


def test_an_unknown_field_is_read_under_its_name(chat):
    message = {"role": "user", "content": "안녕", "x_note": [{"a": f"번호 {PHONE}"}], "account_no": 1002345678901, "pin": 4821}  # fmt: skip
    safe = chat.anonymize({"messages": [message], "extra": {"생년월일": "850312"}, "top_k": 40})
    assert safe["messages"] == [{"role": "user", "content": "안녕", "x_note": [{"a": f"번호 {HIDDEN}"}], "account_no": "[계좌번호1]", "pin": "[비밀값1]"}]  # fmt: skip
    assert (safe["extra"], safe["top_k"]) == ({"생년월일": "[생년월일1]"}, 40)


def test_arguments_stay_valid_json_and_show_the_stand_in_plainly(chat):
    arguments = json.dumps({"account_no": 1002345678901, "성명": "김민준", "amount": 50000})
    call = {"id": "call_1", "type": "function", "function": {"name": "pay", "arguments": arguments}}
    [safe] = chat.anonymize([{"role": "assistant", "tool_calls": [call]}])
    written = safe["tool_calls"][0]["function"]["arguments"]
    assert written == '{"account_no": "[계좌번호1]", "성명": "[인물1]", "amount": 50000}'


def test_a_user_identifier_stays_unless_it_is_a_contact(chat):
    assert chat.anonymize({"input": "안녕", "user": "dew90"})["user"] == "dew90"
    assert chat.anonymize({"input": "안녕", "user": "dew@example.com"})["user"] == "[이메일1]"


def test_a_record_that_has_a_type_is_read_too(chat):
    record = {"type": "customer", "id": "900101-1234567", "name": "김민준"}
    [safe] = chat.anonymize([{"role": "tool", "name": "find", "content": [record]}])
    assert safe["content"] == [{"type": "customer", "id": "[주민등록번호1]", "name": "[인물1]"}]


@pytest.mark.parametrize("key", ["caller", "signature", "role", "status", "version"])
def test_a_records_field_is_read_though_a_protocol_has_its_name(chat, key):
    [safe] = chat.anonymize([{"role": "tool", "content": [{"type": "call", key: PHONE}]}])
    assert safe["content"] == [{"type": "call", key: HIDDEN}]


@pytest.mark.parametrize("key", ["text", "conversation", "reasoning", "thinking"])
@pytest.mark.parametrize("shape", [str, lambda x: [x], lambda x: [{"role": "user", "content": x}]])
def test_content_under_the_name_of_a_setting_is_read(chat, key, shape):
    assert chat.anonymize({key: shape(PHONE)}) == {key: shape(HIDDEN)}


def test_long_ids_of_a_provider_stay(chat):
    items = [
        {
            "type": "reasoning",
            "id": "rs_6820f383d7c08191846711c5df8233bc0ac5ba57aafcbac7",
            "summary": [],
        },
        {
            "type": "message",
            "id": "msg_01XFDUDYJgAACzvnptvVoYEL",
            "role": "assistant",
            "content": [],
        },
    ]
    assert chat.anonymize(items) == items


@pytest.mark.parametrize(
    "result",
    [
        lambda born: {"columns": ["생년월일", "수량"], "data": [[born, 3]]},
        lambda born: {"생년월일": {"0": born}},
        lambda born: {"body": json.dumps({"birth_date": born}, ensure_ascii=False)},
    ],
)
def test_a_tool_result_in_any_json_layout(chat, result):
    request = [{"role": "tool", "content": json.dumps(result("850312"))}]
    for _ in range(2):  # the second time from the cache
        [safe] = chat.anonymize(request)
        assert json.loads(safe["content"]) == result("[생년월일1]")


def test_unsigned_thinking_is_read(chat):
    block = {"type": "thinking", "thinking": PHONE, "signature": ""}
    assert chat.anonymize([{"role": "assistant", "content": [block]}])[0]["content"][0]["thinking"] == HIDDEN  # fmt: skip


def test_an_sdk_object_in_the_history_is_read(chat):
    reply = ChatCompletionMessage(role="assistant", content=f"{PHONE}입니다")
    assert chat.anonymize([reply]) == [{"role": "assistant", "content": f"{HIDDEN}입니다"}]


PNG = "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAA"
MEDIA = [
    {"type": "image_url", "image_url": {"url": PNG}},
    {"type": "input_audio", "input_audio": {"data": "UklGRg==", "format": "wav"}},
    {"type": "file", "file": {"file_id": "file-1"}},
    {"type": "input_file", "file_url": "https://example.com/a.pdf"},
    {"type": "document", "source": {"type": "base64", "media_type": "application/pdf", "data": "JVBERi0="}},
    {"type": "tool_result", "tool_use_id": "t", "content": [{"type": "image", "source": {"type": "url", "url": "https://example.com/a.png"}}]},
    {"type": "computer_call_output", "call_id": "c", "output": {"type": "computer_screenshot", "file_id": "f"}},
]  # fmt: skip


@pytest.mark.parametrize("part", MEDIA)
def test_media_is_refused_unless_let_through(deid, part):
    request = [{"role": "user", "content": [part, {"type": "text", "text": PHONE}]}]
    with pytest.raises(InputError, match="allow_media"):
        deid.conversation().anonymize(request)
    safe = deid.conversation(allow_media=True).anonymize(request)
    assert safe[0]["content"] == [part, {"type": "text", "text": HIDDEN}]


@pytest.mark.parametrize("field", [{"images": ["iVBORw0KGgo"]}, {"attachment": {"src": PNG}}])
def test_media_in_another_field_is_refused(chat, field):
    with pytest.raises(InputError, match="allow_media"):
        chat.anonymize([{"role": "user", "content": "봐 줘", **field}])


@pytest.mark.parametrize("request_", [None, b"bytes", [{"role": "user", "content": object()}]])
def test_what_is_not_json_is_refused(chat, request_):
    with pytest.raises(InputError):
        chat.anonymize(request_)


@pytest.mark.parametrize("wrap", [lambda x: [x], lambda x: {"a": x}, lambda x: {"type": "a", "content": x}])  # fmt: skip
def test_deep_nesting_is_refused(chat, wrap):
    content = PHONE
    for _ in range(5000):
        content = wrap(content)
    with pytest.raises(InputError, match="nested"):
        chat.anonymize([{"role": "user", "content": content}])
