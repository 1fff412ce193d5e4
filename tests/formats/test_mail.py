import base64
import email
import email.policy
import mailbox
from email.message import EmailMessage

import pytest

BODY = "안녕하세요. 김하늘입니다. 주민번호는 900101-1234567, 똠얌꿍은 맛있습니다."
CLEAN = "안녕하세요. <PERSON>입니다. 주민번호는 <KR_RRN>, 똠얌꿍은 맛있습니다."


def parsed(data):
    message = email.message_from_bytes(data, policy=email.policy.default)
    assert not any(part.defects for part in message.walk())
    return message


def mail(body=BODY, **options):
    message = EmailMessage()
    message["From"] = "김하늘 <sky@hanbit.example>"
    message["Subject"] = "연락처 010-2345-6789 안내"
    message["Message-ID"] = "<a1b2@mail.hanbit.example>"
    message.set_content(body, **options)
    return message


def word(data, charset="ks_c_5601-1987"):
    return f"=?{charset}?B?{base64.b64encode(data).decode()}?=".encode()


@pytest.mark.parametrize("cte", ["8bit", "base64", "quoted-printable"])
def test_header_and_body_are_decoded_cleaned_and_encoded_again(anonymized, cte):
    cleaned = parsed(anonymized(mail(cte=cte).as_bytes(), "eml"))
    assert cleaned.get_content().strip() == CLEAN
    assert cleaned["Subject"] == "연락처 <PHONE_NUMBER> 안내"
    [sender] = cleaned["From"].addresses
    assert (sender.display_name, sender.domain) == ("<PERSON> <EMAIL_ADDRESS>", "address.invalid")
    assert cleaned["Message-ID"] == "<a1b2@mail.hanbit.example>"


def test_outlooks_character_set_is_cp949_and_a_letter_may_be_split_over_words(anonymized):
    subject = "똠 연락처 010-2345-6789".encode("cp949")
    data = (
        b"Subject: " + word(subject[:4]) + b"\r\n " + word(subject[4:]) + b"\r\n"
        b'Content-Type: text/plain; charset="ks_c_5601-1987"\r\n'
        b"Content-Transfer-Encoding: BASE64 \r\n\r\n" + base64.b64encode(BODY.encode("cp949"))
    )
    cleaned = anonymized(data, "eml")
    assert (parsed(cleaned)["Subject"], parsed(cleaned).get_content()) == ("똠 연락처 <PHONE_NUMBER>", CLEAN)  # fmt: skip
    assert cleaned.count(b"\n") == cleaned.count(b"\r\n")


@pytest.mark.parametrize("encoding", ["cp949", "utf-8"])
def test_a_mail_that_declares_no_character_set_is_read(anonymized, encoding):
    data = f"From: 김하늘 <sky@hanbit.example>\nSubject: {BODY}\n\n{BODY}".encode(encoding)
    cleaned = parsed(anonymized(data, "eml"))
    assert (cleaned["Subject"], cleaned.get_content()) == (CLEAN, CLEAN)
    assert cleaned["From"].addresses[0].display_name == "<PERSON> <EMAIL_ADDRESS>"


def test_other_fields_lose_their_values_and_encoded_ones_go(anonymized):
    message = mail()
    message["Received"] = "from a ([203.0.113.7]) by b for <sea@hanbit.example>"
    message["DKIM-Signature"] = "v=1; i=sea@hanbit.example"
    message["X-Sender-Id"] = base64.b64encode(b"sea@hanbit.example").decode()
    cleaned = parsed(anonymized(message.as_bytes(), "eml"))
    assert cleaned["Received"] == "from a ([<IP_ADDRESS>]) by b for <<EMAIL_ADDRESS>>"
    assert (cleaned["DKIM-Signature"], cleaned["X-Sender-Id"]) == (None, None)


