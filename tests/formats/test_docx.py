import io
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from presidio_ko import Deidentifier, Policy
from presidio_ko._support import limits
from presidio_ko.runs.files import analyze_files

etree = pytest.importorskip("lxml.etree", reason="needs the 'files' extra")

OPENXML = "http://schemas.openxmlformats.org"
NAMESPACES = f'xmlns:w="{OPENXML}/wordprocessingml/2006/main" xmlns:r="{OPENXML}/officeDocument/2006/relationships" xmlns:a="{OPENXML}/drawingml/2006/main" xmlns:v="urn:schemas-microsoft-com:vml" xmlns:o="urn:schemas-microsoft-com:office:office"'
PNG = b"\x89PNG\r\n\x1a\n"
PHONE = "010-2345-6789"


def runs(*texts):
    return "".join(f"<w:r><w:t>{text}</w:t></w:r>" for text in texts)


def paragraph(*texts):
    return f"<w:p>{runs(*texts)}</w:p>"


def table(*rows):
    cells = ("".join(f"<w:tc>{paragraph(text)}</w:tc>" for text in row) for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


def part(name, content):
    return f"<w:{name} {NAMESPACES}>{content}</w:{name}>"


def texts(xml):
    return [node.text or "" for node in etree.fromstring(xml.encode()).iter("{*}t", "{*}delText")]


@pytest.fixture(scope="module")
def docx(pack):
    def relationships(*entries):
        return f'<Relationships xmlns="{OPENXML}/package/2006/relationships">{"".join(entries)}</Relationships>'

    def entry(number, kind, target):
        mode = ' TargetMode="External"' if ":" in target else ""
        return f'<Relationship Id="rId{number}" Type="{OPENXML}/officeDocument/2006/relationships/{kind}" Target="{target}"{mode}/>'

    def docx(body, parts=None):
        parts = parts or {}
        return pack(
            {
                "[Content_Types].xml": f'<Types xmlns="{OPENXML}/package/2006/content-types"/>',
                "_rels/.rels": relationships(entry(1, "officeDocument", "word/document.xml")),
                "word/document.xml": part("document", f"<w:body>{body}</w:body>"),
                "word/_rels/document.xml.rels": relationships(
                    *(
                        entry(n, "other", name if ":" in name else f"/{name}")
                        for n, name in enumerate(parts, 1)
                    )
                ),
                **{name: content for name, content in parts.items() if ":" not in name},
            }
        )

    return docx


@pytest.fixture
def body_texts(docx, anonymized, unpack):
    return lambda body, **options: texts(
        unpack(anonymized(docx(body), "docx", **options))["word/document.xml"]
    )


def test_a_value_split_across_runs(body_texts):
    assert body_texts(paragraph("전화 010-23", "45", "-6789로 주세요")) == [
        "전화 <PHONE_NUMBER>",
        "",
        "로 주세요",
    ]


def test_a_hyphen_that_is_an_element(body_texts):
    hyphen = "<w:r><w:noBreakHyphen/></w:r>"
    assert (
        "".join(body_texts(f"<w:p>{hyphen.join(map(runs, PHONE.split('-')))}</w:p>"))
        == "<PHONE_NUMBER>"
    )


def test_both_sides_of_a_tracked_change(body_texts):
    change = f"<w:del><w:r><w:delText>6789</w:delText></w:r></w:del><w:ins>{runs('1357')}</w:ins>"
    assert body_texts(f"<w:p>{runs('전화 010-2345-')}{change}</w:p>") == [
        "전화 <PHONE_NUMBER>",
        "",
        "",
    ]


def test_tables_and_forms_type_their_cells(body_texts):
    body = table(["성명", "수량"], ["알렉스", "2"]) + table(["성 명", "봄이", "생년월일", "900102"])
    assert body_texts(body) == [
        "성명",
        "수량",
        "<PERSON>",
        "2",
        "성 명",
        "<PERSON>",
        "생년월일",
        "<DATE_OF_BIRTH>",
    ]


def test_no_value_survives_in_any_part(docx, anonymized, unpack):
    body = (
        table(["성명", "수량"], ["탁새롬", "2"])
        + f'<w:p><w:bookmarkStart w:name="탁새롬"/><w:r><w:pict><v:shape alt="{PHONE}" o:gfxdata="{PHONE}"><w:txbxContent>{paragraph("010-23", "45-6789")}</w:txbxContent></v:shape></w:pict></w:r></w:p>'
        + '<w:p><w:r><w:instrText>HYPERLINK "mailto:sky@exa</w:instrText></w:r><w:r><w:instrText>mple.com"</w:instrText></w:r></w:p>'
        + f"<!-- {PHONE} --><?note {PHONE}?>"
    )
    parts = {
        "word/header1.xml": part("hdr", paragraph(PHONE)),
        "word/footnotes.xml": part("footnotes", paragraph("탁새", "롬에게")),
        "word/comments.xml": part(
            "comments",
            f'<w:comment w:author="writer7" w:initials="WR">{paragraph(PHONE)}</w:comment>',
        ),
        "word/settings.xml": part(
            "settings", '<w:docVar w:name="x" w:val="01034567890"/><w:future w:id="01023456789"/>'
        ),
        "docProps/core.xml": '<creator xmlns="http://purl.org/dc/elements/1.1/">writer7</creator>',
        "customXml/item1.xml": '<row xmlns="urn:x" tel="345-6789"><성명>알렉스</성명>01045678901</row>',
        "word/media/탁새롬.png": PNG,
        "word/unknown.bin": PHONE,
        "word/fake.png": PHONE,
        "mailto:sky@example.com": None,
    }
    output = unpack(anonymized(docx(body, parts), "docx"))
    assert not re.search(r"탁새|알렉스|6789|7890|sky|writer7|WR", str(output))
    assert {"word/header1.xml", "word/comments.xml", "customXml/item1.xml"} <= set(output)
    assert "mailto:%3CEMAIL_ADDRESS%3E" in output["word/_rels/document.xml.rels"]


def test_an_embedded_object_goes_with_its_picture(docx, run, unpack):
    body = '<w:p><w:r><w:object><v:shape><v:imagedata r:id="rId1"/></v:shape><o:OLEObject r:id="rId2"/></w:object></w:r></w:p>'
    parts = {
        "word/media/image1.png": PNG,
        "word/embeddings/book.xlsx": PHONE,
        "docProps/thumbnail.png": PNG,
    }
    output, report = run(docx(body, parts), "docx")
    assert not re.search("image1|book|thumbnail|OLEObject", str(unpack(output)))
    assert report.warnings == ["Dropped: embedded object (1), image (1), thumbnail (1)."]


@pytest.mark.parametrize("drop", [False, True])
def test_images_stay_with_a_warning_unless_dropped(docx, run, unpack, drop):
    body = '<w:p><w:r><w:drawing><a:pic><a:blipFill><a:blip r:embed="rId1"/></a:blipFill></a:pic></w:drawing></w:r></w:p>'
    output, report = run(docx(body, {"word/media/image1.png": PNG}), "docx", drop_images=drop)
    parts = unpack(output)
    assert (
        ("word/media/image1.png" in parts)
        == ("<w:drawing" in parts["word/document.xml"])
        == (not drop)
    )
    assert ("Dropped: image" if drop else "not read") in report.warnings[0]


def test_a_replacement_stays_text(body_texts):
    deid = Deidentifier(
        Policy(operators={"DEFAULT": {"type": "replace", "new_value": "</w:t>&\x01"}})
    )
    assert body_texts(paragraph(PHONE), using=deid) == ["</w:t>&\ufffd"]


def test_what_cannot_be_read_is_refused_by_cause(docx, pack, refusal, monkeypatch, tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("secret")
    entity = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{secret.as_uri()}">]><a>&e;</a>'
    assert "DTD" in refusal(docx("", {"word/a.xml": entity}), "docx")
    assert "is damaged" in refusal(docx(f"<{PHONE}"), "docx")
    assert "limits" in refusal(docx("<w:sdt>" * 300 + "</w:sdt>" * 300), "docx")
    assert "encrypted" in refusal(b"\xd0\xcf\x11\xe0" + bytes(600), "docx")
    assert "not a readable DOCX" in refusal(docx("")[:200], "docx")
    assert "no DOCX document" in refusal(pack({"a.txt": ""}), "docx")
    assert "XML element" in refusal(
        docx(table(["성명", "수량"], ["탁새롬", "2"]), {"a.xml": "<탁새롬/>"}), "docx"
    )
    monkeypatch.setattr(limits, "EXPANSION_EXEMPT_BYTES", 1000)
    assert "unpacks past" in refusal(docx(" " * 2_000_000), "docx")


@settings(max_examples=15)
@given(st.sets(st.integers(1, 39), max_size=8))
def test_round_trip_wherever_runs_split(docx, anonymized, encrypting, restored, unpack, cuts):
    text = f"전화 {PHONE}, 메일 sky@example.com 입니다"
    bounds = [0, *sorted(cuts), None]
    source = docx(paragraph(*(text[bounds[n] : bounds[n + 1]] for n in range(len(cuts) + 1))))
    hidden = anonymized(source, "docx", using=encrypting)
    assert not re.search("-6789|example", "".join(texts(unpack(hidden)["word/document.xml"])))
    assert "".join(texts(unpack(restored(hidden, "docx"))["word/document.xml"])) == text


@pytest.mark.parametrize("size", range(0, 4_200, 600))
def test_an_archive_of_any_size_is_analyzed(deid, docx, size):
    parts = {f"word/media/image{n}.png": PNG + random.Random(n).randbytes(size) for n in range(3)}
    source = io.BytesIO(docx(paragraph(PHONE), parts))
    [report] = analyze_files(deid, source, format="docx").files
    assert (report.error, report.counts) == (None, {"PHONE_NUMBER": 1})
