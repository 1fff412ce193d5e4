"""LiteLLM's real proxy, set up as examples/litellm.yaml says, in front of a mock provider."""

import json
import os
import socket
import subprocess
import time
from pathlib import Path

import pytest
import yaml

from benchmarks.mock_provider import Reply

LITELLM = os.environ.get("PRESIDIO_KO_TEST_LITELLM")
ROOT = Path(__file__).parents[2]
KEY = "sk-made-up-for-this-test"
# Each of these stops a download at start-up.
OFFLINE = ("MODEL_COST_MAP", "ANTHROPIC_BETA_HEADERS", "AUTOROUTER_PRESETS", "BLOG_POSTS", "POLICY_TEMPLATES")  # fmt: skip
HISTORY = [
    {"role": "user", "content": "성명: 김민준"},
    {"role": "assistant", "content": "김민준님, 또 누구인가요?"},
    {"role": "user", "content": "성명: 이서아, 연락처: 010-2345-6789"},
]
SHOWN, ARGUMENTS = "김민준과 이서아", {"to": "010-2345-6789"}


@pytest.fixture(scope="module")
def proxy(mock_provider, tmp_path_factory):
    if not LITELLM:
        pytest.skip("run scripts/test-integrations")
    folder = tmp_path_factory.mktemp("litellm")
    config = yaml.safe_load((ROOT / "examples/litellm.yaml").read_text())
    bases = {"openai": f"{mock_provider.url}/v1", "anthropic": mock_provider.url}
    config["model_list"] = [
        {"model_name": name, "litellm_params": {"model": f"{name}/mock", "api_key": "none", "api_base": base}}
        for name, base in bases.items()
    ]  # fmt: skip
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [LITELLM, "--config=config.yaml", "--host=127.0.0.1", f"--port={port}"]  # fmt: skip
    environment = {"PATH": os.environ["PATH"], "PYTHONPATH": str(ROOT), "LITELLM_MASTER_KEY": KEY}
    environment |= {f"LITELLM_LOCAL_{name}": "True" for name in OFFLINE}
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log) as process,
    ):
        try:
            while "Uvicorn running" not in (said := (folder / "log").read_text()):
                assert process.poll() is None, said
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


@pytest.fixture
def client(proxy, provider):
    import openai

    provider.replies = [Reply("[인물1]와 [인물2]", '{"to": "[전화번호1]"}', step=2)]
    with openai.OpenAI(base_url=f"{proxy}/v1", api_key=KEY, max_retries=0) as client:
        yield client
    sent = json.dumps([each.body for each in provider.received], ensure_ascii=False)
    assert not any(value in sent for value in ("김민준", "이서아", "2345"))


@pytest.mark.parametrize("model", ["openai", "anthropic"])
@pytest.mark.parametrize("streamed", [False, True])
def test_chat_completions_with_history_and_tool_calls(client, provider, model, streamed):
    completions = client.chat.completions
    if streamed:
        with completions.stream(model=model, messages=HISTORY) as stream:
            message = stream.get_final_completion().choices[0].message
    else:
        message = completions.create(model=model, messages=HISTORY).choices[0].message
    [call] = message.tool_calls
    assert (message.content, json.loads(call.function.arguments)) == (SHOWN, ARGUMENTS)
    result = {"role": "tool", "tool_call_id": call.id, "content": "010-2345-6789 완료"}
    tools = [{"type": "function", "function": {"name": "send", "parameters": {"type": "object"}}}]
    completions.create(model=model, messages=[*HISTORY, message, result], tools=tools)
    assert "[전화번호1] 완료" in json.dumps(provider.received[1].body, ensure_ascii=False)


@pytest.mark.parametrize("streamed", [False, True])
def test_responses(client, streamed):
    request = {"model": "openai", "input": HISTORY, "instructions": "고객 김민준", "metadata": {"to": "010-2345-6789"}}  # fmt: skip
    if streamed:
        events = list(client.responses.create(**request, stream=True))
        assert "".join(e.delta for e in events if e.type == "response.output_text.delta") == SHOWN
        response = events[-1].response
    else:
        response = client.responses.create(**request)
    assert (response.output_text, json.loads(response.output[1].arguments)) == (SHOWN, ARGUMENTS)


@pytest.mark.parametrize("model", ["openai", "anthropic"])
@pytest.mark.parametrize("streamed", [False, True])
def test_messages(proxy, client, model, streamed):
    import anthropic

    request = {"model": model, "max_tokens": 99, "system": "고객 김민준", "messages": HISTORY}
    with anthropic.Anthropic(base_url=proxy, api_key=KEY, max_retries=0) as other:
        if streamed:
            with other.messages.stream(**request) as stream:
                text, call = stream.get_final_message().content
        else:
            text, call = other.messages.create(**request).content
    assert (text.text, call.input) == (SHOWN, ARGUMENTS)


def test_a_fallbacks_own_messages_are_hidden(client, provider):
    def fail_once(handler):
        provider.answer = None
        handler.send_json({"error": {"message": "no"}}, 400)

    provider.answer = fail_once
    fallbacks = [{"model": "anthropic", "messages": [{"role": "user", "content": "김민준 요약"}]}]
    client.chat.completions.create(
        model="openai", messages=HISTORY, extra_body={"fallbacks": fallbacks}
    )
    assert "[인물1] 요약" in json.dumps(provider.received[-1].body, ensure_ascii=False)


def test_embeddings(client, provider):
    client.embeddings.create(model="openai", input=["성명: 김민준"])
    assert provider.received[0].body["input"] == ["성명: [인물1]"]


def test_what_cannot_be_read_is_not_sent(client, provider):
    import openai

    image = {"type": "image_url", "image_url": {"url": f"{provider.url}/a.png"}}
    with pytest.raises(openai.BadRequestError, match="allow_media"):
        client.chat.completions.create(
            model="openai", messages=[{"role": "user", "content": [image]}]
        )
    with pytest.raises(openai.BadRequestError, match="kind of call"):
        client.completions.create(model="openai", prompt="성명: 김민준")
    assert provider.received == []
