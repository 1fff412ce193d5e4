import io

import numpy
import pytest

from presidio_ko import InputError

pandas = pytest.importorskip("pandas")


def test_a_frame_is_released(research, patients, released):
    frame = pandas.DataFrame(patients).astype({"입원일": "datetime64[ns]", "성별": "category"})
    before = frame.copy()
    expected = pandas.DataFrame(released, index=[0, 1, 3]).astype(
        {"입원일": "datetime64[ns]", "성별": "category", "체중": float, "나이": "string"}
    )
    pandas.testing.assert_frame_equal(research.anonymize_frame(frame), expected)
    pandas.testing.assert_frame_equal(frame, before)


def test_untouched_columns_come_back_as_they_were(deid):
    frame = pandas.DataFrame(
        {
            "금액": pandas.array([1200, None], "Int64"),
            "비율": [0.25, numpy.nan],
            "가입일": pandas.to_datetime(["2026-03-02 09:00", None]).tz_localize("Asia/Seoul"),
            "등급": pandas.Categorical(["B", "A"], ["B", "A"], ordered=True),
            "기간": pandas.to_timedelta([1, None], "D"),
            "동의": [True, False],
            "벡터": [numpy.array([0.5, 0.25]), None],
            7: [[1, 2], []],
        }
    )
    pandas.testing.assert_frame_equal(deid.anonymize_frame(frame), frame)
    pandas.testing.assert_frame_equal(
        deid.anonymize_frame(frame[:0]),
        frame[:0].astype({"등급": pandas.CategoricalDtype(frame["등급"].cat.categories[:0], True)}),
    )


def test_nulls_categories_lists_and_the_index_are_read(deid):
    frame = pandas.DataFrame(
        {
            "성명": pandas.Categorical(["김하늘", None], ["김하늘", "조복례"]),
            "휴대폰": [1023456789.0, numpy.nan],
            "생년월일": pandas.to_datetime(["1985-03-02", None]),
            "연락처": [numpy.array(["010-2345-6789"]), None],
            "기타": [{"email": "a@example.com"}, pandas.NA],
        },
        index=pandas.Index(["a@example.com", "b@example.com"], name="이메일"),
    )
    frame.attrs["source"] = "조복례"
    result = deid.anonymize_frame(frame)
    assert result.iloc[0].tolist() == [
        "<PERSON>",
        "<PHONE_NUMBER>",
        "<DATE_OF_BIRTH>",
        ["<PHONE_NUMBER>"],
        {"email": "<EMAIL_ADDRESS>"},
    ]
    assert result.iloc[1].isna().all()
    assert list(result["성명"].cat.categories) == ["<PERSON>"]
    assert (result.index.name, list(result.index), result.attrs) == (
        "이메일",
        ["<EMAIL_ADDRESS>"] * 2,
        {},
    )
    result.to_parquet(io.BytesIO())


def test_labels_may_repeat_nest_or_be_personal(deid):
    labels = pandas.MultiIndex.from_tuples(
        [("고객", "성명"), ("고객", "성명"), ("a@example.com", "금액")]
    )
    result = deid.anonymize_frame(pandas.DataFrame([["김하늘", "박서준", 5]], columns=labels))
    assert result.to_numpy().tolist() == [["<PERSON>", "<PERSON>", 5]]
    assert result.columns[2] == ("<EMAIL_ADDRESS>", "금액")


def test_a_level_of_the_index_forgets_rows_that_were_left_out(research, patients):
    result = research.anonymize_frame(
        pandas.DataFrame(patients).set_index(["성명", "나이", "성별"])
    )
    assert [list(level) for level in result.index.levels] == [["30-39"], ["여"]]


def test_a_search_token_gets_a_column(ruled):
    deid = ruled(fields={"휴대폰": {"type": "partial_masking", "search_token": True}})
    result = deid.anonymize_frame(pandas.DataFrame({"휴대폰": ["010-2345-6789", "01023456789"]}))
    assert result["휴대폰_search_token"].str.startswith("TOK:").tolist() == [True, True]
    assert result["휴대폰_search_token"].nunique() == 1


def test_what_cannot_be_read_is_refused(deid):
    with pytest.raises(InputError, match="Column 1 holds values of type bytes"):
        deid.anonymize_frame(pandas.DataFrame({"사진": [b"\xff"]}))
    with pytest.raises(InputError, match="DataFrame"):
        deid.anonymize_frame([{"성명": "김하늘"}])
