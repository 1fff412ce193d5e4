import base64
import multiprocessing
import os
import pickle

import pytest
from sqlalchemy import make_url

from presidio_ko import ConfigurationError, Deidentifier, Vault
from presidio_ko.vault import reopening

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
TEXTS = [f"연락처는 010-2345-678{digit}입니다." for digit in range(4)]
forks = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


@pytest.fixture
def deid(location, key_file):
    with Vault(location, key_file=key_file, tenant="hr") as vault:
        yield Deidentifier("llm", vault=vault)


def elsewhere(pickled, monkeypatch):
    """Unpickles as a process that inherited nothing does."""
    monkeypatch.setattr(reopening, "_open_keyrings", {})
    return pickle.loads(pickled)


def check(deid, texts):
    assert not any("2345-678" in text for text in texts)
    assert texts == [deid.anonymize(text).text for text in TEXTS]
    assert deid.restore(texts).text == TEXTS


@forks
def test_a_forked_pool_needs_no_key_file(vault):
    deid = Deidentifier("llm", vault=vault)
    deid.anonymize("준비")
    with multiprocessing.get_context("fork").Pool(2) as pool:
        check(deid, [result.text for result in pool.map(deid.anonymize, TEXTS)])


def test_a_spawned_pool_reads_the_key_file(tmp_path, key_file):
    deid = Deidentifier("llm", vault=Vault(tmp_path / "v.db", key_file=key_file))
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        check(deid, [result.text for result in pool.map(deid.anonymize, TEXTS)])


def test_datasets_maps_in_two_processes(deid):
    datasets = pytest.importorskip("datasets")
    rows = datasets.Dataset.from_dict({"text": TEXTS})
    hidden = rows.map(lambda row: {"text": deid.anonymize(row["text"]).text}, num_proc=2)
    check(deid, list(hidden["text"]))


def test_a_pickle_holds_no_key_and_no_model(deid, key_file, monkeypatch):
    deid.anonymize(TEXTS[0])
    pickled, written = pickle.dumps(deid), key_file.read_bytes().strip()
    tenant_key = deid.vault.token_store().keys._key
    assert not any(key in pickled for key in (written, base64.b64decode(written), tenant_key))
    assert len(pickled) < 10_000
    copy = pickle.loads(pickle.dumps(elsewhere(pickled, monkeypatch)))
    check(deid, [copy.anonymize(text).text for text in TEXTS])


@pytest.mark.parametrize("location", ["postgresql"], indirect=True)
def test_a_pickle_holds_no_password(location, key_file):
    url = make_url(location).set(password="hunter2").update_query_dict({"sslpassword": "hunter2"})
    assert b"hunter2" not in pickle.dumps(Vault(url, key_file=key_file))


def test_a_key_given_as_bytes_cannot_travel(vault, hide, monkeypatch):
    copy = elsewhere(pickle.dumps(vault), monkeypatch)
    with pytest.raises(ConfigurationError, match="key_file="):
        hide(copy, "김철수")


def test_a_policy_and_a_directory_travel_whole(tmp_path, monkeypatch):
    (tmp_path / "staff.csv").write_text("이름,부서\n김하늘,재무팀\n", encoding="utf-8")
    (tmp_path / "deny.txt").write_text("푸른달\n", encoding="utf-8")
    (tmp_path / "p.yaml").write_text(
        "extends: department\ndeny: {SECRET: {file: deny.txt}}\npatterns: {LOAN: {regex: 'LN-\\d+'}}"
    )
    vault = Vault(tmp_path / "v.db", key=bytes(32))
    deid = Deidentifier(tmp_path / "p.yaml", vault=vault, directory=tmp_path / "staff.csv")
    copy, text = pickle.loads(pickle.dumps(deid)), "김하늘 과장이 푸른달 건 LN-12를 맡았다."
    assert copy.policy.fingerprint == deid.policy.fingerprint
    assert copy.anonymize(text).text == deid.anonymize(text).text
    assert {item.entity_type for item in copy.anonymize(text).items} == {"PERSON", "SECRET", "LOAN"}
