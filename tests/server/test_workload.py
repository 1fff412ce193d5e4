"""Long, abandoned and half-sent requests keep nobody else waiting."""

import json
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from presidio_ko._support.progress import note_progress
from presidio_ko.ner.tagger import Tagger

LONG, SHORT = "회의록 " * 5000, "연락처: 010-2345-6789"


def connect(client):
    return socket.create_connection((client.base_url.host, client.base_url.port), timeout=60)


def send(client, route, text):
    body = json.dumps({"text": text, **({"language": "ko"} if route == "/analyze" else {})})
    connection = connect(client)
    connection.sendall(
        f"POST {route} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
        f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
    )
    return connection


def wait_for_metric(client, line):
    deadline = time.monotonic() + 60
    while line not in client.get("/metrics").text:
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def slow(serve, monkeypatch):
    """A server of four threads, on which a long text takes until `finish` is set."""
    monkeypatch.setattr("presidio_ko.server.app.usable_cores", lambda: 1)
    client, begun, finish, tag = serve(), threading.Semaphore(0), threading.Event(), Tagger.tag

    def held(self, texts, **options):
        if len(texts[0]) < 1000:
            return tag(self, texts, **options)
        begun.release()
        while not finish.wait(0.01):
            note_progress("characters", 1)
        return [[]]

    monkeypatch.setattr(Tagger, "tag", held)
    yield client, begun, finish
    finish.set()


def test_long_requests_leave_threads_for_short_ones(slow):
    client, begun, finish = slow
    with ThreadPoolExecutor(4) as pool:
        try:
            long = [
                pool.submit(client.post, "/v1/anonymize", json={"text": LONG}) for _ in range(4)
            ]
            wait_for_metric(client, "presidio_ko_queued_requests 4.0")
            assert all(begun.acquire(timeout=60) for _ in range(2))
            short = client.post("/v1/anonymize", json={"text": SHORT})
            assert short.json()["text"] == "연락처: <PHONE_NUMBER>"
            assert not begun.acquire(blocking=False)
        finally:
            finish.set()
        assert [each.result().status_code for each in long] == [200] * 4


@pytest.mark.parametrize("route", ["/v1/anonymize", "/analyze"])
def test_abandoned_work_stops_or_never_begins(slow, route, caplog):
    client, begun, _ = slow
    running = [send(client, route, LONG) for _ in range(2)]
    assert all(begun.acquire(timeout=60) for _ in running)
    waiting = [send(client, route, LONG) for _ in range(2)]
    wait_for_metric(client, "presidio_ko_queued_requests 4.0")
    for connections in (waiting, running):
        for connection in connections:
            connection.close()
        client.get("/health")  # by its answer, the server has seen them close
    wait_for_metric(client, f'presidio_ko_requests_total{{route="{route}",status="499"}} 4.0')
    assert not begun.acquire(blocking=False)
    assert not [record for record in caplog.records if record.levelname == "ERROR"]


@pytest.mark.parametrize(
    ("sent", "answers"),
    [
        (b"", 0),
        (b"POST /analyze HTTP/1.1\r\nHost: local", 0),
        (b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\nGET /hea", 1),
    ],
)
def test_half_sent_headers_are_not_waited_for(plain, monkeypatch, sent, answers):
    monkeypatch.setattr("presidio_ko.server.connections.HEADER_SECONDS", 0.5)
    with connect(plain) as connection:
        connection.sendall(sent)
        assert connection.makefile("rb").read().count(b"200 OK") == answers


def test_the_header_limit_does_not_cut_a_long_request(slow, monkeypatch):
    monkeypatch.setattr("presidio_ko.server.connections.HEADER_SECONDS", 0.5)
    client, begun, finish = slow
    with send(client, "/analyze", LONG) as long:
        assert begun.acquire(timeout=60)
        with connect(client) as idle:
            assert idle.recv(1) == b""  # so the limit has passed for both
        finish.set()
        assert long.recv(12) == b"HTTP/1.1 200"
