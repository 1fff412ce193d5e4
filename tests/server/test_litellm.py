"""LiteLLM's proxy with its Presidio guardrail, as docs/server.md sets it up, before a mock model.

Opt-in: PRESIDIO_KO_TEST_LITELLM names the `litellm` program, from an environment of its own.
"""

import json
import os
import re
import socket
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import yaml

from presidio_ko.entities import DEFAULT_ENTITIES

LITELLM = os.environ.get("PRESIDIO_KO_TEST_LITELLM")

TEXT = "김하늘이 010-2345-6789로 연락했습니다."
MASTER_KEY = "sk-made-up-for-this-test"


class EchoModel(BaseHTTPRequestHandler):
    """A chat completions endpoint that repeats the prompt, and keeps it in `server.prompts`."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.messages = request["messages"]
        self.server.prompts.append(prompt := request["messages"][-1]["content"])
        choice = {"index": 0, "message": {"role": "assistant", "content": prompt}}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"id": "1", "model": "echo", "choices": [choice]}).encode())


@pytest.fixture(scope="module")
def model():
    with ThreadingHTTPServer(("127.0.0.1", 0), EchoModel) as server:
        server.prompts = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def documented_settings(server_url):
    page = (Path(__file__).parents[2] / "docs" / "server.md").read_text("utf-8")
    block = re.search(r"```yaml\n(guardrails:.*?)```", page, re.DOTALL)[1]
    documented = yaml.safe_load(block.replace("http://127.0.0.1:3000", server_url))
    return documented["guardrails"][0]["litellm_params"]


def configuration(model, server_url):
    settings = {**documented_settings(server_url), "default_on": False}
    variants = {
        "documented": settings,
        "unlisted": {**settings, "pii_entities_config": None},
        "round-trip": {**settings, "output_parse_pii": True},
    }
    echo = {
        "model": "openai/echo",
        "api_key": "none",
        "api_base": f"http://127.0.0.1:{model.server_port}",
    }
    return {
        "model_list": [{"model_name": "echo", "litellm_params": echo}],
        "general_settings": {"master_key": MASTER_KEY},
        "guardrails": [{"guardrail_name": k, "litellm_params": v} for k, v in variants.items()],
    }


@pytest.fixture(scope="module")
def ask(model, keyed, tmp_path_factory):
    if not LITELLM:
        pytest.skip("set PRESIDIO_KO_TEST_LITELLM to run LiteLLM")
    import httpx

    folder = tmp_path_factory.mktemp("litellm")
    (folder / "config.yaml").write_text(yaml.safe_dump(configuration(model, str(keyed.base_url))))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [LITELLM, "--config", "config.yaml", "--host", "127.0.0.1", "--port", str(port)]
    # Each of these stops a download at start-up.
    offline = [
        "MODEL_COST_MAP",
        "ANTHROPIC_BETA_HEADERS",
        "AUTOROUTER_PRESETS",
        "BLOG_POSTS",
        "POLICY_TEMPLATES",
    ]
    environment = {"PATH": os.environ["PATH"], **{f"LITELLM_LOCAL_{x}": "True" for x in offline}}
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log) as proxy,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as client,
    ):

        def ask(guardrail, *earlier):
            model.prompts.clear()
            messages = [*earlier, {"role": "user", "content": TEXT}]
            body = {"model": "echo", "messages": messages, "guardrails": [guardrail]}
            headers = {"Authorization": f"Bearer {MASTER_KEY}"}
            return client.post("/chat/completions", json=body, headers=headers)

        try:
            while "Uvicorn running" not in (said := (folder / "log").read_text()):
                assert proxy.poll() is None, said
                time.sleep(0.2)
            yield ask
        finally:
            proxy.kill()


@pytest.mark.parametrize("guardrail", ["documented", "unlisted"])
def test_the_model_sees_the_servers_policy_applied(ask, model, keyed, guardrail):
    ask(guardrail).raise_for_status()
    assert model.prompts == [keyed.post("/v1/anonymize", json={"text": TEXT}).json()["text"]]
    assert model.prompts[0].startswith("TOK:")


def test_litellm_can_put_the_values_back_itself(ask, model):
    answer = ask("round-trip").raise_for_status().json()
    assert model.prompts == ["<PERSON_1>이 <PHONE_NUMBER_2>로 연락했습니다."]
    assert answer["choices"][0]["message"]["content"] == TEXT


def test_litellm_sends_earlier_tool_calls_in_clear(ask, model):
    call = {"id": "1", "type": "function", "function": {"name": "sms", "arguments": '{"to": "010-2345-6789"}'}}  # fmt: skip
    result = {"role": "tool", "tool_call_id": "1", "content": "완료"}
    ask("documented", {"role": "assistant", "tool_calls": [call]}, result).raise_for_status()
    assert model.messages[0]["tool_calls"] == [call]


def test_litellm_gives_two_people_in_two_messages_one_stand_in(ask, model):
    ask("round-trip", {"role": "user", "content": "박도윤이 왔습니다."}).raise_for_status()
    assert all(message["content"].startswith("<PERSON_1>") for message in model.messages)


def test_failed_detection_stops_the_prompt_only_where_entities_are_listed(ask, model, break_model):
    break_model()
    assert ask("documented").is_error
    assert model.prompts == []
    assert ask("unlisted").is_success
    assert model.prompts == [TEXT]


def test_the_documented_settings_list_every_default_type():
    assert documented_settings("url")["pii_entities_config"] == dict.fromkeys(
        DEFAULT_ENTITIES, "MASK"
    )
