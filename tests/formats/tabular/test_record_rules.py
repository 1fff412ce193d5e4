import json
from datetime import date, timedelta

import pytest

from presidio_ko import InputError


def test_records_keep_the_types_of_dates_and_rounded_numbers(research, patients, released, caplog):
    assert list(research.anonymize_records(patients)) == released
    assert "left out 1 of 4 rows" in caplog.text


@pytest.mark.parametrize("format", ["json", "jsonl"])
def test_json_is_released(anonymized, research, patients, released, format):
    rows = [json.dumps(row, default=str) for row in patients]
    text = f"[{','.join(rows)}]" if format == "json" else "\n".join(rows)
    output = anonymized(text, format, using=research)
    parsed = json.loads(output) if format == "json" else list(map(json.loads, output.splitlines()))
    assert parsed == json.loads(json.dumps(released, default=str))


def test_the_subject_may_come_later_lie_further_out_and_be_dropped(ruled, vault):
    shift = {"type": "date_shift", "subject": "patient.id", "max_days": 60}
    deid = ruled(fields={"patient": "drop", "photo": "drop", "day": shift})
    day = date(2026, 3, 2)
    record = {"visits": [{"day": day, "photo": b"\xff"}], "patient": {"id": 7}}
    moved = day + timedelta(vault.token_store().keys.date_offset("7", 60))
    assert list(deid.anonymize_records([record, {"day": day}])) == [
        {"visits": [{"day": moved}]},
        {"day": None},
    ]


def test_a_quasi_identifier_that_no_record_has_is_an_error(research):
    with pytest.raises(InputError, match="no column '성별'"):
        next(research.anonymize_records([{"나이": 34}] * 3))


@pytest.mark.parametrize(
    "text", ['{"나이": {"0": 34}, "성별": {"0": "여"}}', '[["나이", "성별"], [34, "여"]]']
)
def test_json_that_has_no_record_for_each_row_is_refused(refusal, research, text):
    assert "orient='records'" in refusal(text, "json", using=research)
