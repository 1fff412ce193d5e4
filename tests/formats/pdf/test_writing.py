import io
import os
import re
import zlib

import numpy as np
import pytest

from presidio_ko import Deidentifier
from presidio_ko.errors import InputError
from presidio_ko.formats.editing import Job
from presidio_ko.formats.editors import Anonymizer
from presidio_ko.formats.pages.geometry import Box
from presidio_ko.formats.pages.opening import open_paged

LETTER = """<meta charset=utf-8><title>김하늘 민원</title>
<style>@page{size:180mm 110mm;margin:8mm} body{font:11pt 'Noto Serif CJK KR'} td{border:1px solid}</style>
<p>신청인 김하늘 님의 주민등록번호는 900101-1234567 입니다.</p>
<table border=1 cellpadding=4 style="border-collapse:collapse">
<tr><td>성명<td>생년월일<td>휴대전화
<tr><td>박서윤<td>850312<td>010-3456-<br>7890
<tr><td>정민호<td>771225<td>010-4567-<br>8901</table>
<div style="columns:2"><p>문의는 다음 번호로 합니다 010-5678-<br>9012 평일에만 받습니다.</p>
<p>전자우편 <a href="mailto:sky@example.com">sky@example.com</a> 으로도 접수합니다.</p></div>"""
VALUES = "김하늘|900101|1234567|박서윤|정민호|850312|771225|3456|7890|4567|8901|5678|9012|sky"


def unpacked(data):
    """A PDF's bytes with all streams but the pictures in clear."""
    streams = re.findall(rb"(?s)obj\n<</Filter/FlateDecode[^>]*>>\nstream\n(.*?)\nendstream", data)
    return re.sub(rb"(?s)stream\n.*?endstream", b"", data) + b"".join(map(zlib.decompress, streams))


@pytest.fixture(scope="module")
def letter(program, scan, tmp_path_factory):
    scan()  # skips without a Korean font
    folder = tmp_path_factory.mktemp("letter")
    (folder / "a.html").write_text(LETTER)

    def letter(maker):
        output = folder / maker / "a.pdf"
        if output.exists():
            return output.read_bytes()
        output.parent.mkdir()
        if maker == "chromium":
            flags = "--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update --no-pdf-header-footer"
            flags += " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
            options = [
                *flags.split(),
                f"--user-data-dir={folder}/profile",
                f"--print-to-pdf={output}",
            ]
        else:
            options = [f"-env:UserInstallation={(folder / 'office').as_uri()}", "--headless"]
            options += [
                "--infilter=HTML (StarWriter)",
                "--convert-to",
                "pdf",
                "--outdir",
                output.parent,
            ]
        program(maker, *options, folder / "a.html")
        return output.read_bytes()

    return letter


@pytest.mark.parametrize(("maker", "rotation"), [("chromium", 90), ("soffice", 0)])
def test_no_value_is_left_for_poppler_or_ocr(
    letter, anonymized, poppler_text, poppler_page, seen, maker, rotation
):
    import pypdfium2

    document, source = pypdfium2.PdfDocument(letter(maker)), io.BytesIO()
    document[0].set_rotation(rotation)
    document.save(source)
    output = anonymized(source.getvalue(), "pdf", same_format=True)
    text = poppler_text(output)
    assert not re.search(VALUES, text)
    assert "주민등록번호는 <KR_RRN> 입니다" in text
    assert not re.search(VALUES, seen(poppler_page(output, rotation)))
    if not rotation:
        assert re.search("김하늘.*1234567", seen(poppler_page(source.getvalue())))


def test_nothing_of_the_old_file_is_taken_over(pdf, lines, anonymized, poppler_text):
    source = pdf(
        (
            lines("tel: 010-2345-6789"),
            "/Annots[<</Subtype/Text/Contents(secret)/Rect[9 9 30 30]>>]",
        ),
        objects=["<</Title(secret)/Author(secret)>>", "<</Title(secret)>>", ("secret", "")],
        catalog="/Outlines<</First 101 0 R>>/Metadata 102 0 R/StructTreeRoot<</Alt(secret)>>",
        trailer="/Info 100 0 R",
    )
    output = anonymized(source + b"\n% secret of an earlier revision", "pdf", same_format=True)
    assert poppler_text(output).split() == ["tel:", "<PHONE_NUMBER>"]
    assert not re.search(
        rb"secret|2345|/Annots|/Info|/Outlines|/Metadata|Courier", unpacked(output)
    )


def test_the_table_of_objects_is_exact(pdf, lines, anonymized):
    output = anonymized(pdf(lines("one"), lines("two")), "pdf", same_format=True)
    table = output[int(output.split()[-2]) :]
    offsets = re.findall(rb"(\d{10}) 00000 n \n", table)
    assert table.startswith(b"xref\n0 %d\n" % (len(offsets) + 1))
    assert all(output.startswith(b"%d 0 obj" % n, int(at)) for n, at in enumerate(offsets, 1))


