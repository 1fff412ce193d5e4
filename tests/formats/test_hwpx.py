import io
import re
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

pytest.importorskip("lxml", reason="needs the 'files' extra")

HANCOM = "http://www.hancom.co.kr/hwpml/2011"
LAYOUT = "<hp:linesegarray><hp:lineseg/></hp:linesegarray>"


def paragraph(*runs):
    return "<hp:p>" + "".join(f"<hp:run>{run}</hp:run>" for run in runs) + f"{LAYOUT}</hp:p>"


def text(content):
    return f"<hp:t>{content}</hp:t>"


@pytest.fixture
def hwpx(pack):
    def hwpx(body, **parts):
        return pack(
            {
                "Contents/section0.xml": f'<sec xmlns="{HANCOM}/section" xmlns:hp="{HANCOM}/paragraph">{body}</sec>',
                "mimetype": "application/hwp+zip",
                "Contents/header.xml": f'<head xmlns="{HANCOM}/head"><trackChangeAuthor name="writer7"/><font face="함초롬바탕"/></head>',
                "Contents/content.hpf": '<package xmlns="http://www.idpf.org/2007/opf/"><meta name="lastsaveby">writer7</meta><item id="ole1" href="BinData/ole1.ole"/><item id="image1" href="BinData/image1.png"/></package>',
                "Preview/PrvText.txt": "전화 010-2345-67",
                "Preview/PrvImage.png": b"\x89PNG",
                "BinData/ole1.ole": "010-2345-6789",
                "BinData/image1.png": b"\x89PNG",
                **parts,
            }
        )

    return hwpx


def test_only_an_edited_paragraph_loses_its_line_layout(hwpx, anonymized, unpack):
    body = paragraph(text("안내")) + paragraph(
        text("전화<hp:tab/>010-23"), text("45<hp:markpenBegin/>-6789로")
    )
    parts = unpack(anonymized(hwpx(body), "hwpx"))
    edited = paragraph(text("전화<hp:tab/>&lt;PHONE_NUMBER&gt;"), text("<hp:markpenBegin/>로"))
    assert paragraph(text("안내")) + edited.replace(LAYOUT, "") in parts["Contents/section0.xml"]
    assert parts["Preview/PrvText.txt"] == "안내\r\n전화\t<PHONE_NUMBER>로"


def test_no_value_survives_in_any_part(hwpx, run, unpack):
    def cell(column, content):
        return f'<hp:tc><hp:subList>{paragraph(text(content))}</hp:subList><hp:cellAddr colAddr="{column}"/></hp:tc>'

    body = paragraph(
        f"<hp:tbl><hp:tr>{cell(0, '구분')}{cell(1, '성명')}</hp:tr><hp:tr>{cell(1, '알렉스')}</hp:tr></hp:tbl>",
        text("010-2345-<hp:deleteBegin/>6789<hp:deleteEnd/><hp:insertBegin/>1357<hp:insertEnd/>"),
        '<hp:stringParam name="Command">mailto:sky@example.com;1;0;0</hp:stringParam>',
        '<hp:ole binaryItemIDRef="ole1"/>',
    )
    output, report = run(hwpx(body), "hwpx")
    assert not re.search("알렉스|2345|6789|1357|sky|writer7|ole1|PrvImage", str(unpack(output)))
    assert "함초롬바탕" in unpack(output)["Contents/header.xml"]
    assert "Dropped: embedded object (1), thumbnail (1)." in report.warnings
    first = zipfile.ZipFile(io.BytesIO(output)).infolist()[0]
    assert (first.filename, first.compress_type) == ("mimetype", zipfile.ZIP_STORED)


def test_a_dropped_image_takes_its_frame(hwpx, anonymized, unpack):
    body = paragraph('<hp:pic><hp:img binaryItemIDRef="image1"/></hp:pic>')
    assert not re.search(
        "image1|hp:pic", str(unpack(anonymized(hwpx(body), "hwpx", drop_images=True)))
    )


def test_an_encrypted_document_is_refused(hwpx, refusal):
    parts = {
        "META-INF/manifest.xml": "<manifest><encryption-data/></manifest>",
        "Contents/section0.xml": b"\x93\x01",
    }
    assert "encrypted" in refusal(hwpx("", **parts), "hwpx")


