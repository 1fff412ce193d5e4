"""What the first release stored and handed out. Every release must pass this, with these files."""

import json
import shutil
from pathlib import Path

import pytest

from presidio_ko import Deidentifier, Policy, Span, Vault

FOLDER = Path(__file__).parent / "version_1"
LINES = (FOLDER / "issued.jsonl").read_text(encoding="utf-8").splitlines()
ISSUED = [json.loads(line) for line in LINES]


@pytest.fixture
def old(tmp_path, key):
    return Vault(shutil.copy(FOLDER / "vault.sqlite", tmp_path), key=key, tenant="hr", create=False)


def test_it_still_restores(old, restore):
    assert restore(old, [each["text"] for each in ISSUED]) == [each["restored"] for each in ISSUED]
    assert old.verify_audit() > 1


def test_the_same_values_still_get_the_same_stand_ins(old):
    for each in ISSUED:
        policy = Policy(operators={"DEFAULT": {"type": each["operator"], "search_token": True}})
        finding = Span(0, len(each["value"]), each["entity"], 1.0)
        [item] = Deidentifier(policy, vault=old).apply_many([each["value"]], [[finding]])[0].items
        assert item.search_token == each["search_token"]
        assert item.text == each["text"] or each["operator"] == "encryption"
