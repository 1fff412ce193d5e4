"""Files: their places, their pages, and downloading them in their own format."""

import io

import pytest

from presidio_ko import Deidentifier

from .officer import TEXT, expect

PHONE = "010-2345-6789"


def test_several_files_are_each_reviewed_and_downloaded(visit, plain, workbook):
    import openpyxl

    officer = visit(plain)
    book = workbook(["성명", "연락처", "비고"], ["김하늘", PHONE, "우산 분실"])
    long_table = "메일\n" + "a@example.com\n" * 400 + "z@example.com\n"
    officer.drop({"김하늘 명단.xlsx": book, "<b>메일.csv": long_table.encode(), "a.exe": b"MZ"})
    officer.group(PHONE).click()
    expect(officer["place"]).to_have_text("시트 1 · B2 셀")
    officer.add("우산", "SECRET")
    officer.approve()
    name, data = officer.download()
    assert name == "문서_비식별.xlsx"
    row = list(openpyxl.load_workbook(io.BytesIO(data)).active.values)[1]
    assert row == ("<PERSON>", "<PHONE_NUMBER>", "<SECRET> 분실")

    tabs = officer["documents"].locator("button:first-child")
    tabs.filter(has_text="<b>메일.csv").click()
    officer.leave_visible("z@example.com")
    expect(officer["screen-number"]).to_have_text("2/2")
    expect(officer.group("우산")).to_have_count(0)
    assert officer.approved_text() == long_table.replace("a@example.com", "<EMAIL_ADDRESS>")

    tabs.filter(has_text="a.exe").click()
    expect(officer["failure"]).to_contain_text("읽을 수 없는 파일 형식")
    assert officer["approve"].is_disabled()
    expect(tabs.locator("small")).to_have_text(["", "완료", "완료", "실패"])


def test_a_file_past_the_stated_size_is_refused_without_being_sent(visit, serve):
    officer, sent = visit(serve(Deidentifier(), max_body_bytes=100_000)), []
    officer.page.on("request", lambda request: sent.append(request))
    expect(officer["limits"]).to_contain_text("0.07MB")
    file = {"name": "큰.txt", "mimeType": "text/plain", "buffer": TEXT.encode() * 2_000}
    officer["files"].set_input_files(file)
    expect(officer["notice"]).to_contain_text("큰.txt: 이 화면에서는 0.07MB까지만")
    assert not sent


def test_a_box_drawn_on_a_pdfs_page_takes_the_text_under_it(visit, plain, pdf):
    import pypdfium2

    officer = visit(plain)
    officer.drop({"신청서.pdf": pdf(f"Tel {PHONE}", "one umbrella")})
    officer.wait()
    expect(officer["highlighted"].locator(".box[data-type=PHONE_NUMBER]")).to_be_visible()
    officer["screen-after"].click()
    officer["draw"].click()
    x, y, width, height = officer["highlighted"].locator(".sheet").bounding_box().values()
    officer.drag((x + width * 0.152, y + height * 0.03), (x + width * 0.6, y + height * 0.25))
    expect(officer.group("2쪽에 그린 상자")).to_be_visible()
    expect(officer.result.locator(".cover")).to_have_count(1)
    officer.approve()
    name, data = officer.download()
    first, second = pypdfium2.PdfDocument(data)
    assert name == "신청서_비식별.pdf"
    assert "2345" not in first.get_textpage().get_text_range()
    assert second.get_textpage().get_text_range().strip() == "one"
    assert second.render().to_pil().convert("L").getpixel((150, 40)) == 0


def test_typing_a_value_leaves_the_page_in_view(visit, plain, pdf):
    officer = visit(plain)
    title = b"9 0 obj<</Title(Notice)>>endobj\ntrailer<</Info 9 0 R"
    titled = pdf("one umbrella").replace(b"trailer<<", title)
    officer.drop({"신청서.pdf": titled})
    officer.wait()
    officer["mark-value"].fill("umbrella")
    officer["mark"].click()
    expect(officer.group("umbrella")).to_contain_text("1곳")
    expect(officer["screen-number"]).to_have_text("1/2")


def test_a_scan_is_read_by_ocr_and_painted_over(visit, plain, pdf):
    import pypdfium2
    from PIL import Image

    from presidio_ko.formats.pages.tesseract import is_installed

    if not is_installed():
        pytest.skip("needs Tesseract")
    scan = io.BytesIO()
    pypdfium2.PdfDocument(pdf(f"Tel {PHONE}"))[0].render(3).to_pil().save(scan, "PNG")
    officer = visit(plain)
    officer.drop({"사진.png": scan.getvalue()})
    expect(officer.group(PHONE)).to_be_visible()
    officer.approve()
    painted = Image.open(io.BytesIO(officer.download()[1])).convert("L")
    number = painted.crop((140, 62, 390, 90))
    assert number.histogram()[0] > number.width * number.height / 2
