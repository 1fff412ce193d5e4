import io
import re
import struct
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from presidio_ko import Deidentifier
from presidio_ko.formats.editing import Edit
from presidio_ko.formats.hwp.compound_file import compound_file
from presidio_ko.formats.hwp.distribution import decrypted, encrypted
from presidio_ko.formats.hwp.stored_text import StoredText, paragraph_stretches
from presidio_ko.runs.files import anonymize_files

olefile = pytest.importorskip("olefile", reason="needs the 'files' extra")

COMPRESSED, PASSWORD, DISTRIBUTION, HISTORY, TRACKED = 1, 2, 4, 64, 1 << 14
TAB = "\t\u0fa0\0\u0100   \t"
HYPHEN, FIXED_SPACE = "\x18", "\x1f"
KEY_RECORD = struct.pack("<I", 28 | 256 << 20) + bytes(range(256))


def wide(text):
    return text.encode("utf-16-le")


def counted(text):
    return struct.pack("<H", len(text)) + wide(text)


def record(tag, level, payload):
    long = struct.pack("<I", len(payload)) * (len(payload) >= 0xFFF)
    return struct.pack("<I", tag | level << 10 | min(len(payload), 0xFFF) << 20) + long + payload


def paragraph(text, level=0):
    return record(66, level, bytes(22)) + record(67, level + 1, wide(text + "\r"))


def control(name, payload=b""):
    return record(71, 1, name.encode()[::-1] + payload)


def table(*rows):
    cells = (
        record(72, 2, struct.pack("<H6x4H", 1, column, row, 1, 1)) + paragraph(text, 2)
        for row, texts in enumerate(rows)
        for column, text in enumerate(texts)
    )
    return paragraph("") + control("tbl ") + record(77, 2, bytes(18)) + b"".join(cells)


def deflated(data):
    return zlib.compress(data, wbits=-15)


def hwp(body, flags=COMPRESSED, **streams):
    body = deflated(body) if flags & COMPRESSED else body
    if flags & DISTRIBUTION:
        streams["ViewText/Section0"], body = (
            encrypted(KEY_RECORD, [body]),
            deflated(paragraph("안내")),
        )
    header = struct.pack("<32sII", b"HWP Document File", 0x05000304, flags).ljust(256, b"\0")
    return compound_file({"FileHeader": header, "BodyText/Section0": body, **streams})


def streams_of(data):
    file = olefile.OleFileIO(io.BytesIO(data))
    return {"/".join(path): file.openstream(path).read() for path in file.listdir()}


def body_of(data):
    return zlib.decompress(streams_of(data)["BodyText/Section0"], -15)


@pytest.mark.parametrize(
    ("stored", "expected"),
    [
        (f"김하늘{TAB}900101-1234567{TAB}010-2345-6789", "<PERSON>\t<KR_RRN>\t<PHONE_NUMBER>"),
        (
            f"900101{HYPHEN}1234567{FIXED_SPACE}010{HYPHEN}2345{HYPHEN}6789",
            "<KR_RRN> <PHONE_NUMBER>",
        ),
        ("010-2345-6789\n010-3456-7890", "<PHONE_NUMBER>\n<PHONE_NUMBER>"),
        ("𠮷 010-\x03klc%\0\0\x032345\x04klc\0\0\0\x04-6789", "𠮷 <PHONE_NUMBER>"),
        ("가. " * 900 + "010-2345-6789", "가. " * 900 + "<PHONE_NUMBER>"),
    ],
    ids=["tabs", "signs", "line", "field", "long"],
)
def test_controls_read_as_they_look(anonymized, stored, expected):
    assert anonymized(hwp(paragraph(stored)), "hwp").decode() == expected + "\n"


def test_tables_and_notes_are_read(anonymized):
    note = control("fn  ") + record(72, 2, bytes(8)) + paragraph("문의 010-2345-6789", 2)
    body = table(("구분", "성명"), ("가", "알렉스")) + paragraph("본문") + note
    text = anonymized(hwp(body, flags=0), "hwp").decode()
    assert text == "구분\t성명\n가\t<PERSON>\n본문\n문의 <PHONE_NUMBER>\n"


def test_it_is_written_as_hwp_under_that_name(deid, tmp_path):
    def body(name, phone):
        return table(("성명", "수량"), (name, "3")) + paragraph(f"전화{TAB}{phone}")

    old = {
        "PrvText": wide("김하늘 010-2345"),
        "PrvImage": wide("김하늘"),
        "\x05HwpSummaryInformation": wide("김하늘"),
        "DocHistory/VersionLog0": wide("김하늘"),
        "Scripts/DefaultJScript": wide("김하늘"),
    }
    source = hwp(body("김하늘", f"010{HYPHEN}2345-6789"), COMPRESSED | HISTORY, **old)
    (tmp_path / "a.hwp").write_bytes(source + wide("김하늘"))
    [report] = anonymize_files(deid, tmp_path / "a.hwp", tmp_path / "b.hwp").files
    output = (tmp_path / "b.hwp").read_bytes()
    assert body_of(output) == body("■■■", f"***{HYPHEN}*********")
    assert wide("김하늘") not in output
    streams = streams_of(output)
    assert streams.keys() == {
        "FileHeader",
        "BodyText/Section0",
        "PrvText",
        "\x05HwpSummaryInformation",
    }
    assert streams["PrvText"] == wide("성명\t수량\r\n■■■\t3\r\n전화\t***-*********\r\n")
    assert streams["FileHeader"][36] == COMPRESSED
    assert "Not read, and left out: its earlier versions." in report.warnings


