"""A real gateway in front of a mock provider, both on loopback ports."""

import socket
import threading
from contextlib import contextmanager

import pytest

from benchmarks.mock_provider import MockProvider
from presidio_ko import Deidentifier


@contextmanager
def _running(deid, upstream_url, *, allow_media=False, max_body_bytes=10_000_000):
    pytest.importorskip("fastapi", reason="needs the server extra")
    import uvicorn

    from presidio_ko.gateway.routes import create_gateway
    from presidio_ko.gateway.upstream import Upstream
    from presidio_ko.server.gate import Limits

    app = create_gateway(
        deid, Upstream(upstream_url), host="127.0.0.1", allow_media=allow_media,
        allow_anonymous=False, limits=Limits(max_body_bytes, 128),
    )  # fmt: skip
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="session")
def running():
    return _running


@pytest.fixture(scope="session")
def deid():
    return Deidentifier("chat")


@pytest.fixture(scope="session")
def _provider():
    with MockProvider() as provider:
        yield provider


@pytest.fixture
def provider(_provider):
    _provider.reset()
    return _provider


@pytest.fixture(scope="session")
def gateway(deid, _provider):
    with _running(deid, _provider.url) as url:
        yield url


@pytest.fixture
def openai_client(gateway):
    import openai

    with openai.OpenAI(base_url=f"{gateway}/v1", api_key="sk-test", max_retries=0) as client:
        yield client


@pytest.fixture
def anthropic_client(gateway):
    import anthropic

    with anthropic.Anthropic(base_url=gateway, api_key="sk-ant-test", max_retries=0) as client:
        yield client
