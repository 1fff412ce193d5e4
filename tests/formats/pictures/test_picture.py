import io
import re

import numpy as np
import pytest

from presidio_ko._support import limits
from presidio_ko.errors import ConfigurationError
from presidio_ko.runs.files import anonymize_files

Image = pytest.importorskip("PIL.Image", reason="needs the 'ocr' extra")
ImageOps = pytest.importorskip("PIL.ImageOps")

LINES = ("신청인 성명: 김하늘", "연락처는 010-2345-6789 입니다.", "전자우편 sky.kim@example.com")
FOUND = {"EMAIL_ADDRESS": 1, "PERSON": 1, "PHONE_NUMBER": 1}


def saved(image, kind="PNG", **options):
    image.save(data := io.BytesIO(), kind, **options)
    return data.getvalue()


def opened(data):
    return Image.open(io.BytesIO(data))


@pytest.mark.parametrize("degrees", [4, 90, 180])
def test_values_are_painted_over_however_it_is_turned(scan, run, seen, degrees):
    turned = scan(*LINES).rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    output, report = run(saved(turned), "png", ocr=True)
    assert (report.counts, report.warnings) == (FOUND, [])
    assert opened(output).size == turned.size
    text = seen(opened(output).rotate(-degrees, expand=True, fillcolor="white"))
    assert not re.search("하늘|2345|6789", text)
    assert "신청인" in text


def test_small_light_letters_of_a_screenshot_are_read(scan, run, seen):
    screenshot = ImageOps.invert(scan(*LINES, pixels=15))
    assert run(saved(screenshot), "png", ocr=True)[1].counts == FOUND


