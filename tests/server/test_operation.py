"""Limits, failures, the log and the routes that operators watch."""

import http.client
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from presidio_ko import Deidentifier, Vault
from presidio_ko.ner.network import Network

TEXT = "김하늘이 010-2345-6789로 연락했습니다."
JSON = {"Content-Type": "application/json"}


def headers_only(client, length):
    """The status for a request whose body is announced and never sent."""
    connection = http.client.HTTPConnection(client.base_url.host, client.base_url.port, timeout=60)
    try:
        connection.request("POST", "/v1/anonymize", headers={"Content-Length": length, **JSON})
        return connection.getresponse().status
    finally:
        connection.close()


def test_a_large_body_is_refused_before_it_is_read(serve):
    client = serve(max_body_bytes=100)
    assert headers_only(client, "101") == 413
    chunked = client.post("/v1/anonymize", content=iter([b" " * 60] * 2), headers=JSON)
    assert chunked.status_code == 413
    assert "100 bytes" in chunked.json()["error"]
    exact = b'{"text": ""}'.ljust(100)
    assert client.post("/v1/anonymize", content=exact, headers=JSON).status_code == 200


def test_a_stalled_body_gives_up_its_place(serve, monkeypatch):
    client = serve(max_queue=1)
    with monkeypatch.context() as patch:
        patch.setattr("presidio_ko.server.gate.BODY_SECONDS", 0.1)
        assert headers_only(client, "10") == 408
    assert client.post("/v1/anonymize", json={"text": TEXT}).status_code == 200


def test_with_every_thread_busy_health_answers_and_the_queue_refuses(serve, monkeypatch):
    monkeypatch.setattr("presidio_ko.ner.tagger.os.sched_getaffinity", lambda _: {0}, raising=False)
    client, entered, release = serve(max_queue=4), threading.Semaphore(0), threading.Event()
    run = Network.run

    def held(*arguments, **options):
        entered.release()
        release.wait(120)
        return run(*arguments, **options)

    def post():
        return client.post("/v1/anonymize", json={"text": TEXT})

    monkeypatch.setattr(Network, "run", held)
    with ThreadPoolExecutor(4) as pool:
        try:
            long_requests = [pool.submit(post) for _ in range(4)]
            assert all(entered.acquire(timeout=120) for _ in long_requests)
            assert client.get("/health").text == "Presidio Analyzer service is up"
            assert client.head("/health").status_code == client.get("/").status_code == 200
            assert "presidio_ko_queued_requests 4.0" in client.get("/metrics").text
            refused = post()
            assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
        finally:
            release.set()
        assert [each.result().status_code for each in long_requests] == [200] * 4
    assert post().status_code == 200


@pytest.mark.parametrize("route", ["/analyze", "/v1/anonymize"])
def test_failed_detection_is_an_error_without_the_text(keyed, break_model, caplog, route):
    break_model()
    body = {"text": TEXT, "language": "ko"} if route == "/analyze" else {"text": TEXT}
    response = keyed.post(route, json=body)
    assert response.status_code == 500
    assert list(response.json()) == ["error"]
    assert "Detection failed" in caplog.text
    assert "김하늘" not in response.text + caplog.text


def test_a_failing_vault_returns_no_text_and_no_path(serve, tmp_path):
    vault = Vault(tmp_path / "vault.db", key=bytes(32))
    client = serve(Deidentifier("rag", vault=vault))
    database = sqlite3.connect(tmp_path / "vault.db")
    for (table,) in database.execute(
        "select name from sqlite_master where type='table'"
    ).fetchall():
        database.execute(f"alter table {table} rename to gone_{table}")
    database.close()
    response = client.post("/v1/anonymize", json={"text": TEXT})
    assert response.status_code == 503
    assert response.json() == {"error": "The vault is not available. See the server's log."}


