import json
import logging
import re
import socket
import subprocess
import sys
import threading
import time

import anthropic
import httpx
import openai
import pytest

from benchmarks.mock_provider import MockProvider, Reply
from presidio_ko import DetectionError

PHONE = "010-2345-6789"
MESSAGES = [{"role": "user", "content": f"연락처 {PHONE}"}]
CHAT = {"model": "mock", "messages": MESSAGES}
IMAGE = [{"role": "user", "content": [{"type": "image_url", "image_url": {"url": "https://example.com/a.png"}}]}]  # fmt: skip


def chunk(text):
    data = {"choices": [{"index": 0, "delta": {"content": text}}]}
    return f"data: {json.dumps(data, ensure_ascii=False)}\r\n\r\n"


@pytest.fixture
def client(gateway):
    with httpx.Client(base_url=gateway, trust_env=False, timeout=60) as client:
        yield client


@pytest.mark.parametrize(
    ("path", "body", "status", "says"),
    [
        ("/v1/completions", {"prompt": PHONE}, 404, "route"),
        ("/v1/chat/completions/", CHAT, 404, "route"),
        ("/v1/models", CHAT, 405, "Method"),
        ("/v1/chat/completions", [CHAT], 400, "JSON object"),
        ("/v1/chat/completions", {"messages": IMAGE}, 400, "--allow-media"),
        ("/v1/responses", {"input": PHONE, "previous_response_id": "resp_1"}, 400, "previous_response_id"),
        ("/v1/responses", {"input": PHONE, "conversation": "conv_1"}, 400, "'conversation'"),
        ("/v1/responses", {"input": PHONE, "background": True}, 400, "background"),
        ("/v1/responses", {"input": [{"id": "msg_1"}]}, 400, "item_reference"),
        ("/v1/responses", {"input": [{"type": "compaction", "encrypted_content": "x"}]}, 400, "compaction"),
        ("/v1/embeddings", {"input": [[1, 2, 3]]}, 400, "token numbers"),
    ],
)  # fmt: skip
def test_a_refusal_names_its_cause_and_sends_nothing(client, provider, path, body, status, says):
    answer = client.post(path, json=body)
    assert answer.status_code == status
    assert says in answer.json()["error"]["message"]
    assert PHONE not in answer.text
    assert provider.received == []


@pytest.mark.parametrize(
    "body", [b"", b'{"messages": [', PHONE.encode("utf-16")[1:], b"[" * 100_000]
)
def test_a_body_that_is_not_json_is_refused(client, provider, body):
    assert client.post("/v1/chat/completions", content=body).status_code == 400
    assert provider.received == []


@pytest.mark.parametrize("error", [DetectionError("Detection failed."), RuntimeError(PHONE)])
def test_failed_detection_sends_nothing(client, provider, deid, monkeypatch, caplog, error):
    def fail(texts):
        raise error

    monkeypatch.setattr(deid, "analyze_many", fail)
    answer = client.post("/v1/chat/completions", json={"messages": [{"role": "user", "content": f"처음 보는 {PHONE}"}]})  # fmt: skip
    assert (answer.status_code, provider.received) == (500, [])
    assert PHONE not in answer.text + caplog.text


def test_only_known_headers_and_parameters_cross_over(client, provider, caplog):
    provider.answer = lambda handler: handler.send_json({}, set_cookie="a=b", x_request_id="req_1")
    headers = {"x-customer": PHONE, "cookie": "c=d", "x-api-key": "key-1"}
    with caplog.at_level(logging.INFO, "presidio_ko"):
        for _ in range(2):
            answer = client.post(f"/v1/messages?beta=true&q={PHONE}", json=CHAT, headers=headers)
    received = provider.received[1]
    assert (received.path, received.headers["x-api-key"]) == (
        "/v1/messages?beta=true",
        "key-1",
    )
    assert not {"x-customer", "cookie"} & set(received.headers)
    assert (answer.headers["x-request-id"], "set-cookie" in answer.headers) == ("req_1", False)
    assert "/v1/messages 200" in caplog.text
    assert PHONE not in caplog.text


def test_the_providers_error_comes_back(openai_client, anthropic_client, provider):
    error = {"error": {"message": "Slow down", "type": "rate_limit_error"}}
    provider.answer = lambda handler: handler.send_json(error, 429, retry_after="7")
    with pytest.raises(openai.RateLimitError, match="Slow down") as raised:
        openai_client.chat.completions.create(**CHAT, stream=True)
    assert raised.value.response.headers["retry-after"] == "7"
    with pytest.raises(anthropic.RateLimitError, match="Slow down"):
        anthropic_client.messages.create(**CHAT, max_tokens=1)


def test_a_redirect_is_neither_followed_nor_passed_on(openai_client, provider):
    provider.answer = lambda handler: handler.send_json({}, 307, location=f"{provider.url}/other")
    with pytest.raises(openai.InternalServerError, match="redirect"):
        openai_client.chat.completions.create(**CHAT)
    assert len(provider.received) == 1