def test_a_value_is_found_across_the_marks_of_a_quoted_reply(anonymized):
    cleaned = anonymized(
        mail("확인했습니다.\n> > 번호는 900101-\n> > 1234567 입니다\n").as_bytes(), "eml"
    )
    assert parsed(cleaned).get_content() == "확인했습니다.\n> > 번호는 <KR_RRN>\n> >  입니다\n"


def test_a_soft_line_break_may_stand_inside_a_number(anonymized):
    message = mail("번호 9001 \n01-1234567\n", params={"format": "flowed", "delsp": "yes"})
    assert parsed(anonymized(message.as_bytes(), "eml")).get_content() == "번호 <KR_RRN> \n\n"


def test_parts_are_cleaned_by_their_format_and_the_rest_is_left_out(run):
    message = mail()
    message.add_alternative("<p>010-<b>2345</b>-6789</p>", subtype="html")
    table = "성명,생년월일\n한별,900101\n".encode("cp949")
    message.add_attachment(table, "application", "octet-stream", filename="김하늘_명단.csv")
    message.add_attachment(b"MZ\0 900101-1234567", "application", "x-msdownload", filename="a.exe")
    message.add_attachment(mail())
    data, report = run(message.as_bytes(), "eml")
    cleaned = parsed(data)
    assert cleaned.get_body(["html"]).get_content() == "<p>&lt;PHONE_NUMBER&gt;<b></b></p>\n"
    attached, forwarded = cleaned.iter_attachments()
    assert attached.get_filename() == "[PERSON]_명단.csv"
    assert attached.get_content().decode("cp949") == "성명,생년월일\n<PERSON>,<DATE_OF_BIRTH>\n"
    assert forwarded.get_content().get_content().strip() == CLEAN
    assert report.warnings == ["In attachment 2: It is left out. Its type is unknown."]


@pytest.mark.parametrize(
    "name",
    [
        b'filename="' + word("김하늘 명단.txt".encode("cp949")) + b'"',
        'filename="김하늘 명단.txt"'.encode(),
        b"filename*0*=euc-kr''%B1%E8%C7%CF%B4%C3;\n filename*1*=%20%B8%ED%B4%DC.txt",
    ],
)
def test_each_spelling_of_an_attachments_name_is_read(anonymized, name):
    data = b"Content-Disposition: attachment; " + name + b"\n\n010-2345-6789"
    cleaned = parsed(anonymized(data, "eml"))
    assert (cleaned.get_filename(), cleaned.get_content()) == (
        "[PERSON] 명단.txt",
        b"<PHONE_NUMBER>",
    )


def test_a_forwarded_mail_in_base64_is_decoded(anonymized):
    head = b"Subject: a\nContent-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n"
    cleaned = parsed(anonymized(head + base64.encodebytes(mail().as_bytes()), "eml"))
    assert parsed(cleaned.get_content()).get_content().strip() == CLEAN


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        (b"Content-Type: multipart/mixed; boundary=x\n\n--y\n\nOTAwMTAx", "boundaries"),
        (b"Content-Transfer-Encoding: x-gzip\n\nOTAwMTAx", "transfer encoding"),
        (b"Content-Transfer-Encoding: base64\n\nOTAwMTAxA", "Base64"),
        (b"Content-Type: text/plain; charset=utf-8\n\n\xb1\xe8 OTAwMTAx", "character set"),
        (b"\nbegin 644 a.txt\n#0V%T\n`\nend", "encoded data"),
    ],
)
def test_a_body_that_cannot_be_read_is_left_out_and_reported(run, rest, cause):
    cleaned, report = run(b"Subject: a\n" + rest, "eml")
    assert parsed(cleaned).get_content() == ""
    assert cause in report.warnings[0]


@pytest.mark.parametrize("data", [b"just text", b"Subject: a\nbroken\nContent-Transfer-Encoding: base64\n\nOTAw"])  # fmt: skip
def test_what_is_no_mail_is_refused(refusal, data):
    assert "no mail" in refusal(data, "eml")