def test_a_replacement_of_the_values_length_is_used(run):
    source = hwp(paragraph("전화 010-2345-6789"))
    output, report = run(source, "hwp", using=Deidentifier("mask"), same_format=True)
    assert (body_of(output), report.warnings) == (paragraph("전화 010-****-6789"), [])


def test_strings_outside_paragraphs_are_masked_and_keywords_stay(anonymized):
    def body(mail, phone, name):
        guide = f"Clickhere:set:43:Direction:wstring:13:{phone} HelpState:wstring:0:  "
        return b"".join(
            [
                paragraph(f"성명: {name}"),
                control("%hlk", bytes(5) + counted(f"mailto\\:{mail};2;0;0;") + bytes(4)),
                control("%clk", bytes(5) + counted(guide) + bytes(4)),
                control("%unk", bytes(5) + counted(f"MEMO/65535/1/2/3/{name}/\\;;")),
                control("tdut", counted("연락") + counted(phone) + bytes(20)),
                control("gso ", bytes(40) + counted(f"원본 그림의 이름: {phone}.jpg")),
                control("bokm")
                + record(87, 2, bytes.fromhex("1b020100000000400100") + counted(phone)),
                record(200, 1, b"\x07" + counted(name)),
            ]
        )

    output = anonymized(
        hwp(body("sky.kim@example.com", "010-2345-6789", "김하늘")), "hwp", same_format=True
    )
    assert body_of(output) == body("*" * 19, "*" * 13, "■■■")


def test_a_distribution_copy_stays_one(anonymized):
    source = hwp(paragraph("전화 010-2345-6789"), COMPRESSED | DISTRIBUTION)
    assert anonymized(source, "hwp").decode() == "전화 <PHONE_NUMBER>\n"
    section = streams_of(anonymized(source, "hwp", same_format=True))["ViewText/Section0"]
    assert section.startswith(KEY_RECORD)
    assert zlib.decompress(decrypted(section), -15) == paragraph("전화 *************")


def test_pictures_are_read_with_ocr_and_objects_emptied(scan, seen, run):
    binaries = {
        "BinData/BIN0001.png": scan("연락처는 010-2345-6789 입니다.", kind="PNG"),
        "BinData/BIN0002.OLE": deflated(b"secret"),
        # The picture's record says that it is never compressed.
        "DocInfo": deflated(record(18, 0, struct.pack("<2H", 0x21, 1) + counted("png"))),
    }
    source = hwp(paragraph("본문"), **binaries)
    output, report = run(source, "hwp", same_format=True, ocr=True)
    streams = streams_of(output)
    assert not re.search("2345|6789", seen(streams["BinData/BIN0001.png"]))
    assert b"secret" not in zlib.decompress(streams["BinData/BIN0002.OLE"], -15)
    assert report.warnings == ["Embedded objects were not read, and are left out (1)."]
    assert "<PHONE_NUMBER>" in run(source, "hwp", ocr=True)[0].decode()
    assert "kept but not read (1)" in run(source, "hwp", same_format=True)[1].warnings[1]
    dropped = run(source, "hwp", same_format=True, drop_images=True)[0]
    assert len(streams_of(dropped)["BinData/BIN0001.png"]) < 100


def test_what_cannot_be_read_is_refused_by_cause(refusal):
    text = paragraph("전화 010-2345-6789")
    assert "HWPX" in refusal(b"HWP Document File V3.00", "hwp")
    assert "encrypted" in refusal(hwp(text, PASSWORD), "hwp")
    assert "damaged" in refusal(hwp(text[:-6]), "hwp")
    assert "damaged" in refusal(hwp(text)[:700], "hwp")
    assert "damaged" in refusal(hwp(text, **{"BodyText/Section1": deflated(text)[:-5]}), "hwp")
    assert "limit" in refusal(hwp(bytes(30_000_000)), "hwp")
    assert "limit" in refusal(hwp(paragraph("깊다", level=200)), "hwp")
    assert "tracked changes" in refusal(hwp(text, TRACKED), "hwp", same_format=True)


@given(st.lists(st.sampled_from(["가", "1", "𠮷", TAB, HYPHEN, "\n"]), min_size=1), st.data())
def test_a_mask_changes_its_own_characters_and_nothing_else(parts, data):
    stored = bytearray(wide("".join(parts)))
    start = data.draw(st.integers(0, len(parts) - 1))
    end = data.draw(st.integers(start + 1, len(parts)))
    StoredText(paragraph_stretches(memoryview(stored))).mask([Edit(start, end, "")])
    masks = {"가": "■", "1": "*", "𠮷": "**"}
    parts[start:end] = [masks.get(part, part) for part in parts[start:end]]
    assert stored == wide("".join(parts))
