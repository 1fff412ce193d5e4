import json
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from presidio_ko import Deidentifier, analyze_files

RRN, PHONE = "&lt;KR_RRN&gt;", "&lt;PHONE_NUMBER&gt;"


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("<p>번호 <b>900101</b>-<i>1234567</i> 확인</p>", f"<p>번호 <b>{RRN}</b><i></i> 확인</p>"),
        ("<p>900101&#45;1234567&nbsp;끝</p>", f"<p>{RRN}&nbsp;끝</p>"),
        ("<span>900101-1234567</span><span>010-2345-6789</span>", f"<span>{RRN}</span><span>{PHONE}</span>"),
        ("<!-- <td>010-2345-6789</td> -->", f"<!-- <td>{PHONE}</td> -->"),
        ("<a>김하늘</a><a>박서준</a> 과장이 참석했다.", "<a>&lt;PERSON&gt;</a><a>&lt;PERSON&gt;</a> 과장이 참석했다."),
        ("<script type=text/template><p>김하늘 과장이 참석했다</p></script>", "<script type=text/template><p><PERSON> 과장이 참석했다</p></script>"),
        ("<!-- never closed 010-2345-6789", f"<!-- never closed {PHONE}"),
        ("<IMG ALT='전화 010-2345-6789' src=a.png>", f"<IMG ALT='전화 {PHONE}' src=a.png>"),
        ("<input name=birth_date value=900101>", "<input name=birth_date value=&lt;DATE_OF_BIRTH&gt;>"),
        ('<a href="tel:01023456789">', '<a href="tel:%3CPHONE_NUMBER%3E">'),
        ('<a href="mailto:sky%40hanbit.example">', '<a href="mailto:%3CEMAIL_ADDRESS%3E">'),
        ("<p>회신 <sky@hanbit.example></p>", "<p>회신 <&lt;EMAIL_ADDRESS&gt;></p>"),
        ("<p><Tel 010-2345-6789></p>", f"<p><Tel {PHONE}></p>"),
        ('<meta name="Author" content="한별">', '<meta name="Author" content="&lt;PERSON&gt;">'),
        ("<!--[if mso]><o:Author>한별</o:Author><![endif]-->", "<!--[if mso]><o:Author>&lt;PERSON&gt;</o:Author><![endif]-->"),
        ("<dl><dt>생년월일<dd>900101</dl>", "<dl><dt>생년월일<dd>&lt;DATE_OF_BIRTH&gt;</dl>"),
        ("<script>a={tel:'010\\u002d2345-6789',n:1}</script>", "<script>a={tel:'<PHONE_NUMBER>',n:1}</script>"),
    ],
)  # fmt: skip
def test_a_value_is_replaced_and_the_markup_around_it_stays(anonymized, page, expected):
    assert anonymized(page, "html") == expected


def test_a_page_without_values_comes_back_byte_for_byte(anonymized):
    page = """<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0//EN" "http://www.w3.org/TR/xhtml1/DTD/x.dtd">\r
<HTML xmlns="http://www.w3.org/1999/xhtml"><link rel=stylesheet href="https://cdn.example.com/a.css">
<style>p{font-family:"맑은 고딕";background:url(https://cdn.example.com/b.png)}</style>
<script src=//cdn.example.com/app.js></script><script>if(a<b&&c>d){id="call_1"}</script>
<p id=user_17 class='lead  x'>회의는   내일 &amp; 모레 열립니다.<br/>a < b<img src="cid:image001.png@01DA.5E7">"""
    assert anonymized(page, "html") == page


def test_the_header_of_a_table_types_its_cells_across_spans(anonymized):
    page = (
        "<table><tr><th rowspan=2>구분<th colspan=2>비고<th>생년월일"
        "<tr><td>1<td>2<td><b>9001</b>01</table>"
    )
    assert anonymized(page, "html").endswith("<td><b>&lt;DATE_OF_BIRTH&gt;</b></table>")


def test_json_in_a_script_stays_valid(anonymized):
    page = '<script type="application/json">{"rrn": 9001011234567, "count": 1234567}</script>'
    inner = re.search(">(.*)</script", anonymized(page, "html"))[1]
    assert json.loads(inner) == {"rrn": "<KR_RRN>", "count": 1234567}


def test_a_page_in_cp949_stays_in_cp949(anonymized):
    page = '<meta charset="euc-kr"><p>고객님의 연락처는 010-2345-6789입니다.'
    assert anonymized(page.encode("cp949"), "html") == page.replace("010-2345-6789", PHONE).encode("cp949")  # fmt: skip


def test_an_ascii_page_stays_ascii_whatever_it_declares(anonymized):
    cleaned = anonymized("<p>010-2345-6789", "html", using=Deidentifier("disclosure"))
    assert cleaned == "<p>&#9632;&#9632;&#9632;"


def test_a_data_url_is_cleaned_by_its_type_or_emptied(run):
    page = '<a href="data:text/plain;base64,MDEwLTIzNDUtNjc4OQ=="><img src="data:image/png;base64,iVBORw0KGgo=">'
    cleaned, report = run(page, "html")
    assert cleaned == '<a href="data:text/plain;base64,PFBIT05FX05VTUJFUj4="><img src="data:,">'
    assert report.warnings[0].startswith("In embedded file 2: It is left out.")


