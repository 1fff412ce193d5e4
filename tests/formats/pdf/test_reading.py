import io

import pytest

from presidio_ko.runs.files import analyze_files, anonymize_files, restore_files

PHONE = "tel: 010-2345-6789"
IMAGE = "q 100 0 0 50 250 20 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q "
# A glyph's outline has many segments.
OUTLINES = "10 10 m " + " ".join(f"{10 + n} {10 + n % 2 * 9} l" for n in range(40)) + " f"
ILLEGIBLE_FONT = "/Font<</F<</Type/Font/Subtype/Type0/BaseFont/A/Encoding/Identity-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType2/BaseFont/A/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>>>]>>>>"


def utf16(text):
    return f"<feff{text.encode('utf-16-be').hex()}>"


@pytest.mark.parametrize(
    ("output", "options", "written"),
    [
        ("b.pdf", {}, "b.pdf"),
        ("B.PDF", {}, "B.PDF"),
        ("b.txt", {}, "b.txt"),
        ("out/", {}, "out/a.txt"),
        ("out/", {"same_format": True}, "out/a.pdf"),
    ],
)
def test_the_outputs_name_decides_its_format(deid, pdf, lines, tmp_path, output, options, written):
    (tmp_path / "a.pdf").write_bytes(pdf(lines(PHONE)))
    [report] = anonymize_files(deid, tmp_path / "a.pdf", f"{tmp_path}/{output}", **options).files
    if written.endswith(".txt"):
        assert (tmp_path / written).read_text().strip() == "tel: <PHONE_NUMBER>"
        assert report.warnings == ["PDF is written as plain text (.txt)."]
    else:
        assert (tmp_path / written).read_bytes().startswith(b"%PDF")
        assert report.warnings == []


def test_a_folder_gives_text_unless_the_same_format_is_asked_for(deid, pdf, lines, tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf(lines(PHONE)))
    (tmp_path / "a.txt").write_text("other")
    anonymize_files(deid, tmp_path, tmp_path / "out")
    assert (tmp_path / "out/a.txt").read_text() == "other"
    assert "<PHONE_NUMBER>" in (tmp_path / "out/a.pdf.txt").read_text()
    anonymize_files(deid, tmp_path, tmp_path / "out", same_format=True)
    assert (tmp_path / "out/a.pdf").read_bytes().startswith(b"%PDF")


def test_a_scanned_page_among_others_is_named(deid, pdf, lines):
    source = io.BytesIO(pdf(IMAGE, lines(PHONE)))
    [report] = analyze_files(deid, source, format="pdf").files
    assert report.warnings == ["Scanned pages were not read: 1."]
    assert [(finding["page"], finding["line"]) for finding in report.findings] == [(2, 1)]


@pytest.mark.parametrize(
    "page",
    [
        IMAGE,
        OUTLINES,
        "4 0 0 6 -1000 -120 cm "
        + IMAGE
        + "BT /F 2 Tf 260 30 Td (received by the records office) Tj ET",
        IMAGE + "BT 3 Tr /F 12 Tf 40 100 Td (what another program recognized here) Tj ET",
        ("BT /F 12 Tf 40 100 Td <001300140013> Tj ET", f"/Resources<<{ILLEGIBLE_FONT}>>"),
    ],
    ids=["scan", "outlines", "stamped", "recognized", "glyphs"],
)
def test_a_page_that_was_not_read_never_goes_out_as_pdf(pdf, lines, refusal, surveyed, page):
    source = pdf(lines(PHONE), page)
    assert ": 2. Values would stay in sight. Give --ocr." in refusal(
        source, "pdf", same_format=True
    )
    assert len(surveyed(source, "pdf").unread_parts) == 1


def test_what_cannot_be_read_is_refused_by_cause(pdf, lines, refusal, encrypting):
    locked = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>"
    assert "scan" in refusal(pdf(IMAGE), "pdf")
    assert "encrypted" in refusal(pdf(lines(PHONE), trailer=locked), "pdf")
    assert "damaged" in refusal(b"%PDF-1.4", "pdf")
    encrypting.anonymize(PHONE)
    assert "restored" in refusal(pdf(lines(PHONE)), "pdf", using=encrypting, action=restore_files)


def test_fields_comments_and_links_are_in_the_text(pdf, lines, anonymized):
    field = "/Type/Annot/Subtype/Widget/FT/Tx/DA(/F 10 Tf)"
    source = pdf(
        (lines("Application", "Birth date:"), "/Annots[100 0 R 101 0 R 102 0 R 103 0 R 104 0 R]"),
        objects=[
            f"<<{field}/T{utf16('성명')}/V{utf16('알렉스')}/Rect[200 100 300 120]>>",
            f"<<{field}/T(Text1)/V(900102)/Rect[140 225 300 245]>>",
            f"<<{field}/T(Text2)/V(010-3456-7890)/F 2/Rect[0 0 0 0]>>",
            "<</Subtype/Text/T(sky)/Contents(ask 010-2345-6789)/Rect[10 10 30 30]>>",
            "<</Subtype/Link/A<</S/URI/URI(mailto:sky%40example.com)>>/Rect[50 10 70 30]>>",
        ],
        catalog="/AcroForm<</Fields[100 0 R 101 0 R 102 0 R]>>",
    )
    assert anonymized(source, "pdf").decode().splitlines()[2:8] == [
        "성명: <PERSON>",
        "Birth date: <DATE_OF_BIRTH>",
        "<PHONE_NUMBER>",
        "<PERSON>",
        "ask <PHONE_NUMBER>",
        "mailto:<EMAIL_ADDRESS>",
    ]


def test_a_scan_reads_what_no_output_holds(pdf, lines, run, surveyed):
    source = pdf(
        (lines("Nothing here"), "/Annots[<</Subtype/FileAttachment/FS 103 0 R/Rect[9 9 20 20]>>]"),
        objects=[
            "<</Title(010-2345-6789)>>",
            "<</Title(sky@example.com)>>",
            ("rrn: 900101-1234567", ""),
            "<</Type/Filespec/F(a.txt)/EF<</F 102 0 R>>>>",
        ],
        catalog="/Outlines<</First 101 0 R>>/Names<</EmbeddedFiles<</Names[(a.txt) 103 0 R]>>>>",
        trailer="/Info 100 0 R",
    )
    editor = surveyed(source, "pdf")
    assert editor.counts == {"PHONE_NUMBER": 1, "EMAIL_ADDRESS": 1, "KR_RRN": 2}
    assert editor.unread_parts == []
    text, report = run(source, "pdf")
    assert text.strip() == b"Nothing here"
    assert "Attachments were not read, and are left out (2)." in report.warnings


def test_a_value_may_break_over_two_pages(pdf, lines, anonymized, poppler_text):
    def page(number, *text):
        return lines("Annual report", y=280) + lines(*text) + lines(f"- {number} -", y=20)

    source = pdf(page(1, "Read this first.", "tel: 010-2345-"), page(2, "6789 and no more"))
    assert anonymized(source, "pdf").count(b"<PHONE_NUMBER>") == 2
    text = poppler_text(anonymized(source, "pdf", same_format=True))
    assert "2345" not in text
    assert "<PHONE_NUMBER> and no more" in text