@pytest.mark.parametrize(
    "body", [b"{", b"[" * 100_000, b"\xff\xfe\xfa", b"[]", b"null"], ids=range(5)
)
def test_malformed_json_is_refused(plain, body):
    response = plain.post("/v1/anonymize", content=body, headers=JSON)
    assert (response.status_code, list(response.json())) == (400, ["error"])


@pytest.mark.parametrize(
    ("encoding", "headers", "cause"), [("cp949", JSON, "not UTF-8"), ("utf-8", {}, "Content-Type")]
)
def test_a_body_that_is_sent_wrongly_is_told_why(plain, encoding, headers, cause):
    body = f'{{"text": "{TEXT}"}}'.encode(encoding)
    response = plain.post("/v1/anonymize", content=body, headers=headers)
    assert response.status_code == 400
    assert cause in response.json()["error"]


def test_openapi_is_served_and_no_docs_page(plain):
    paths = plain.get("/openapi.json").json()["paths"]
    assert {"/analyze", "/deanonymize", "/v1/anonymize", "/v1/restore"} <= paths.keys()
    assert not any(path.startswith("/page") for path in paths)
    assert plain.get("/docs").status_code == plain.get("/redoc").status_code == 404


def test_the_command_serves_and_nothing_sent_reaches_its_log_errors_or_metrics(
    serve_command, folder, vault, bearer
):
    client, stop = serve_command(
        *("--policy", "rag", "--api-keys", folder / "keys.toml"),
        *("--vault", folder / "vault.db", "--key-file", folder / "master.key"),
    )
    admin, value = bearer["hr-admin"], "010-2345-6789"
    hidden = client.post("/v1/anonymize", json={"text": TEXT}, headers=admin).json()["text"]
    assert "김하늘" in client.post("/v1/restore", json={"text": hidden}, headers=admin).text
    span = [{"entity_type": value, "start": 0, "end": 3, "score": 1}]
    bad_pattern = {"name": value, "regex": f"({value}", "score": 1}
    refusals = [
        client.get(f"/{value}?q={value}"),
        client.get(f"/page/{value}"),
        client.get("/health", headers={"Authorization": f"Bearer {value}"}),
        client.get("/health", headers={"Host": value}),
        client.post("/analyze", content=f'{{"text": {value}', headers=JSON),
        client.post("/analyze", content=TEXT),
        *(
            client.post(route, json={"text": TEXT, **fields}, headers=admin)
            for route, fields in [
                ("/analyze", {"text": {value: TEXT}}),
                ("/analyze", {"language": "ko", "entities": [value]}),
                ("/analyze", {"language": "ko", "ad_hoc_recognizers": [{"supported_entity": value, "patterns": [bad_pattern]}]}),
                ("/anonymize", {"anonymizers": {value: value}}),
                ("/anonymize", {"anonymizers": {"A": {"type": value}}}),
                ("/anonymize", {"anonymizers": {"A": {"type": "hash", "hash_type": value}}}),
                ("/anonymize", {"anonymizers": {"A": {"type": "suppression", value: value}}}),
                ("/anonymize", {"analyzer_results": [{"start": value}]}),
                ("/deanonymize", {"anonymizer_results": span, "deanonymizers": {value: {"type": "decrypt", "key": value + "abc"}}}),
                ("/v1/anonymize", {value: value}),
                ("/v1/anonymize", {"policy": value}),
                ("/v1/restore", {"entities": [value]}),
            ]
        ),
    ]  # fmt: skip
    assert all(each.is_error and list(each.json()) == ["error"] for each in refusals)
    metrics = client.get("/metrics").text
    assert 'presidio_ko_requests_total{route="/v1/restore",status="200"} 1.0' in metrics
    log = stop()
    assert "/v1/anonymize 200" in log
    everything = log + metrics + "".join(each.text for each in refusals)
    for secret in (value, "김하늘", admin["Authorization"].split()[1], "Traceback"):
        assert secret not in everything