@pytest.mark.parametrize(
    "place",
    [
        '<hp:comboBox selectedValue="{}"><hp:listItem displayText="{}" value="{}"/></hp:comboBox>',
        "<hp:dutmal><hp:mainText>{}</hp:mainText><hp:subText>{}</hp:subText></hp:dutmal>",
        '<hp:compose composeText="{}"/><hp:textart text="{}"/><hp:btn caption="{}"/>',
        "<hp:edit><hp:text>{}</hp:text></hp:edit><hp:equation><hp:script>{}</hp:script></hp:equation>",
        '<hp:indexmark><hp:secondKey>{}</hp:secondKey></hp:indexmark><hp:bookmark name="{}"/>',
        '<hp:shapeComment>{}</hp:shapeComment><hp:metaTag>{"name": "{}"}</hp:metaTag>',
        '<hp:item href="C:\\{}\\a.png"/><hp:video tag="{}"/>',
    ],
)
def test_a_value_typed_outside_the_text_is_hidden(hwpx, anonymized, unpack, place):
    body = paragraph(place.replace("{}", "01023456789"))
    assert "6789" not in str(unpack(anonymized(hwpx(body), "hwpx")))


def test_a_box_is_read_with_its_label_or_its_name(hwpx, anonymized, unpack):
    body = paragraph(text("생년월일:"), "<hp:edit><hp:text>900102</hp:text></hp:edit>") + paragraph(
        '<hp:edit name="계좌번호"><hp:text>110123456789</hp:text></hp:edit>'
    )
    assert not re.search("900102|110123", str(unpack(anonymized(hwpx(body), "hwpx"))))


def test_a_prompt_keeps_its_lengths_true(hwpx, anonymized, unpack):
    command = "Clickhere:set:{}:Direction:wstring:{}:{} HelpState:wstring:0:  "
    parameter = f'<hp:stringParam name="Command">{command}</hp:stringParam>'
    output = anonymized(hwpx(paragraph(parameter.format(56, 13, "010-2345-6789"))), "hwpx")
    assert parameter.format(57, 14, "&lt;PHONE_NUMBER&gt;") in str(unpack(output))


NAME = st.from_regex(r"[a-z]{2,10}[0-9]{0,2}|[제정이김][가-힣]{2}", fullmatch=True)
MARKUP = st.builds(
    lambda template, name: template.replace("{}", name),
    st.sampled_from(
        [
            '<hp:fieldBegin name="{}"/>',
            '<hp:checkBtn name="{}" groupName="{}"/>',
            '<hp:textartPr fontName="{}"/>',
            "<hp:forbiddenWord>{}ACEAJQApAA==</hp:forbiddenWord>",
            '<hp:item id="{}" href="Contents/masterpage0.xml"/>',
        ]
    ),
    NAME,
)


@settings(max_examples=25)
@given(st.lists(MARKUP, max_size=6), st.booleans(), st.booleans())
def test_only_a_value_changes_whatever_the_markup(
    pack, anonymized, unpack, markup, has_value, is_2024
):
    vendor = "http://www.owpml.org/owpml/2024" if is_2024 else HANCOM

    def section(content):
        body = paragraph(*markup, text(content)).replace(LAYOUT, "")
        return f'<hp:sec xmlns:hp="{vendor}/paragraph">{body}</hp:sec>'

    before, after = ("010-2345-6789", "&lt;PHONE_NUMBER&gt;") if has_value else ("회의 안내",) * 2
    page = '<masterPage id="masterpage0"/>'
    parts = {"Contents/section0.xml": section(before), "Contents/masterpage0.xml": page}
    output = unpack(anonymized(pack(parts), "hwpx"))
    assert output["Contents/section0.xml"].endswith(section(after))
    assert output["Contents/masterpage0.xml"].endswith(page)


def field(kind, name, **parameters):
    listed = "".join(
        f'<hp:stringParam name="{key}">{value}</hp:stringParam>'
        for key, value in parameters.items()
    )
    return f'<hp:fieldBegin type="{kind}" name="{name}">{listed}</hp:fieldBegin>'


def test_the_name_of_a_click_here_field_types_its_text(hwpx, anonymized, unpack):
    def filled(name, content):
        begin = field("CLICK_HERE", name, Direction="여기에 입력")
        return paragraph(begin, text(content), "<hp:fieldEnd/>", text(" 확인"))

    kept = filled("주소", "여기에 입력") + filled("수량", "12")
    section = unpack(anonymized(hwpx(filled("생년월일", "771225") + kept), "hwpx"))
    assert "771225" not in section["Contents/section0.xml"]
    assert kept in section["Contents/section0.xml"]


def test_the_command_of_a_field_keeps_no_author_or_address(hwpx, anonymized, unpack):
    memo = field("MEMO", "", Author="gdhong", Command=r"MEMO/65535/1/gdhong/\;;")
    link = field("HYPERLINK", "", Command=r"mailto\:sky@hanbit\.example;2;0;0;")
    section = unpack(anonymized(hwpx(paragraph(memo, link)), "hwpx"))["Contents/section0.xml"]
    assert r"MEMO/65535/1/&lt;PERSON&gt;/\;;" in section
    assert r"mailto\:&lt;EMAIL_ADDRESS&gt;;2;0;0;" in section
