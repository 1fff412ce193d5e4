import codecs
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from presidio_ko import ConfigurationError
from presidio_ko._support import limits
from presidio_ko.formats import text
from presidio_ko.runs.files import analyze_files, anonymize_files

NOTE = "┌──────┐\r\n연락처: 010-2345-6789\n\n메일 sky@example.com\r끝"
CLEAN = "┌──────┐\r\n연락처: <PHONE_NUMBER>\n\n메일 <EMAIL_ADDRESS>\r끝"


@pytest.fixture
def short_stretches(monkeypatch):
    monkeypatch.setattr(text, "STRETCH", 50)
    monkeypatch.setattr(text, "CONTEXT", 40)


@pytest.mark.parametrize("named", [False, True])
@pytest.mark.parametrize(
    ("mark", "codec", "name"),
    [
        (b"", "utf-8", "UTF8"),
        (b"", "utf-8", "utf-8-sig"),
        (codecs.BOM_UTF8, "utf-8", "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le", "utf-16"),
        (codecs.BOM_UTF16_BE, "utf-16-be", "utf-16"),
        (b"", "cp949", "cp949"),
    ],
)
def test_encoding_mark_and_line_ends_stay(anonymized, mark, codec, name, named):
    output = anonymized(mark + NOTE.encode(codec), "text", encoding=name if named else None)
    assert output == mark + CLEAN.encode(codec)


def test_empty_text_gives_empty_text(anonymized):
    assert anonymized("", "text") == ""


@pytest.mark.parametrize("data", [b"\xff\xff\x80 010", "tel 010-2345-6789".encode("utf-16-le")])
def test_unknown_encoding_names_the_option(refusal, data):
    assert "--encoding" in refusal(data, "text")


def test_a_bad_byte_late_in_a_stream_leaves_no_output(refusal, monkeypatch):
    monkeypatch.setattr(text, "STRETCH", 50)
    assert "not valid utf-8" in refusal(b" " * 30_000 + b"\xff", "text", encoding="utf-8")


def test_a_misspelled_encoding_is_refused_at_once(run):
    with pytest.raises(ConfigurationError, match="Unknown encoding"):
        run("", "text", encoding="base64")


def test_a_file_past_the_size_limit_can_be_streamed(refusal, anonymized, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 10)
    assert "--encoding" in refusal(NOTE, "text")
    assert anonymized(NOTE, "text", encoding="utf-8") == CLEAN


@pytest.mark.parametrize("padding", range(20, 100, 7))
def test_no_finding_is_lost_at_the_edge_of_a_stretch(anonymized, short_stretches, padding):
    line = " " * padding + "연락처: 010-2345-6789 "
    assert anonymized(line * 3, "text") == line.replace("010-2345-6789", "<PHONE_NUMBER>") * 3


def test_a_value_longer_than_the_context_is_hidden_whole(anonymized, short_stretches):
    address = "https://example.com/" + "a1/" * 90 + "z"
    assert anonymized(f"{'.' * 30} {address} 끝", "text") == f"{'.' * 30} <URL> 끝"


def test_findings_have_offsets_and_lines_of_the_whole_file(deid, short_stretches):
    content = "전화 010-2345-6789\r\n\r\n" * 12
    [report] = analyze_files(deid, io.BytesIO(content.encode())).files
    assert [finding["line"] for finding in report.findings] == list(range(1, 25, 2))
    assert {content[f["start"] : f["end"]] for f in report.findings} == {"010-2345-6789"}


@settings(max_examples=20)
@given(
    st.lists(
        st.sampled_from(["010-2345-6789", "sky@example.com", " ", "\r\n", "\n", "똠방", "😀", "\t"])
    )
)
def test_round_trip(anonymized, encrypting, restored, words):
    content = " ".join(words)
    hidden = anonymized(content, "text", using=encrypting)
    assert "2345-6789" not in hidden
    assert restored(hidden, "text") == content


@pytest.mark.parametrize(("name", "output"), [("a.csv", "b.xlsx"), ("a.xlsx", "b.csv")])
def test_an_output_named_for_another_format_is_refused(deid, tmp_path, name, output):
    (tmp_path / name).touch()
    with pytest.raises(ConfigurationError, match=f"not converted.*{name[1:]}"):
        anonymize_files(deid, tmp_path / name, tmp_path / output)