@pytest.mark.parametrize("beside_black", [False, True])
def test_faint_letters_are_read(scan, run, seen, beside_black):
    page = scan("안내 말씀입니다.", "", LINES[1]).convert("L")
    faint = (0, page.height // 2 if beside_black else 0, *page.size)
    page.paste(page.crop(faint).point(lambda level: 200 + level * 55 // 255), faint)
    assert run(saved(page), "png", ocr=True)[1].counts == {"PHONE_NUMBER": 1}


def test_white_letters_on_nothing_are_read_and_stay_transparent(scan, run, seen):
    image = Image.new("RGBA", scan(LINES[1]).size, "white")
    image.putalpha(ImageOps.invert(scan(LINES[1]).convert("L")))
    output, report = run(saved(image), "png", ocr=True)
    assert report.counts == {"PHONE_NUMBER": 1}
    assert opened(output).getpixel((0, 0))[3] == 0


def test_exif_goes_and_the_photo_stays_upright(scan, run, seen):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010E: "ask 010-3456-7890", 0x010F: "secret"})
    exif.get_ifd(0x8825)[1] = "N"
    upright = scan(LINES[1])
    source = saved(upright.rotate(90, expand=True), "JPEG", exif=exif, comment="secret")
    output, report = run(source + b"secret", "jpeg", ocr=True)
    assert report.counts == {"PHONE_NUMBER": 2}
    assert not re.search(b"secret|3456|Exif", output)
    assert (opened(output).format, opened(output).size) == ("JPEG", upright.size)


def test_each_page_of_a_fax_is_cleaned(scan, run, seen):
    first, second = (
        scan(line).convert("1", dither=None) for line in ("안내 말씀입니다.", LINES[1])
    )
    options = {"save_all": True, "append_images": [second], "description": "secret"}
    output, report = run(saved(first, "TIFF", dpi=(200, 200), **options), "tiff", ocr=True)
    assert report.counts == {"PHONE_NUMBER": 1}
    assert b"secret" not in output
    fax = opened(output)
    assert (fax.n_frames, fax.mode, fax.info["dpi"]) == (2, "1", (200, 200))
    fax.seek(1)
    assert not re.search("2345|6789", seen(fax))
    label = (0, 0, 170, fax.height)
    assert fax.crop(label).tobytes() == second.crop(label).tobytes()


def test_a_standard_fax_is_read_in_its_true_proportions(scan, run, seen):
    page = scan(*LINES[:2], "주민등록번호 850315-1234567").convert("L")
    fax = page.resize((page.width, page.height * 98 // 204)).convert("1", dither=None)
    output, report = run(saved(fax, "TIFF", dpi=(204, 98)), "tiff", ocr=True)
    assert (report.counts, report.warnings) == ({"KR_RRN": 1, "PERSON": 1, "PHONE_NUMBER": 1}, [])
    assert (opened(output).size, opened(output).info["dpi"]) == (fax.size, (204, 98))
    assert not re.search("하늘|2345|6789|8503", seen(opened(output).convert("L").resize(page.size)))


def test_its_text_is_written_under_the_name_txt(deid, scan, seen, tmp_path):
    (tmp_path / "a.png").write_bytes(scan(LINES[1], kind="PNG"))
    anonymize_files(deid, tmp_path / "a.png", tmp_path / "a.txt", ocr=True)
    assert (tmp_path / "a.txt").read_text().strip() == "연락처는 <PHONE_NUMBER> 입니다."
    with pytest.raises(ConfigurationError, match="not converted"):
        anonymize_files(deid, tmp_path / "a.png", tmp_path / "a.jpg", ocr=True)


def test_a_page_that_is_hardly_legible_gets_a_warning(scan, run, seen):
    sharp = scan(*LINES)
    blurred = sharp.reduce(8).resize(sharp.size, Image.Resampling.NEAREST)
    assert run(saved(blurred), "png", ocr=True)[1].warnings == [
        "OCR had low confidence, so values may remain, on pages: 1."
    ]
    assert run(saved(Image.new("L", (300, 200), 240)), "png", ocr=True)[1].warnings == []


def test_what_cannot_be_read_is_refused_by_cause(scan, refusal, seen, monkeypatch):
    picture = scan(LINES[1], kind="PNG")
    assert "--ocr" in refusal(picture, "png")
    assert "damaged" in refusal(picture[:900], "png", ocr=True)
    assert "not a picture" in refusal(b"text", "png", ocr=True)
    monkeypatch.setattr(limits, "MAX_PIXELS", 1_000)
    assert "1,000 pixels" in refusal(picture, "png", ocr=True)


def test_without_tesseract_the_error_says_how_to_install_it(run, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ConfigurationError, match="apt-get install tesseract-ocr tesseract-ocr-kor"):
        run(b"", "png", ocr=True)


def test_the_pictures_of_a_document_are_cleaned_with_its_text(scan, run, seen, pack):
    import zipfile

    paragraph = "<p><run><t>성명: 알렉스</t></run></p>"
    source = pack(
        {
            "Contents/section0.xml": f'<sec xmlns="http://www.hancom.co.kr/hwpml/2011/section">{paragraph}</sec>',
            "BinData/image1.png": scan(LINES[1], kind="PNG"),
            "BinData/image2.emf": b"\x01\0\0\0 a drawing",
        }
    )
    output, report = run(source, "hwpx", ocr=True)
    picture = zipfile.ZipFile(io.BytesIO(output)).read("BinData/image1.png")
    assert not re.search("2345|6789", seen(picture))
    assert np.asarray(opened(picture)).shape == np.asarray(scan(LINES[1])).shape
    assert report.counts["PHONE_NUMBER"] == 1
    assert [each[:34] for each in report.warnings] == ["Images were kept but not read (1)."]


def test_a_table_is_read_cell_by_cell_though_its_lines_are_uneven(deid, scan, seen, tmp_path):
    from PIL import ImageDraw

    table = Image.new("RGB", (1000, 330), "white")
    cells = {(40, 30): "성명", (340, 30): "생년월일", (640, 30): "휴대전화", (40, 185): "박서윤"}
    cells |= {(340, 185): "850312", (640, 155): "010-3456-", (640, 215): "7890"}
    for corner, text in cells.items():
        table.paste(scan(text).crop((30, 40, 280, 95)), corner)
    for left in (20, 320, 620):
        for top, bottom in ((10, 110), (110, 310)):
            ImageDraw.Draw(table).rectangle((left, top, left + 300, bottom), None, "black", 2)
    table.save(tmp_path / "a.png")
    anonymize_files(deid, tmp_path / "a.png", tmp_path / "a.txt", ocr=True)
    assert "<PERSON> <DATE_OF_BIRTH> <PHONE_NUMBER>" in (tmp_path / "a.txt").read_text()