def test_deep_nesting_is_refused(refusal):
    assert "100 levels" in refusal(b"Content-Type: message/rfc822\n\n" * 2000, "eml")


def test_restoring_gives_back_the_address_and_the_body(anonymized, restored, encrypting):
    hidden = anonymized(mail().as_bytes(), "eml", using=encrypting)
    assert "sky" not in parsed(hidden)["From"]
    back = parsed(restored(hidden, "eml"))
    assert (back["From"], back.get_content().strip()) == ("김하늘 <sky@hanbit.example>", BODY)


def test_a_mailbox_keeps_its_messages_apart_and_goes_on_past_a_bad_one(run, tmp_path):
    start = b"From sky@hanbit.example Mon Mar  2 15:30:11 2026\n"
    second = b"Subject: b\n\nFrom here on\n>From 010-2345-6789\n"
    data, report = run(
        start + mail().as_bytes() + b"\n" + start + b"junk\n\n" + start + second, "mbox"
    )
    assert b"sky" not in data
    (tmp_path / "a.mbox").write_bytes(data)
    box = mailbox.mbox(tmp_path / "a.mbox")
    bodies = [each.get_payload(decode=True).decode().strip() for each in box]
    box.close()
    assert bodies == [CLEAN, "From here on\nFrom <PHONE_NUMBER>"]
    assert report.warnings[0].startswith("In message 2: It is left out.")


def raw_mail(header, body):
    return b"From: a@hanbit.example\nMIME-Version: 1.0\n" + header + b"\n\n" + body


IN_BASE64 = b"Content-Transfer-Encoding: base64"


def test_base64_that_is_padded_in_the_middle_is_read_to_its_end(anonymized):
    body = base64.encodebytes(b"2026.") + base64.encodebytes(b" 010-2345-6789")
    cleaned = parsed(anonymized(raw_mail(IN_BASE64, body), "eml"))
    assert cleaned.get_content() == "2026. <PHONE_NUMBER>"


@pytest.mark.parametrize(
    ("header", "body"),
    [
        (IN_BASE64, b"aGVsbG8=\n-- \n900101-1234567\n"),
        (IN_BASE64, b"aGVsbG8h\n-- \n900101-1234567\n"),
        (b"Content-Type: text/plain; charset=iso-8859-1", BODY.encode("cp949")),
        (b"Cc: " + word("김하늘".encode("cp949"), "iso-8859-1") + b" <b@hanbit.example>", b"hi"),
        (b"Subject: Fw", b"Original subject: " + word(BODY.encode(), "utf-8")),
    ],
    ids=["footer", "footer without padding", "garbled body", "garbled name", "quoted header"],
)
def test_text_that_no_detector_can_read_is_reported(surveyed, header, body):
    assert surveyed(raw_mail(header, body), "eml").unread_parts


def test_the_words_of_a_delivery_report_are_read(surveyed):
    report = b"Reporting-MTA: dns; mx\n\nAction: failed\n\nrejected: 900101-1234567\n"
    data = raw_mail(b"Content-Type: message/delivery-status", report)
    assert surveyed(data, "eml").counts["KR_RRN"] == 1


def test_a_file_name_in_several_sections_keeps_its_spaces(anonymized):
    header = b'Content-Disposition: attachment; filename*0="long "; filename*1="list.txt"'
    assert parsed(anonymized(raw_mail(header, b"1"), "eml")).get_filename() == "long list.txt"


@pytest.mark.parametrize("separator", [b"From \n", b"From - \r\n"])
def test_a_separator_without_a_time_begins_a_message(surveyed, separator):
    message = raw_mail(IN_BASE64, base64.encodebytes(b"900101-1234567"))
    editor = surveyed((separator + message + b"\n") * 2, "mbox")
    assert (editor.counts["KR_RRN"], editor.unread_parts) == (2, [])
