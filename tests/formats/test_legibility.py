import base64
import quopri

import pytest

LOG = "접속 기록 …………… ━━━ 大韓民國 憲法 第一條 個人情報保護法施行規則\r\n정상 종료\r\n" * 40
LINE = "전화 010-2345-6789\n"
HEAD = "From: a@example.com\nMIME-Version: 1.0\nContent-Transfer-Encoding: {}\n\n"


@pytest.mark.parametrize(
    "data",
    [
        LOG.encode("utf-16") + (LINE * 2).encode(),
        LOG.encode("utf-16") + b"tel 010-2345-6789\n" + LOG.encode("utf-16-le"),
        LOG.encode("utf-16") + (LINE * 2).encode("cp949") + LOG.encode("utf-16-le"),
        LOG.encode("utf-16") + "김하늘\n".encode(),
        (LOG * 3).encode() + "tel 010-2345-6789".encode("utf-16-le"),
        (LOG + "담당 김하늘".encode().decode("latin-1")).encode(),
    ],
    ids=["utf-8 last", "ascii inside", "cp949 inside", "one name", "utf-16 last", "garbled"],
)
def test_a_part_in_another_encoding_is_reported(run, data):
    report = run(data, "text")[1]
    assert "does not read as" in report.warnings[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp949"])
def test_one_encoding_gives_no_warning(run, encoding):
    report = run((LOG[:120] + LINE).encode(encoding), "text")[1]
    assert (report.warnings, report.counts["PHONE_NUMBER"]) == ([], 1)


@pytest.mark.parametrize(
    ("name", "encode"), [("base64", base64.encodebytes), ("quoted-printable", quopri.encodestring)]
)
def test_encoded_mail_is_never_clean_text(run, refusal, name, encode):
    mail = HEAD.format(name) + encode(LINE.encode()).decode()
    assert "--format eml" in refusal(mail, "text")
    assert "encoded mail" in run(f"받은 메일\n\n{mail}", "text")[1].warnings[0]
