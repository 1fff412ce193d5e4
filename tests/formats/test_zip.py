import io
import unicodedata
import zipfile

import pytest

from presidio_ko import DetectionError, analyze_files
from presidio_ko.formats import json_text

PHONE = "010-2345-6789"


def with_raw_name(pack, name, content):
    """An archive whose member's name is these bytes, with no flag for UTF-8."""
    stand_in = "x" * len(name)
    return pack({stand_in: content}).replace(stand_in.encode(), name)


def test_members_are_cleaned_by_their_format_at_any_depth(anonymized, pack):
    inner = pack({"b.json": '{"birth_date": "900101"}'})
    archive = zipfile.ZipFile(
        io.BytesIO(anonymized(pack({"a/.n.txt": PHONE, "in.zip": inner}), "zip"))
    )
    assert archive.read("a/.n.txt") == b"<PHONE_NUMBER>"
    assert (
        zipfile.ZipFile(archive.open("in.zip")).read("b.json")
        == b'{"birth_date": "<DATE_OF_BIRTH>"}'
    )


@pytest.mark.parametrize(
    "name",
    [
        "똠/김하늘_이력서.txt".encode("cp949"),
        unicodedata.normalize("NFD", "똠/김하늘_이력서.txt").encode(),
    ],
)
def test_names_from_windows_and_macos_are_read_and_cleaned(anonymized, pack, unpack, name):
    assert unpack(anonymized(with_raw_name(pack, name, "a"), "zip")) == {
        "똠/[PERSON]_이력서.txt": "a"
    }


def test_names_stay_apart_and_inside_the_folder(anonymized, pack, unpack):
    names = {"김하늘.txt": "1", "박서준.txt": "2", "../../sample1.txt": "3", "__MACOSX/._a": "\0"}
    assert unpack(anonymized(pack(names), "zip")) == {
        "[PERSON].txt": "1",
        "[PERSON] (2).txt": "2",
        "sample1.txt": "3",
    }


def test_a_member_that_cannot_be_cleaned_is_left_out_and_reported(run, pack, unpack):
    data = bytearray(pack({"locked.txt": PHONE, "a.exe": PHONE, "b.docx": PHONE, "c.txt": "끝"}))
    data[data.index(b"PK\1\2") + 8] |= 1
    cleaned, report = run(bytes(data), "zip")
    assert unpack(cleaned) == {"c.txt": "끝"}
    for number, cause in enumerate(["encrypted", "unknown", "DOCX"]):
        assert report.warnings[number].startswith(f"In member {number + 1}: It is left out.")
        assert cause in report.warnings[number]


def test_nesting_ends_at_the_limit(run, pack):
    data = pack({"a.txt": PHONE})
    for _ in range(9):
        data = pack({"a.zip": data})
    _, report = run(data, "zip")
    assert "limit of 8 files" in report.warnings[0]
    assert report.counts == {}


def test_an_archive_that_unpacks_too_far_is_refused(refusal, pack):
    assert "unpacks past the limit" in refusal(pack({"a.txt": bytes(21_000_000)}), "zip")


def test_nested_archives_share_one_allowance(run, pack):
    inner = pack({"a.bin": bytes(12_000_000)})
    _, report = run(pack({"1.zip": inner, "2.zip": inner}), "zip")
    assert report.warnings[1].startswith("In member 2: It is left out. It unpacks past the limit")


def test_restoring_keeps_what_it_cannot_read(anonymized, restored, encrypting, pack, unpack):
    token = unpack(anonymized(pack({"a.txt": PHONE}), "zip", using=encrypting))["a.txt"]
    assert unpack(restored(pack({"a.txt": token, "b.exe": "MZ"}), "zip")) == {"a.txt": PHONE, "b.exe": "MZ"}  # fmt: skip


def test_analyze_says_in_which_member_a_finding_is(deid, pack):
    data = io.BytesIO(pack({"a.txt": "", "b.zip": pack({"c.txt": f"\n{PHONE}"})}))
    [finding] = analyze_files(deid, data, format="zip").files[0].findings
    assert (finding["within"], finding["line"]) == ("member 2, member 1", 2)


def test_a_parser_that_trips_loses_one_member_but_failed_detection_loses_all(
    run, refusal, pack, unpack, monkeypatch
):
    def failing(error):
        def rewrite(_job):
            raise error

        monkeypatch.setattr(json_text, "rewrite_json", rewrite)
        return pack({"a.json": "{}", "b.txt": "끝"})

    cleaned, report = run(failing(KeyError(PHONE)), "zip")
    assert unpack(cleaned) == {"b.txt": "끝"}
    assert "(KeyError)" in report.warnings[0]
    assert PHONE not in report.warnings[0]
    assert refusal(failing(DetectionError("Detection failed.")), "zip") == "Detection failed."
