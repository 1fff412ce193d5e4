import struct

import pytest

from presidio_ko.runs.files import analyze_files, anonymize_files

pytest.importorskip("pypdfium2", reason="needs the 'files' extra")
pytest.importorskip("olefile", reason="needs the 'files' extra")

TEXT_PAGE = "BT /F 12 Tf 50 700 Td (tel: 010-2345-6789) Tj ET"
SCANNED_PAGE = "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"


def pdf(*pages, trailer=""):
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for content in pages:
        font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources{font}/Contents {len(objects) + 2} 0 R>>"
        )
        objects.append(f"<</Length {len(content)}>>stream\n{content}\nendstream")
    body = "".join(f"{number} 0 obj{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def hwp(text, flags=0):
    """A compound file of 512-byte sectors with two streams, each long enough to fill eight."""
    end, free = 0xFFFFFFFE, 0xFFFFFFFF

    def entry(name, kind, right=free, child=free, start=end, size=0):
        return struct.pack(
            "<64sHBB3I36xIQ",
            name.encode("utf-16-le"),
            2 * len(name) + 2,
            kind,
            1,
            free,
            right,
            child,
            start,
            size,
        )

    def record(tag, level, payload):
        return struct.pack("<I", tag | level << 10 | len(payload) << 20) + payload

    header = struct.pack(
        "<8s16x5H10x8I",
        bytes.fromhex("d0cf11e0a1b11ae1"),
        62,
        3,
        0xFFFE,
        9,
        6,
        1,
        1,
        0,
        4096,
        end,
        0,
        end,
        0,
    )
    chains = [0xFFFFFFFD, end, *range(3, 10), end, *range(11, 18), end]
    return b"".join(
        [
            (header + bytes(4)).ljust(512, b"\xff"),
            struct.pack("<18I", *chains).ljust(512, b"\xff"),
            entry("Root Entry", 5, child=1),
            entry("BodyText", 1, right=2, child=3),
            entry("FileHeader", 2, start=2, size=4096),
            entry("Section0", 2, start=10, size=4096),
            struct.pack("<32sII", b"HWP Document File", 0x05000000, flags).ljust(4096, b"\0"),
            (record(66, 0, bytes(22)) + record(67, 1, text.encode("utf-16-le"))).ljust(4096, b"\0"),
        ]
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.pdf", pdf(TEXT_PAGE)), ("a.hwp", hwp("tel: 010-2345-6789"))],
    ids=["pdf", "hwp"],
)
def test_it_is_written_as_text_and_says_so(deid, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    [report] = anonymize_files(deid, tmp_path / name, f"{tmp_path}/out/").files
    assert (tmp_path / "out/a.txt").read_text().strip() == "tel: <PHONE_NUMBER>"
    assert ".txt" in report.warnings[0]


def test_its_text_does_not_take_the_name_of_another_file(deid, tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf(TEXT_PAGE))
    (tmp_path / "a.txt").write_text("other")
    anonymize_files(deid, tmp_path, tmp_path / "out")
    assert (tmp_path / "out/a.txt").read_text() == "other"
    assert "<PHONE_NUMBER>" in (tmp_path / "out/a.pdf.txt").read_text()


def test_a_scanned_page_among_others_is_named(deid, tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf(SCANNED_PAGE, TEXT_PAGE))
    [report] = analyze_files(deid, tmp_path / "a.pdf").files
    assert report.warnings == ["Scanned pages were not read: 1."]
    assert [(finding["page"], finding["line"]) for finding in report.findings] == [(2, 1)]


def test_what_cannot_be_read_is_refused_by_cause(deid, refusal, tmp_path):
    locked = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>"
    assert "scan" in refusal(pdf(SCANNED_PAGE), "pdf")
    assert "encrypted" in refusal(pdf(TEXT_PAGE, trailer=locked), "pdf")
    assert "damaged" in refusal(b"%PDF-1.4", "pdf")
    assert "HWPX" in refusal(b"HWP Document File V3.00", "hwp")
    (tmp_path / "a.hwp").write_bytes(hwp("", flags=2))
    assert "encrypted" in analyze_files(deid, tmp_path / "a.hwp").files[0].error
