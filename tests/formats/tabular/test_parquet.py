import io
from datetime import date, time
from decimal import Decimal
from uuid import UUID

import pytest

pandas = pytest.importorskip("pandas")
pa = pytest.importorskip("pyarrow")
pq = pytest.importorskip("pyarrow.parquet")


def saved(table, **options):
    pq.write_table(table, file := io.BytesIO(), compression="none", **options)
    return file.getvalue()


def read(data):
    return pq.read_table(io.BytesIO(data))


def test_a_table_is_released_across_row_groups(anonymized, research, patients, released):
    output = anonymized(
        saved(pa.Table.from_pylist(patients), row_group_size=1), "parquet", using=research
    )
    assert read(output).to_pylist() == released
    assert pq.ParquetFile(io.BytesIO(output)).num_row_groups == 3
    assert b"80+" not in output


def test_untouched_columns_keep_their_types(anonymized):
    table = pa.table(
        {
            "수량": pa.array([3, None], pa.int8()),
            "금액": pa.array([Decimal("12.50"), None], pa.decimal128(7, 2)),
            "주문일": pa.array([1_772_400_000_000_000_001, None], pa.timestamp("ns", "Asia/Seoul")),
            "시각": [time(9), None],
            "등급": pa.DictionaryArray.from_arrays(
                pa.array([1, 0], pa.int8()), ["B", "A"], ordered=True
            ),
            "벡터": pa.array([[0.5, 0.25], [0.1, 0.2]], pa.list_(pa.float32(), 2)),
            "옵션": pa.array([[("size", 2)], None], pa.map_(pa.string(), pa.int16())),
            "동의": [True, None],
            "batch": pa.array(
                [UUID("f47ac10b-58cc-4372-a567-0e02b2c3d479").bytes, None], pa.uuid()
            ),
            "빈칸": [None, None],
        }
    )
    for each in (table, table.slice(0, 0)):
        assert read(anonymized(saved(each), "parquet")).equals(read(saved(each)))


def test_a_required_column_stays_required(anonymized):
    schema = pa.schema([pa.field("수량", pa.int32(), nullable=False)])
    assert read(anonymized(saved(pa.table([[3]], schema=schema)), "parquet")).schema == schema


def test_nested_columns_are_read(anonymized, ruled, vault):
    row = {
        "환자번호": "P001",
        "보호자": {"성명": "박서준", "휴대폰": 1023456789, "생년월일": date(1985, 3, 2), "횟수": 2},
        "방문": [{"입원일": date(2026, 3, 2), "메모": "a@example.com 회신"}],
    }
    table = pa.Table.from_pylist([row, {}]).append_column(
        "속성",
        pa.array(
            [[("연락처", "010-2345-6789"), ("b@example.com", "x")], None],
            pa.map_(pa.string(), pa.string()),
        ),
    )
    first, second = read(anonymized(saved(table), "parquet", using=ruled())).to_pylist()
    assert first["보호자"] == {"휴대폰": "<PHONE_NUMBER>", "생년월일": "<DATE_OF_BIRTH>", "횟수": 2}
    [visit] = first["방문"]
    assert visit["메모"] == "<EMAIL_ADDRESS> 회신"
    assert (visit["입원일"] - date(2026, 3, 2)).days == vault.token_store().keys.date_offset(
        "p001", 60
    )
    assert first["속성"] == [("연락처", "<PHONE_NUMBER>"), ("<EMAIL_ADDRESS>", "x")]
    assert set(second.values()) == {None}


def test_no_old_value_stays_in_statistics_dictionaries_or_metadata(anonymized):
    frame = pandas.DataFrame(
        {
            "성명": ["김하늘"],
            "등급": pandas.Categorical(["A"], ["A", "secret"]),
            "수량": pandas.array([None], "Int64"),
        },
        index=pandas.Index(["secret@example.com"], name="이메일"),
    )
    frame.attrs["owner"] = "secret"
    table = pa.Table.from_pandas(frame)
    schema = table.schema.set(0, table.schema[0].with_metadata({"max": "secret"}))
    table = table.cast(schema.with_metadata({**schema.metadata, b"author": b"secret"}))
    output = anonymized(saved(table), "parquet")
    assert b"secret" not in output + read(output).schema.serialize().to_pybytes()
    assert "김하늘".encode() not in output
    result = pandas.read_parquet(io.BytesIO(output))
    assert (result.index.name, str(result["수량"].dtype)) == ("이메일", "Int64")


def test_a_value_found_among_numbers_becomes_a_null(run):
    output, report = run(saved(pa.table({"c1": [4111111111111111, 7]})), "parquet")
    assert read(output).to_pydict() == {"c1": [None, 7]}
    assert "Column 1 is not text" in report.warnings[0]


def test_tokens_restore(anonymized, encrypting, restored):
    table = pa.table({"성명": ["김하늘", None], "연락처": [["010-2345-6789"], []]})
    hidden = anonymized(saved(table), "parquet", using=encrypting)
    assert read(hidden)["성명"][0].as_py().startswith("ENC:")
    assert read(restored(hidden, "parquet")).to_pylist() == table.to_pylist()


def test_what_cannot_be_read_is_refused(refusal):
    assert "keep or drop" in refusal(saved(pa.table({"사진": [b"\xff"]})), "parquet")
    assert "not a Parquet file" in refusal(b"PAR1 nothing", "parquet")
