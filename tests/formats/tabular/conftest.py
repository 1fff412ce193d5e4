from datetime import date, timedelta

import pytest

from presidio_ko import Deidentifier, Policy

FIELDS = {
    "성명": "drop",
    "환자번호": {"type": "hmac_sha256"},
    "나이": {"type": "number_generalization", "width": 10, "top": 80},
    "성별": "keep",
    "입원일": {"type": "date_shift", "subject": "환자번호", "max_days": 60},
    "체중": {"type": "number_generalization", "round": 5},
}


@pytest.fixture(scope="module")
def ruled(vault):
    return lambda **keys: Deidentifier(Policy(**{"fields": FIELDS, **keys}), vault=vault)


@pytest.fixture(scope="module")
def research(ruled):
    return ruled(k_anonymity={"k": 2, "quasi": ["나이", "성별"]})


@pytest.fixture(scope="module")
def patients():
    """The third is alone in her group."""
    rows = [
        ("김하늘", "P001", 34, "여", date(2026, 3, 2), 52.4),
        ("박서준", "P002", 38, "여", date(2026, 3, 5), 61.0),
        ("조복례", "P003", 103, "여", date(2026, 4, 1), 44.0),
        ("김하늘", "P001", 34, "여", date(2026, 5, 2), 53.0),
    ]
    return [dict(zip(FIELDS, row, strict=True)) for row in rows]


@pytest.fixture(scope="module")
def released(patients, vault):
    keys = vault.token_store().keys
    return [
        {
            "환자번호": keys.hmac("GENERIC_ID", row["환자번호"]),
            "나이": "30-39",
            "성별": "여",
            "입원일": row["입원일"] + timedelta(keys.date_offset(row["환자번호"].lower(), 60)),
            "체중": weight,
        }
        for row, weight in zip(patients, (50, 60, None, 55), strict=True)
        if weight
    ]
