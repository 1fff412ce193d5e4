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


TYPED_PLACES = [
    '<w:listEntry w:val="{}"/>',
    '<w:textInput><w:default w:val="{}"/></w:textInput>',
    '<w:helpText w:val="{}"/><w:statusText w:val="{}"/>',
    '<w:comboBox w:lastValue="{}"><w:listItem w:displayText="{}" w:value="{}"/></w:comboBox>',
    '<w:alias w:val="{}"/><w:tag w:val="{}"/>',
    '<w:tblCaption w:val="{}"/><w:tblDescription w:val="{}"/>',
    '<w:hyperlink w:tooltip="{}" w:anchor="{}"/><w:bookmarkStart w:name="{}"/>',
    '<w:fldSimple w:instr=" QUOTE &quot;{}&quot;"/>',
    '<w:mailSubject w:val="{}"/><w:query w:val="SELECT * FROM t WHERE a = \'{}\'"/>',
    '<v:textpath string="{}"/><o:signatureline o:suggestedsigner="{}" o:signinginstructions="{}"/>',
    '<w:customXml><w:customXmlPr><w:attr w:name="x" w:val="{}"/></w:customXmlPr></w:customXml>',
    '<w:future w:note="{}">{}</w:future>',
]


@pytest.mark.parametrize("value", ["01023456789", "연락처 010-2345-6789"])
@pytest.mark.parametrize("place", TYPED_PLACES)
def test_a_value_typed_outside_the_text_is_hidden(docx, anonymized, unpack, place, value):
    body = f"<w:p>{place.replace('{}', value)}</w:p>"
    assert "6789" not in unpack(anonymized(docx(body), "docx"))["word/document.xml"]


def test_the_copies_of_a_date_go_with_it(docx, anonymized, unpack):
    def picker(date, shown):
        properties = f'<w:dataBinding w:xpath="/a/b"/><w:date w:fullDate="{date}T00:00:00Z"/>'
        return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{runs(shown)}</w:sdtContent></w:sdt>"

    tag = f'<w:smartTag><w:smartTagPr><w:attr w:name="Year" w:val="1981"/></w:smartTagPr>{runs("1981. 11. 23.")}</w:smartTag>'
    body = (
        f"<w:p>{runs('생년월일: ')}{picker('1987-06-17', '1987년 6월 17일')}</w:p>"
        f"<w:p>{runs('생년월일: ')}{tag}</w:p>"
        f"<w:p>{runs('작성일: ')}{picker('2024-03-05', '2024-03-05')}</w:p>"
    )
    store = {"customXml/item1.xml": '<a xmlns="urn:x"><b>1987-06-17T00:00:00Z</b></a>'}
    output = str(unpack(anonymized(docx(body, store), "docx")))
    assert not re.search("1987|1981", output)
    assert picker("2024-03-05", "2024-03-05") in output


def test_a_name_goes_with_its_phonetic_guide(body_texts):
    ruby = f"<w:ruby><w:rt>{runs('김하늘')}</w:rt><w:rubyBase>{runs('河訥')}</w:rubyBase></w:ruby>"
    assert body_texts(f"<w:p>{runs('성명: ')}{ruby}</w:p>") == ["성명: ", "<PERSON>", "<PERSON>"]


def test_the_name_of_a_control_types_its_content(body_texts):
    def control(extra, text):
        return f'<w:sdt><w:sdtPr><w:alias w:val="생년월일"/>{extra}</w:sdtPr><w:sdtContent>{paragraph(text)}</w:sdtContent></w:sdt>'

    body = control("", "900102") + control("<w:showingPlcHdr/>", "6자리 입력")
    assert body_texts(body) == ["<DATE_OF_BIRTH>", "6자리 입력"]


def test_a_name_in_a_links_path_is_decoded(docx, anonymized, unpack):
    link = "file:///C:/%ED%83%81%EC%83%88%EB%A1%AC/a.docx"
    output = anonymized(docx(table(["성명", "수량"], ["탁새롬", "2"]), {link: None}), "docx")
    assert "%ED%83%81" not in str(unpack(output))


def test_an_author_is_found_only_if_people_are_asked_for(docx):
    parts = {"docProps/core.xml": '<creator xmlns="http://purl.org/dc/elements/1.1/">kim</creator>'}
    source = io.BytesIO(docx(paragraph(PHONE), parts))
    [report] = analyze_files(Deidentifier(entities="PHONE_NUMBER"), source, format="docx").files
    assert report.counts == {"PHONE_NUMBER": 1}


def test_handwriting_is_reported_as_unread(docx, run):
    parts = {"word/ink/ink1.xml": '<ink xmlns="http://www.w3.org/2003/InkML"/>'}
    assert "Handwriting was kept but not read (1)" in run(docx("", parts), "docx")[1].warnings[0]


NAME = st.from_regex(r"[a-z]{2,6}_?[0-9]{0,4}|[제정이김][가-힣]{2}", fullmatch=True)
MARKUP = st.builds(
    lambda template, name: template.replace("{}", name),
    st.sampled_from(
        [
            '<w:pPr><w:pStyle w:val="{}"/></w:pPr>',
            '<w:r><w:rPr><w:rFonts w:eastAsia="{}"/></w:rPr></w:r>',
            '<w:r><w:fldChar><w:ffData><w:name w:val="{}"/></w:ffData></w:fldChar></w:r>',
            "<w:r><w:fldChar/><w:instrText> MERGEFIELD {} </w:instrText><w:fldChar/></w:r>",
            '<w:sdt><w:sdtPr><w:tag w:val="{}"/></w:sdtPr></w:sdt>',
            '<w:docVar w:name="{}" w:val="1"/>',
        ]
    ),
    NAME,
)


@settings(max_examples=25)
@given(st.lists(MARKUP, max_size=6), st.booleans())
def test_only_a_value_changes_whatever_the_markup(docx, anonymized, unpack, markup, has_value):
    def body(text):
        return f"<w:p>{''.join(markup)}{runs(text)}</w:p>"

    before, after = (PHONE, "&lt;PHONE_NUMBER&gt;") if has_value else ("회의 안내",) * 2
    output = unpack(anonymized(docx(body(before)), "docx"))["word/document.xml"]
    assert f"<w:body>{body(after)}</w:body>" in output.replace(' xml:space="preserve"', "")


def test_the_default_of_a_form_field_goes_with_its_text(docx, anonymized, unpack):
    def box(label, value):
        data = f'<w:ffData><w:textInput><w:default w:val="{value}"/></w:textInput></w:ffData>'
        return f"<w:p>{runs(label)}<w:r><w:fldChar>{data}</w:fldChar></w:r>{runs(value)}</w:p>"

    kept = box("수량: ", "120")
    output = unpack(anonymized(docx(box("생년월일: ", "771225") + kept), "docx"))
    assert "771225" not in output["word/document.xml"]
    assert kept in output["word/document.xml"]
