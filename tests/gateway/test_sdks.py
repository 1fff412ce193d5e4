"""Two turns through each protocol, with the providers' own SDKs."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.mock_provider import Reply

ASKED = "성명: 김민준\n연락처: 010-2345-6789\n비밀번호: tiger\\7!xq"
SENT = "성명: [인물1]\n연락처: [전화번호1]\n비밀번호: [비밀값1]"
WRITTEN, SHOWN = "[인물1]는 [전화번호1]", "김민준은 010-2345-6789"
ARGUMENTS = {"to": "[인물1]", "pw": "[비밀값1]"}
RESTORED = {"to": "김민준", "pw": "tiger\\7!xq"}
USER = {"role": "user", "content": ASKED}


@pytest.fixture(params=[None, 1, 5], ids=["whole", "by character", "by five"])
def streamed(request, provider):
    provider.replies = [Reply(WRITTEN, json.dumps(ARGUMENTS), "[인물1]의 요청", request.param or 1)]
    return request.param is not None


def check_nothing_leaked(provider):
    sent = json.dumps([each.body for each in provider.received], ensure_ascii=False)
    assert not any(value in sent for value in ("김민준", "2345", "7!xq"))


def test_chat_completions(openai_client, provider, streamed):
    completions = openai_client.chat.completions
    if streamed:
        with completions.stream(model="mock", messages=[USER]) as stream:
            done = [event.content for event in stream if event.type == "content.done"]
            message = stream.get_final_completion().choices[0].message
        assert done == [SHOWN]
    else:
        message = completions.create(model="mock", messages=[USER]).choices[0].message
    assert message.content == SHOWN
    assert json.loads(message.tool_calls[0].function.arguments) == RESTORED

    result = {"role": "tool", "tool_call_id": "call_1", "content": "김민준에게 보냄"}
    completions.create(model="mock", messages=[USER, message, result])
    user, assistant, tool = provider.received[1].body["messages"]
    assert (user["content"], tool["content"]) == (SENT, "[인물1]에게 보냄")
    assert json.loads(assistant["tool_calls"][0]["function"]["arguments"]) == ARGUMENTS
    assert provider.received[0].headers["authorization"] == "Bearer sk-test"
    check_nothing_leaked(provider)


def test_responses(openai_client, provider, streamed):
    if streamed:
        with openai_client.responses.stream(model="mock", input=[USER]) as stream:
            events = list(stream)
            response = stream.get_final_response()

        def deltas(kind):
            return "".join(
                event.delta for event in events if event.type == f"response.{kind}.delta"
            )

        assert deltas("output_text") == SHOWN
        assert deltas("function_call_arguments") == response.output[1].arguments
        assert [event.sequence_number for event in events] == list(range(len(events)))
    else:
        response = openai_client.responses.create(model="mock", input=[USER])
    assert response.output_text == SHOWN
    assert json.loads(response.output[1].arguments) == RESTORED

    result = {"type": "function_call_output", "call_id": "call_1", "output": "김민준에게 보냄"}
    openai_client.responses.create(model="mock", input=[USER, *response.output, result])
    user, _, call, output = provider.received[1].body["input"]
    assert (user["content"], output["output"]) == (SENT, "[인물1]에게 보냄")
    assert json.loads(call["arguments"]) == ARGUMENTS
    check_nothing_leaked(provider)


def test_messages(anthropic_client, provider, streamed):
    options = {"model": "mock", "max_tokens": 100}
    if streamed:
        with anthropic_client.messages.stream(messages=[USER], **options) as stream:
            message = stream.get_final_message()
    else:
        message = anthropic_client.messages.create(messages=[USER], **options)
    thinking, text, call = message.content
    assert (thinking.thinking, thinking.signature) == ("[인물1]의 요청", "c2ln")
    assert (text.text, call.input) == (SHOWN, RESTORED)

    result = {"type": "tool_result", "tool_use_id": "toolu_1", "content": "김민준에게 보냄"}
    turns = [USER, {"role": "assistant", "content": message.content}, {"role": "user", "content": [result]}]  # fmt: skip
    anthropic_client.messages.create(messages=turns, **options)
    user, assistant, _ = provider.received[1].body["messages"]
    assert user["content"] == SENT
    assert assistant["content"][0] == {"type": "thinking", "thinking": "[인물1]의 요청", "signature": "c2ln"}  # fmt: skip
    assert assistant["content"][2]["input"] == ARGUMENTS
    assert provider.received[0].headers["authorization"] == "Bearer sk-ant-test"
    assert "anthropic-version" in provider.received[0].headers
    check_nothing_leaked(provider)


def test_each_input_of_embeddings_is_hidden_by_itself(openai_client, provider):
    result = openai_client.embeddings.create(model="mock", input=["성명: 김민준", "성명: 이서연"])
    assert len(result.data) == 2
    assert provider.received[0].body["input"] == ["성명: [인물1]"] * 2


def test_models_pass_through(openai_client, provider):
    assert [model.id for model in openai_client.models.list()] == ["mock"]


def test_parallel_streams_keep_their_own_values(openai_client, provider):
    provider.replies = [Reply("번호는 [전화번호1]")]

    def ask(phone):
        messages = [{"role": "user", "content": phone}]
        stream = openai_client.chat.completions.create(model="mock", messages=messages, stream=True)
        return "".join(chunk.choices[0].delta.content or "" for chunk in stream)

    phones = [f"010-2345-67{number:02}" for number in range(32)]
    with ThreadPoolExecutor(32) as threads:
        assert list(threads.map(ask, phones)) == [f"번호는 {phone}" for phone in phones]