def test_a_page_with_more_characters_than_a_font_has_codes(poppler_text):
    from PIL import Image

    from presidio_ko.formats.pdf.text_layer import Run
    from presidio_ko.formats.pdf.writer import PdfWriter

    words = ["".join(chr(0xAC00 + 30 * row + n) for n in range(30)) + "𠮷" for row in range(20)]
    runs = [Run(word, (10, 20 * row, 320, 20 * row + 10), 0) for row, word in enumerate(words, 1)]
    writer = PdfWriter(output := io.BytesIO())
    writer.add_page((400, 500), Image.new("RGB", (4, 5), "white"), runs, lossy=False)
    writer.finish()
    assert poppler_text(output.getvalue()).split() == words


def test_fields_and_stamps_are_drawn_and_cleaned(
    pdf, lines, anonymized, poppler_text, poppler_page, seen
):
    field = "/Type/Annot/Subtype/Widget/FT/Tx/F 4/DA(/F 14 Tf)"
    stamp = "/Subtype/Form/BBox[0 0 200 20]/Resources<</Font<</F<</Subtype/Type1/BaseFont/Helvetica>>>>>>"
    source = pdf(
        (lines("Order 2468"), "/Annots[100 0 R 101 0 R 102 0 R 103 0 R 104 0 R]"),
        objects=[
            f"<<{field}/T(a)/V(010-2345-6789)/Rect[40 200 300 220]>>",
            f"<<{field}/T(b)/V(010-3456-7890 is cut off)/Rect[40 170 110 190]>>",
            f"<<{field}/T(rrn)/V(9001011234567)/Ff 16777216/MaxLen 13/Rect[40 140 300 160]>>",
            f"<<{field}/T(count)/V(1357)/Rect[40 110 300 130]>>",
            "<</Subtype/Stamp/Rect[40 80 240 100]/AP<</N 105 0 R>>>>",
            ("BT /F 14 Tf 2 4 Td (010-4567-8901) Tj ET", stamp),
        ],
        catalog="/AcroForm<</Fields[100 0 R 101 0 R 102 0 R 103 0 R]>>",
    )
    output = anonymized(source, "pdf", same_format=True)
    for text in ("".join(poppler_text(output).split()), seen(poppler_page(output))):
        assert not re.search("010|2345|345|9001|4567|8901", text)
        assert "2468" in text
        assert "1357" in text


def test_what_was_hidden_in_the_source_does_not_come_back(pdf, lines, run, poppler_text):
    content = lines("shown", "covered") + "30 222 200 22 re f /OC /Off BDC " + lines("layer", y=99)
    source = pdf(
        (content + "EMC", "/Annots[<</Subtype/Square/Rect[300 9 330 30]>>]"),
        objects=["<</Type/OCG/Name(draft)>>"],
        catalog="/OCProperties<</OCGs[100 0 R]/D<</OFF[100 0 R]>>>>",
        resources="/Properties<</Off 100 0 R>>",
    )
    output, report = run(source, "pdf", same_format=True)
    assert poppler_text(output).split() == ["shown"]
    assert any(each.startswith("Text that does not show was left out") for each in report.warnings)


@pytest.mark.parametrize("has_hidden_layer", [False, True])
def test_a_mark_over_text_is_drawn_or_its_loss_is_reported(
    pdf, lines, run, poppler_text, has_hidden_layer
):
    layer = "/OC /Off BDC " + lines("layer", y=99) + "EMC"
    mark = "/Annots[<</Subtype/Square/IC[0 0 0]/C[0 0 0]/Rect[30 220 200 246]>>]"
    source = pdf(
        (lines("shown", "covered") + layer * has_hidden_layer, mark),
        objects=["<</Type/OCG/Name(draft)>>"],
        catalog="/OCProperties<</OCGs[100 0 R]/D<</OFF[100 0 R]>>>>",
        resources="/Properties<</Off 100 0 R>>",
    )
    output, report = run(source, "pdf", same_format=True)
    assert ("covered" in poppler_text(output)) == has_hidden_layer
    assert any("what they covered shows" in each for each in report.warnings) == has_hidden_layer


def test_a_value_with_a_shadow_is_read_once_and_covered_twice(pdf, run, poppler_text, poppler_page):
    content = "".join(
        f"BT {grey} g /F 20 Tf {40 + 12 * at + by} {200 - by} Td ({character}) Tj ET "
        for grey, by in ((0.5, 3), (0, 0))
        for at, character in enumerate("010-5566-7788")
    )
    output, report = run(pdf(content), "pdf", using=Deidentifier("disclosure"), same_format=True)
    assert report.counts == {"PHONE_NUMBER": 1}
    assert poppler_text(output).split() == ["■■■"]
    page = np.asarray(poppler_page(output))
    rows, columns = np.nonzero(page < 200)
    assert page[rows.min() + 2 : rows.max() - 1, columns.min() + 2 : columns.max() - 1].max() < 10


