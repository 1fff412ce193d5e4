import re

import pytest

OFFICE = "http://schemas.openxmlformats.org"
NAMESPACES = (
    f'xmlns:p="{OFFICE}/presentationml/2006/main" xmlns:a="{OFFICE}/drawingml/2006/main" '
    f'xmlns:c="{OFFICE}/drawingml/2006/chart" xmlns:r="{OFFICE}/officeDocument/2006/relationships"'
)


def relationships(targets, kind="part"):
    entries = (
        f'<Relationship Id="r{n}" Type="{OFFICE}/officeDocument/2006/relationships/{kind}" Target="/{target}"/>'
        for n, target in enumerate(targets)
    )
    return f'<Relationships xmlns="{OFFICE}/package/2006/relationships">{"".join(entries)}</Relationships>'


def paragraph(*runs):
    return "<a:p>" + "".join(f"<a:r><a:t>{run}</a:t></a:r>" for run in runs) + "</a:p>"


@pytest.fixture
def cleaned(anonymized, pack, unpack):
    """The cleaned content of one part of a presentation, which may have an embedded object."""

    def cleaned(name, content):
        parts = {
            "_rels/.rels": relationships(["ppt/presentation.xml"], "officeDocument"),
            "ppt/presentation.xml": f"<p:presentation {NAMESPACES}/>",
            "ppt/_rels/presentation.xml.rels": relationships([f"ppt/{name}/a1.xml"]),
            f"ppt/{name}/a1.xml": f"<p:sld {NAMESPACES}>{content}</p:sld>",
            f"ppt/{name}/_rels/a1.xml.rels": relationships(["ppt/embeddings/b1.xlsx"]),
            "ppt/embeddings/b1.xlsx": "900101-1234567",
        }
        result = unpack(anonymized(pack(parts), "pptx"))
        assert "ppt/embeddings/b1.xlsx" not in result
        return re.sub(r"(?s).*?<p:sld [^>]*>|</p:sld>", "", result[f"ppt/{name}/a1.xml"])

    return cleaned


@pytest.mark.parametrize("name", ["slides", "notesSlides", "slideMasters", "slideLayouts"])
def test_a_value_split_over_runs_is_replaced(cleaned, name):
    assert cleaned(name, paragraph("연락처 010-23", "45-6789 끝")) == paragraph("연락처 &lt;PHONE_NUMBER&gt;", " 끝")  # fmt: skip


def test_a_tables_header_types_its_cells(cleaned):
    def table(*values):
        rows = ("".join(f"<a:tc>{paragraph(text)}</a:tc>" for text in row) for row in (("성명", "생년월일"), values))  # fmt: skip
        return "<a:tbl>" + "".join(f"<a:tr>{row}</a:tr>" for row in rows) + "</a:tbl>"

    assert cleaned("slides", table("한별", "900101")) == table(
        "&lt;PERSON&gt;", "&lt;DATE_OF_BIRTH&gt;"
    )


@pytest.mark.parametrize(
    ("content", "value", "entity"),
    [
        ("<p:cm><p:text>전화 {}</p:text></p:cm>", "010-2345-6789", "PHONE_NUMBER"),
        ('<p:cmAuthor id="0" name="{}"/>', "sky kim", "PERSON"),
        ('<p:section name="문의 {}"/>', "010-2345-6789", "PHONE_NUMBER"),
        ('<p:tag name="BIRTH_DATE" val="{}"/>', "900101", "DATE_OF_BIRTH"),
        ('<c:cat><c:strCache><c:pt idx="0"><c:v>{}</c:v></c:pt></c:strCache></c:cat>', "김하늘", "PERSON"),
    ],
)  # fmt: skip
def test_comments_charts_and_names_are_cleaned(cleaned, content, value, entity):
    assert cleaned("slides", content.format(value)) == content.format(f"&lt;{entity}&gt;")


def test_an_embedded_object_goes_with_its_frame_and_its_animation(cleaned):
    frame = '<p:graphicFrame><p:cNvPr id="4"/><a:graphic><a:graphicData><p:oleObj r:id="r0"/></a:graphicData></a:graphic></p:graphicFrame>'
    assert cleaned("slides", f'{frame}<p:timing><p:spTgt spid="4"/></p:timing><p:x/>') == "<p:x/>"
