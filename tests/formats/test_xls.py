import datetime
import io
import struct

import openpyxl
import pytest

from presidio_ko import ConfigurationError, anonymize_files
from presidio_ko.formats.hwp.compound_file import compound_file


def record(kind, body=b""):
    return struct.pack("<HH", kind, len(body)) + body


def xls(rows, name="명단", more=b""):
    """A BIFF8 workbook of one sheet. A tuple stands for a number that is shown as a date."""

    def cell(line, at, value):
        if isinstance(value, str):
            return record(0x204, struct.pack("<4HB", line, at, 0, len(value), 1) + value.encode("utf-16-le"))  # fmt: skip
        style, number = (1, value[0]) if isinstance(value, tuple) else (0, value)
        return record(0x203, struct.pack("<3Hd", line, at, style, number))

    def start(kind):
        return record(0x809, struct.pack("<HH12x", 0x600, kind))

    def head(offset):
        styles = b"".join(record(0xE0, struct.pack("<HH16x", 0, code)) for code in (0, 14))
        tab = struct.pack("<IHBB", offset, 0, len(name), 1) + name.encode("utf-16-le")
        return start(5) + record(0x42, struct.pack("<H", 1200)) + styles + record(0x85, tab) + record(0xA)  # fmt: skip

    cells = (cell(n, at, value) for n, row in enumerate(rows) for at, value in enumerate(row))
    stream = head(len(head(0))) + start(0x10) + b"".join(cells) + more + record(0xA)
    return compound_file({"Workbook": stream})


def test_cells_are_cleaned_by_their_columns_and_keep_their_types(anonymized):
    rows = [
        ["성명", "휴대폰", "생년월일", "가입일", "수량", "식"],
        ["한별", 1023456789, (32874,), (46083,), 2.5, "=1+1 <&>"],
    ]
    [sheet] = openpyxl.load_workbook(io.BytesIO(anonymized(xls(rows), "xls")))
    assert sheet.title == "명단"
    assert list(sheet.values)[1] == (
        *("<PERSON>", "<PHONE_NUMBER>", "<DATE_OF_BIRTH>"),
        *(datetime.datetime(2026, 3, 2), 2.5, "=1+1 <&>"),
    )
    assert sheet["F2"].data_type == "s"


def test_what_is_no_cell_is_reported(run):
    _, report = run(xls([["a"]], more=record(0x1B6, bytes(18))), "xls")
    assert report.warnings == ["Only its cells were read, and not its comments or text boxes."]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (xls([["a"]], more=record(0x2F, bytes(6))), "encrypted"),
        (xls([["a"]], more=record(0x203, struct.pack("<3Hd", 65535, 65535, 0, 1))), "damaged"),
        (xls([["a"]], more=record(0x203, b"\0")), "damaged"),
        (compound_file({"WordDocument": b"a"}), "no workbook"),
        (b"\r\n<table><tr><td>1", "--format html"),
        (b"a\tb\n", "--format csv"),
    ],
    ids=range(6),
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(refusal, data, cause):
    assert cause in refusal(data, "xls")


def test_the_output_is_named_xlsx(deid, tmp_path):
    (source := tmp_path / "in").mkdir()
    (source / "a.xls").write_bytes(xls([["a"]]))
    (source / "b.xls").write_bytes(xls([["a"]]))
    openpyxl.Workbook().save(source / "b.xlsx")
    anonymize_files(deid, source, tmp_path / "out")
    assert {path.name for path in (tmp_path / "out").glob("*.xls*")} == {"a.xlsx", "b.xlsx", "b.xls.xlsx"}  # fmt: skip
    with pytest.raises(ConfigurationError, match="XLS is written as XLSX"):
        anonymize_files(deid, source / "a.xls", tmp_path / "c.xls")


def test_text_may_still_be_written_under_the_name_xls(deid, tmp_path):
    (tmp_path / "a.csv").write_text("010-2345-6789")
    anonymize_files(deid, tmp_path / "a.csv", tmp_path / "b.xls")
    assert (tmp_path / "b.xls").read_text() == "<PHONE_NUMBER>"


def test_xlsm_loses_its_macros_and_becomes_a_plain_workbook(run, pack, unpack):
    workbook, saved = openpyxl.Workbook(), io.BytesIO()
    workbook.active["A1"] = "010-2345-6789"
    workbook.save(saved)
    parts = unpack(saved.getvalue())
    plain = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace(plain, "application/vnd.ms-excel.sheet.macroEnabled.main+xml")  # fmt: skip
    cleaned, report = run(pack({**parts, "xl/vbaProject.bin": "Sub"}), "xlsm")
    assert plain in unpack(cleaned)["[Content_Types].xml"]
    assert "xl/vbaProject.bin" not in unpack(cleaned)
    assert openpyxl.load_workbook(io.BytesIO(cleaned)).active["A1"].value == "<PHONE_NUMBER>"
    assert report.warnings == ["Dropped: script or control (1)."]