def test_a_provider_that_hangs_up_is_a_502(client, provider):
    provider.answer = lambda handler: setattr(handler, "close_connection", True)
    assert client.post("/v1/chat/completions", json=CHAT).status_code == 502


def test_a_stream_that_breaks_off_is_an_error(openai_client, provider):
    def break_off(handler):
        handler.start_events()
        handler.send_chunk(chunk("안녕"))
        handler.close_connection = True

    provider.answer = break_off
    with pytest.raises(openai.APIError, match="upstream failed"):
        list(openai_client.chat.completions.create(**CHAT, stream=True))


def test_events_may_split_at_any_byte_and_end_without_a_finish(openai_client, provider):
    def by_byte(handler):
        handler.start_events()
        for byte in (": ping\n\n" + chunk("번호\u2028[전화") + chunk("번호1]")).encode():
            handler.send_chunk(bytes([byte]))
        handler.send_chunk("")

    provider.answer = by_byte
    stream = openai_client.chat.completions.create(**CHAT, stream=True)
    assert "".join(each.choices[0].delta.content for each in stream) == f"번호\u2028{PHONE}"


@pytest.mark.parametrize("has_begun", [False, True])
def test_a_client_that_disconnects_cancels_the_call(gateway, provider, has_begun):
    waiting, closed = threading.Event(), threading.Event()

    def wait(handler):
        if has_begun:
            handler.start_events()
            handler.send_chunk(chunk("안녕"))
        waiting.set()
        if handler.rfile.read(1) == b"":
            closed.set()
        handler.close_connection = True

    provider.answer = wait
    body = json.dumps({**CHAT, "stream": True})
    with socket.create_connection(("127.0.0.1", httpx.URL(gateway).port)) as connection:
        head = (
            f"POST /v1/chat/completions HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}"
        )
        connection.sendall(f"{head}\r\n\r\n{body}".encode())
        assert waiting.wait(60)
        received = b""
        while has_begun and "안녕".encode() not in received:  # it is passed on as it comes
            received += connection.recv(4096)
    assert closed.wait(60)


def test_a_reply_may_take_longer_than_a_body_may(client, provider, monkeypatch):
    monkeypatch.setattr("presidio_ko.server.gate.BODY_SECONDS", 1)
    provider.answer = lambda handler: time.sleep(1.2) or handler.send_json({"text": "[전화번호1]"})
    assert client.post("/v1/chat/completions", json=CHAT).json() == {"text": PHONE}


def test_unresolved_stand_ins_are_counted(client, provider):
    provider.replies = [Reply("[인물7]과 [전화번호1]")]
    answer = client.post("/v1/chat/completions", json=CHAT)
    assert answer.headers["x-presidio-ko-unresolved"] == "1"
    assert "presidio_ko_unresolved_total" in client.get("/metrics").text


def test_another_sites_page_is_refused(client, provider):
    for headers in ({"origin": "https://other.example"}, {"host": "other.example"}):
        assert client.post("/v1/chat/completions", json=CHAT, headers=headers).status_code == 403
    assert provider.received == []


def test_media_passes_and_size_is_limited_as_told(running, deid, provider):
    with running(deid, provider.url, allow_media=True, max_body_bytes=500) as url:
        path = f"{url}/v1/chat/completions"
        assert httpx.post(path, json={"messages": IMAGE}, trust_env=False).status_code == 200
        assert httpx.post(path, json={"messages": IMAGE * 9}, trust_env=False).status_code == 413
    assert [each.body["messages"] for each in provider.received] == [IMAGE]


def test_the_command_appends_the_path_and_uses_the_chat_preset():
    with MockProvider() as provider:
        command = [sys.executable, "-m", "presidio_ko", "gateway", "--port=0", f"--upstream={provider.url}/api/"]  # fmt: skip
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            try:
                url = next(
                    m[0] for line in process.stderr if (m := re.search(r"http://127\S+", line))
                )
                httpx.post(f"{url}/v1/chat/completions", json=CHAT, trust_env=False, timeout=60)
            finally:
                process.terminate()
    [received] = provider.received
    assert received.path == "/api/v1/chat/completions"
    assert received.body["messages"][0]["content"] == "연락처 [전화번호1]"


@pytest.mark.parametrize("url", ["", "localhost:8000", "ftp://localhost", "http://me:secret@localhost", "http://localhost?key=secret"])  # fmt: skip
def test_a_wrong_upstream_is_refused_at_start(gateway, url):
    from presidio_ko import ConfigurationError
    from presidio_ko.gateway.upstream import Upstream

    with pytest.raises(ConfigurationError, match="--upstream") as raised:
        Upstream(url)
    assert "secret" not in str(raised.value)
