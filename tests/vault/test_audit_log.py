import pytest

from presidio_ko.vault import audit_log
from presidio_ko.vault.errors import VaultError


@pytest.fixture
def used(vault, hide, restore):
    tokens = hide(vault, "김철수", "이영희")
    restore(vault.using(actor="reader"), tokens * 2)
    restore(vault, "토큰 없음")
    vault.erase("김철수")
    vault.rotate_key(key=b"n" * 32)
    return vault


def test_records_say_who_did_what_and_hold_no_value(used, monkeypatch):
    monkeypatch.setattr(audit_log, "_PAGE", 2)
    records = list(used.audit_records())
    assert [(r["tenant"], r["actor"], r["action"], r["counts"]) for r in records] == [
        ("hr", "tester", "add_tenant", {}),
        ("hr", "tester", "store", {"PERSON": 2}),
        ("hr", "reader", "restore", {"PERSON": 4}),
        ("hr", "tester", "restore", {}),
        ("hr", "tester", "erase", {"PERSON": 1}),
        (None, "tester", "rotate_key", {}),
    ]
    assert set(records[0]) == {"sequence", "time", "tenant", "actor", "action", "counts", "mac"}
    assert used.verify_audit() == 6


@pytest.mark.parametrize(
    "statements",
    [
        ["UPDATE presidio_ko_audit SET actor = 'tester' WHERE sequence = 3"],
        ["DELETE FROM presidio_ko_audit WHERE sequence = 1"],
        ["DELETE FROM presidio_ko_audit WHERE sequence = 3"],
        ["DELETE FROM presidio_ko_audit WHERE sequence = 6"],
        ["DELETE FROM presidio_ko_audit", "UPDATE presidio_ko_vault SET audit_count = 0"],
        [
            "DELETE FROM presidio_ko_audit WHERE sequence = 6",
            "UPDATE presidio_ko_vault SET audit_count = 5, audit_state = (SELECT mac FROM presidio_ko_audit WHERE sequence = 5)",
        ],
        [
            "UPDATE presidio_ko_audit SET sequence = sequence + 100 WHERE sequence IN (3, 4)",
            "UPDATE presidio_ko_audit SET sequence = 107 - sequence WHERE sequence > 100",
        ],
        [
            "INSERT INTO presidio_ko_audit SELECT 70, time, tenant, actor, action, counts, mac FROM presidio_ko_audit WHERE sequence = 6"
        ],
    ],
    ids=["edited", "first", "middle", "last", "all", "last and count", "reordered", "added"],
)
def test_a_changed_log_fails_even_after_more_use(used, sql, restore, statements):
    for statement in statements:
        sql(statement)
    for _ in range(2):
        with pytest.raises(VaultError, match="Audit record"):
            used.verify_audit()
        restore(used, "")


def test_an_invented_entity_type_stays_out_of_the_log():
    assert audit_log.count_by_entity(["PERSON", "김철수"]) == {"PERSON": 1, "OTHER": 1}