def test_thin_letters_stay_searchable(pdf, run, poppler_text):
    font = "/Resources<</Font<</H<</Subtype/Type1/BaseFont/Helvetica>>>>>>"
    content = "".join(
        f"BT /H {size} Tf 20 {size * 12} Td (lI1i) Tj ET " for size in (6, 10, 14, 20)
    )
    rules = Deidentifier(entities=["KR_RRN"])
    output, report = run(pdf((content, font)), "pdf", using=rules, same_format=True)
    assert (poppler_text(output).split(), report.warnings) == (["lI1i"] * 4, [])


def test_a_picture_is_kept_with_a_warning_or_dropped(pdf, lines, run, poppler_page):
    image = "q 100 0 0 50 250 20 cm BI /W 1 /H 1 /BPC 8 /CS /G ID ! EI Q "
    source = pdf(lines("A page with enough text of its own") + image)
    for drop in (False, True):
        output, report = run(source, "pdf", same_format=True, drop_images=drop)
        assert (poppler_page(output).getpixel((830, 710)) > 200) == drop
        assert any("not read" in warning for warning in report.warnings) != drop


def test_a_scan_is_painted_over_and_becomes_searchable(
    scan, anonymized, poppler_text, poppler_page, seen
):
    source = scan("신청인의 연락처는 010-2345-6789 입니다.", kind="PDF", resolution=300)
    assert "<PHONE_NUMBER>" in anonymized(source, "pdf", ocr=True).decode()
    output = anonymized(source, "pdf", ocr=True, same_format=True)
    assert "연락처는 <PHONE_NUMBER> 입니다" in poppler_text(output)
    assert "2345" in seen(poppler_page(source))
    assert not re.search("2345|6789", seen(poppler_page(output)))


def test_another_programs_misreading_goes_with_the_value(scan, anonymized, poppler_text, seen):
    from presidio_ko.formats.pdf.text_layer import Run
    from presidio_ko.formats.pdf.writer import PdfWriter

    image = scan("010-2345-6789")
    writer = PdfWriter(source := io.BytesIO())
    misread = Run("x1x/2345/6789", (10, 13, 70, 21), 0)
    writer.add_page((image.width / 4, image.height / 4), image, [misread], lossy=False)
    writer.finish()
    output = anonymized(source.getvalue(), "pdf", ocr=True, same_format=True)
    assert poppler_text(output).split() == ["<PHONE_NUMBER>"]


def test_a_value_is_also_hidden_where_it_has_no_label(pdf, lines, anonymized):
    source = pdf(lines("account number: 110234567890", "see also 110234567890"))
    assert anonymized(source, "pdf").count(b"<KR_BANK_ACCOUNT>") == 2


def test_ocr_does_not_read_a_pages_own_text_again(pdf, lines, run, seen):
    assert run(pdf(lines("tel: 010-2345-6789")), "pdf", ocr=True)[1].counts == {"PHONE_NUMBER": 1}


@pytest.mark.parametrize("broken", ["pdf_document.paint", "text_layer._runs"])
def test_a_file_that_reads_back_with_a_value_is_not_written(
    pdf, lines, refusal, monkeypatch, broken
):
    from presidio_ko.formats.pdf.text_layer import _runs

    fault = (
        (lambda *_: None) if "paint" in broken else (lambda text, _, kept: _runs(text, [], kept))
    )
    monkeypatch.setattr(f"presidio_ko.formats.pdf.{broken}", fault)
    error = refusal(pdf(lines("tel: 010-2345-6789")), "pdf", same_format=True)
    assert error.startswith("Page 1 still held a value")


def test_a_reviewer_sees_boxes_and_draws_more(pdf, lines, poppler_text, poppler_page):
    editor, output = Anonymizer(Deidentifier("disclosure")), io.BytesIO()
    source = io.BytesIO(pdf(lines("tel: 010-2345-6789", "keep remove")))
    document = open_paged("pdf", Job(source, output, editor, same_format=True))
    assert document.sizes == [(400, 300)]
    assert document.image(1, 800).size == (800, 600)
    [box] = document.boxes(0, 5, 18)
    # Courier at 12 points is 7.2 wide, and the line's base is 50 from the top.
    assert box == pytest.approx(Box(1, 76, 41, 170, 52), abs=2)
    edits = list(editor.edit(document.pieces))
    document.write(output, edits, [Box(1, 75, 58, 125, 74)])
    assert poppler_text(output.getvalue()).split() == ["tel:", "■■■", "keep"]
    assert np.asarray(poppler_page(output.getvalue()))[165:200, 212:340].max() < 10
    with pytest.raises(InputError, match="does not exist"):
        document.write(output, edits, [Box(2, 0, 0, 9, 9)])