def test_encoded_data_is_removed_and_reported(run):
    cleaned, report = run(f"<r><file>{'QUJD' * 80}</file></r>", "xml")
    assert cleaned == "<r><file></file></r>"
    assert "encoded data" in report.warnings[0]


@pytest.mark.parametrize(
    ("inner", "expected"),
    [
        ("<birth_date>900101</birth_date>", "<birth_date>&lt;DATE_OF_BIRTH&gt;</birth_date>"),
        ('<Col id="휴대폰">1023456789</Col>', f'<Col id="휴대폰">{PHONE}</Col>'),
        ('<c k:password="apple12" xmlns:k="urn:k"/>', '<c k:password="&lt;SECRET&gt;" xmlns:k="urn:k"/>'),
        ("<p>번호 900101-<hi>1234567</hi></p>", f"<p>번호 {RRN}<hi></hi></p>"),
        ("<m><![CDATA[a & 010-2345-6789]]></m>", "<m><![CDATA[a & <PHONE_NUMBER>]]></m>"),
        ("<m><![CDATA[<p>010-<b>2345</b>-6789</p>]]></m>", f"<m><![CDATA[<p>{PHONE}<b></b></p>]]></m>"),
        ("<?note 010-2345-6789?>", f"<?note {PHONE}?>"),
        ('<job id="call_1" type="vip"><status>active</status></job>',) * 2,
    ],
)  # fmt: skip
def test_xml_names_type_their_values_and_the_result_parses(anonymized, inner, expected):
    cleaned = anonymized(f"<r>{inner}</r>", "xml")
    assert cleaned == f"<r>{expected}</r>"
    ElementTree.fromstring(cleaned)


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ("<r>\n<a></r>", "not well-formed XML on line 2"),
        ('<!DOCTYPE r [<!ENTITY a "010">]><r>&a;</r>', "DTD"),
        ("<a>" * 300 + "</a>" * 300, "256 levels"),
        ("<r><n_010-2345-6789/></r>", "name of an element"),
    ],
)
def test_xml_that_cannot_be_cleaned_is_refused(refusal, document, cause):
    assert cause in refusal(document, "xml")


def test_a_restored_original_stays_text(anonymized, restored, encrypting):
    page = '<r><password>a&lt;b>&amp;c--</password><p password="x&quot;y&apos;z9"/></r>'
    root = ElementTree.fromstring(restored(anonymized(page, "xml", using=encrypting), "xml"))
    assert (root[0].text, root[1].get("password")) == ("a<b>&c--", "x\"y'z9")


def test_analyze_gives_the_line_of_the_block(deid, tmp_path):
    (tmp_path / "a.html").write_text("<html>\n<p>안내</p>\n<p>\n010-2345-6789</p>", "utf-8")
    [finding] = analyze_files(deid, tmp_path / "a.html").files[0].findings
    assert (finding["entity_type"], finding["line"]) == ("PHONE_NUMBER", 4)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(["", "", "<b>", "</b>", "<span class=a>", "<wbr>", "<!-- -->"]), min_size=14, max_size=14))  # fmt: skip
def test_a_number_is_found_however_tags_split_it(anonymized, tags):
    page = "".join(map("".join, zip(tags, "900101-1234567", strict=True)))
    cleaned = anonymized(page, "html")
    assert re.sub("<.*?>", "", cleaned) == RRN
    assert re.findall("<.*?>", cleaned) == list(filter(None, tags))


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*"<>\"'=/ &\n", "<a", "</a", "<!--", "-->", "<script>", "<td>", "<table>", "</table>", "<![CDATA[", "x"]), max_size=20))  # fmt: skip
def test_broken_markup_without_values_is_left_as_it_is(anonymized, rules_only, parts):
    page = "<p>" + "".join(parts)
    assert anonymized(page, "html", using=rules_only) == page


@pytest.fixture(scope="module")
def rules_only(deid):
    return deid.without_model()


@pytest.mark.parametrize(
    "page",
    [
        '<table><tr><th>주민등록번호<td><input value="900101"> - <input value="1234567"></table>',
        "<p>번호 <input type=TEXT name=f1 value='900101'>-<input name=f2 value='1234567'></p>",
        "<table><tr><th>생년월일<td><input value='900101'><input type=button value=확인></table>",
    ],
)
def test_a_text_box_is_read_with_the_label_beside_it(anonymized, page):
    cleaned = anonymized(page, "html")
    assert not re.search("900101|1234567", cleaned)
    assert (cleaned.count("<input"), cleaned.count("확인")) == (2, page.count("확인"))


def test_the_parts_of_a_patients_name_and_the_birth_time_are_hidden(anonymized):
    patient = '<patient><name><family>{0}</family><given>{1}</given></name><birthTime value="{2}"/></patient>'
    hidden = "&lt;PERSON&gt;", "&lt;PERSON&gt;", "&lt;DATE_OF_BIRTH&gt;"
    assert anonymized(patient.format("김", "하늘", "19900101"), "xml") == patient.format(*hidden)
