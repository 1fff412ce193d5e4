"""Presidio's own package for pictures, with our analyzer. It brings OpenCV, so it is opt-in."""

import re

import pytest

import presidio_ko

redactor = pytest.importorskip("presidio_image_redactor", reason="needs presidio-image-redactor")


def test_it_paints_over_korean_values(scan, seen):
    image = scan("신청인 성명 김하늘", "주민등록번호 900101-1234567", "연락처 010-2345-6789")
    analyzer = redactor.ImageAnalyzerEngine(analyzer_engine=presidio_ko.create_analyzer())
    engine = redactor.ImageRedactorEngine(analyzer)
    cleaned = engine.redact(image, ocr_kwargs={"lang": "kor", "config": "--psm 6"}, language="ko")
    assert re.search("김하늘.*1234567.*6789", seen(image))
    assert not re.search("하늘|900101|1234567|2345|6789", text := seen(cleaned))
    assert "주민등록번호" in text
