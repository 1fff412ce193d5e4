import pytest

from presidio_ko import Deidentifier, Policy
from presidio_ko.server.api_keys import add_api_key

BODY = {"text": "김하늘이 연락했습니다."}
NAMED = {**BODY, "analyzer_results": [{"start": 0, "end": 3, "entity_type": "PERSON", "score": 1}]}


def tokenized(client, headers=None):
    return (
        client.post("/v1/anonymize", json=BODY, headers=headers).raise_for_status().json()["text"]
    )


def test_the_key_decides_the_tenant_and_is_audited(keyed, bearer, vault):
    text = tokenized(keyed, bearer["hr-indexer"])
    assert text == tokenized(keyed, bearer["hr-admin"])
    assert len({text, tokenized(keyed, bearer["sales-admin"]), tokenized(keyed)}) == 3

    def restore(name):
        return keyed.post("/v1/restore", json={"text": text}, headers=bearer.get(name))

    assert restore(None).status_code == 401
    assert restore(None).headers["WWW-Authenticate"] == "Bearer"
    assert restore("hr-indexer").status_code == 403
    assert restore("sales-admin").json() == {"text": text, "restored": {}, "unresolved": 1}
    assert restore("hr-admin").json()["text"] == BODY["text"]
    last = list(vault.audit_records())[-1]
    assert (last["tenant"], last["actor"], last["action"]) == ("hr", "hr-admin", "restore")


@pytest.mark.parametrize("header", ["Bearer pko_wrong", "Bearer", "pko_without_a_scheme"])
def test_a_wrong_key_is_not_taken_for_no_key(keyed, plain, header):
    for client in (keyed, plain):
        response = client.post("/v1/anonymize", json=BODY, headers={"Authorization": header})
        assert response.status_code == 401


def test_beyond_loopback_only_the_vault_needs_a_key(serve, vault, folder, bearer):
    client = serve(Deidentifier("rag", vault=vault), host="0.0.0.0", api_keys=folder / "keys.toml")
    given = {**BODY, "analyzer_results": []}
    statuses = [
        client.post(route, json=body).status_code
        for route, body in [
            ("/v1/anonymize", BODY),
            ("/v1/anonymize", {**BODY, "policy": "llm"}),
            ("/anonymize", given),
            ("/anonymize", {**given, "anonymizers": {"A": {"type": "hmac_sha256"}}}),
            ("/anonymize", {**given, "anonymizers": {"A": {"type": "keep", "search_token": True}}}),
            ("/page/apply", {**BODY, "findings": [], "preset": None}),
            ("/v1/anonymize", {**BODY, "policy": "mask"}),
            ("/anonymize", {**given, "anonymizers": {"A": {"type": "redact"}}}),
            ("/analyze", {**BODY, "language": "ko"}),
        ]
    ]
    assert statuses == [401] * 6 + [200] * 3
    assert tokenized(client, bearer["hr-indexer"]).startswith("TOK:")


@pytest.fixture
def staff(tmp_path):
    path = tmp_path / "staff.csv"
    path.write_text("name,team,division\n김하늘,보안팀,기술본부\n박도윤,개발팀,기술본부\n", "utf-8")
    return path


def test_beyond_loopback_the_directory_needs_a_key(serve, staff, folder, bearer):
    def statuses(client, headers=None):
        return [client.post(r, json=body, headers=headers).status_code for r, body in requests]

    requests = [
        ("/v1/anonymize", {**BODY, "policy": "department"}),
        ("/v1/anonymize", BODY),
        ("/analyze", {**BODY, "language": "ko"}),
        ("/anonymize", {**NAMED, "anonymizers": {"PERSON": {"type": "department"}}}),
        ("/page/apply", {**BODY, "findings": [], "preset": "department"}),
        ("/anonymize", NAMED),
    ]
    deid = Deidentifier(directory=staff)
    client = serve(deid, host="0.0.0.0", api_keys=folder / "keys.toml")
    assert statuses(client) == [401] * 5 + [200]
    assert statuses(client, bearer["hr-indexer"]) == [200] * 6
    assert statuses(serve(deid, host="0.0.0.0", allow_anonymous=True)) == [200] * 6


def test_no_request_gets_a_finer_unit_than_the_servers_policy_gives(serve, staff):
    rule = {"type": "department", "level": ["team", "division"], "min_group_size": 2}
    client = serve(Deidentifier(Policy(operators={"PERSON": rule}), directory=staff))
    for route, body in [
        ("/v1/anonymize", {**BODY, "policy": "department"}),
        ("/anonymize", {**NAMED, "anonymizers": {"DEFAULT": {"type": "department"}}}),
    ]:
        assert (
            client.post(route, json=body).json()["text"] == "[이름:기술본부 보호]이 연락했습니다."
        )


@pytest.mark.parametrize("preset", ["rag", "llm"])
def test_a_preview_stores_nothing_and_shows_what_approval_stores(keyed, vault, preset):
    def applied(**more):
        findings = [{"start": 0, "end": len(text), "entity_type": "USER_ID", "score": 1}]
        body = {"text": text, "findings": findings, "preset": preset, **more}
        return keyed.post("/page/apply", json=body).json()["text"]

    text, restore = f"previewed-{preset}", Deidentifier(vault=vault).restore
    preview = applied()
    assert restore(preview).text == preview != text
    assert applied(approved=True) == preview
    assert restore(preview).text == text


def test_allow_anonymous_tokenizes_but_never_restores(serve, vault):
    client = serve(Deidentifier("rag", vault=vault), host="0.0.0.0", allow_anonymous=True)
    text = tokenized(client, {"Host": "pii.example"})
    assert text.startswith("TOK:")
    assert client.post("/v1/restore", json={"text": text}).status_code == 401


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example:3000", "Sec-Fetch-Site": "same-origin"},
        {"Host": "localhost.rebound.example"},
        {"Host": "127.0.0.1.rebound.example"},
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_cannot_use_a_loopback_server(keyed, bearer, headers):
    response = keyed.post("/v1/anonymize", json=BODY, headers=headers)
    assert response.status_code == 403
    assert "access-control-allow-origin" not in response.headers
    assert tokenized(keyed, {**headers, **bearer["hr-indexer"]})


@pytest.mark.parametrize("host", ["localhost:3000", "LOCALHOST", "[::1]:3000", "127.0.0.1"])
def test_the_loopback_names_are_served(keyed, host):
    assert tokenized(keyed, {"Host": host, "Origin": f"http://{host}"})


def test_the_key_file_is_followed_without_a_restart(serve, tmp_path):
    def new(name):
        key = add_api_key(path, name=name, tenant="hr", restore=False)
        return {"Authorization": f"Bearer {key}"}

    def status(headers):
        return client.get("/anonymizers", headers=headers).status_code

    path = tmp_path / "keys.toml"
    first, only_first = new("first"), path.read_text()
    client = serve(api_keys=path)
    second = new("second")
    assert status(second) == 200
    path.write_text("version = ")
    assert status(first) == 503
    path.write_text(only_first)
    assert (status(first), status(second)) == (200, 401)
