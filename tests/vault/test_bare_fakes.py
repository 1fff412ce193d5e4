import json
import re

import pytest

from presidio_ko import Deidentifier
from presidio_ko.vault import fake_number_index

ACCOUNTS = [f"110-123-4567{number:02}" for number in range(12)]


@pytest.fixture
def fake(vault, hide):
    return lambda entity, *values: hide(vault, *values, operator="faker_rewrite", entity=entity)


def unresolved(vault, data):
    return Deidentifier(vault=vault).restore(data).unresolved


@pytest.mark.parametrize(
    ("entity", "value"),
    [
        ("KR_BANK_ACCOUNT", "110-123-456789"),
        ("PHONE_NUMBER", "010-2345-6789"),
        ("CREDIT_CARD", "4571 9820 3364 7715"),
        ("KR_RRN", "900101-1234568"),
        ("KR_PASSPORT", "M123A4567"),
    ],
)
def test_a_fake_number_without_its_anchor_is_counted_in_any_spelling(vault, fake, entity, value):
    [anchored] = fake(entity, value)
    bare = anchored[:-7]
    digits = re.sub(r"\D", "", bare)
    for data in (
        {"to": bare},
        {"to": int(digits)},
        {"arguments": json.dumps({"to": digits, "amount": 1500000})},
        f"계좌 {bare.replace('-', ' ')} 30000원을 보냈습니다.",
        f"No.{bare}로",
        *(bare.replace("-", hyphen) for hyphen in ("\u2011", "\u2013", "\\-", "%2D")),
        json.dumps({"memo": f"계좌{bare}"}),
        f"/pay?to%3D{bare}",
        f"&nbsp;{bare}_Zq9xY7",
        f"{bare}_",
        f"{bare}_Zq9xY7",
        f"{anchored} {bare}",
    ):
        assert unresolved(vault, data) == 1, data
    assert Deidentifier(vault=vault).restore({"to": bare}).text == {"to": bare}
    assert (
        unresolved(vault, [anchored, value, "2024-03-01", 1500000, f"9{digits}", float("nan")]) == 0
    )
    assert unresolved(vault.using(tenant="other"), bare) == 0


def test_a_fake_phone_number_is_known_with_the_calling_code(vault, fake):
    [anchored] = fake("PHONE_NUMBER", "010-2345-6789")
    assert (
        unresolved(vault, ["+82" + anchored[1:-7].replace("-", ""), "+82-" + anchored[1:-7]]) == 2
    )


def test_fakes_of_the_first_release_are_indexed_whole_after_an_interruption(
    vault, fake, sql, restore, monkeypatch
):
    anchored = fake("KR_BANK_ACCOUNT", *ACCOUNTS)
    bare = [each[:-7] for each in anchored]
    sql("DELETE FROM presidio_ko_aliases WHERE kind = 'number'")
    monkeypatch.setattr(fake_number_index, "_FAKES_PER_TRANSACTION", 5)
    real, pages = fake_number_index.index_rows, []

    def interrupted(tenant, fakes):
        pages.append(fakes)
        if len(pages) == 2:
            raise KeyboardInterrupt
        return real(tenant, fakes)

    monkeypatch.setattr(fake_number_index, "index_rows", interrupted)
    with pytest.raises(KeyboardInterrupt):
        unresolved(vault, bare)
    assert sql("SELECT count(*) FROM presidio_ko_aliases WHERE kind = 'number'") == [(5,)]
    assert unresolved(vault, bare) == len(ACCOUNTS)
    assert restore(vault, anchored) == ACCOUNTS
    assert fake("KR_BANK_ACCOUNT", *ACCOUNTS) == anchored
    assert sql("SELECT version FROM presidio_ko_vault") == [(1,)]
    assert vault.verify_audit() > 0
