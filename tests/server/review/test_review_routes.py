"""The page's routes, called as the page calls them."""

import base64
import io
import json
import logging
import tempfile
import threading
import zipfile

import pytest

from presidio_ko import Deidentifier, Policy
from presidio_ko.runs.files import anonymize_files

PHONE = "010-2345-6789"
TEXT = f"김하늘 고객님이 {PHONE}로 연락했습니다."
MAIL = f"From: a@example.com\nContent-Type: text/plain; charset=utf-8\n\n{TEXT}\n"
TEXT_FILES = {
    "a.txt": TEXT,
    "a.csv": f"성명,연락처\n김하늘,{PHONE}\n",
    "a.json": json.dumps({"메모": TEXT}),
    "a.jsonl": json.dumps({"메모": TEXT}) + "\n",
    "a.html": f"<p>전화 010-<b>2345</b>-6789</p><a href='tel:{PHONE}'>걸기</a>",
    "a.xml": f"<메모 phone='{PHONE}'>{TEXT}</메모>",
    "a.eml": MAIL,
    "a.mbox": f"From a@example.com Mon Jan  1 00:00:00 2024\n{MAIL}",
}


def body(head, data=b""):
    return json.dumps(head).encode() + b"\n" + data


def events(client, route, head, data=b"", headers=None):
    response = client.post(f"/page/{route}", content=body(head, data), headers=headers)
    return [json.loads(line) for line in response.text.splitlines() if line]


class Review:
    """A document that has been read, and whose findings are all left as they are."""

    def __init__(self, client, data, preset=None, headers=None, **options):
        self.client, self.data, self.headers = client, data, headers
        self.reading = events(client, "read", options, data, headers)[-1]["result"]
        self.request = {
            **options,
            **{key: self.reading[key] for key in ("stamp", "digest", "trials")},
            "preset": preset,
            "boxes": [],
            "findings": [
                [each["piece"], each["start"], each["end"], each["entity_type"]]
                for each in self.reading["findings"]
            ],
        }

    def write(self, **changes):
        return events(self.client, "write", self.request | changes, self.data, self.headers)[-1]

    def preview(self):
        edits = self.write()["result"]["edits"]
        return [[each["piece"], each["start"], each["end"], each["text"]] for each in edits]

    def approved(self, shown=None):
        return base64.b64decode(self.write(shown=shown or self.preview())["result"]["file"])


def by_command(data, suffix):
    output = io.BytesIO()
    anonymize_files(Deidentifier(), io.BytesIO(data), output, format=suffix)
    return output.getvalue()


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize("name", TEXT_FILES)
def test_an_uncorrected_review_gives_what_the_command_gives(plain, name):
    data = TEXT_FILES[name].encode()
    approved = Review(plain, data, name=name).approved()
    assert approved == by_command(data, name[2:])
    assert b"2345" not in approved


def test_files_within_files_are_reviewed_and_nothing_goes_to_disk(
    plain, workbook, pdf, monkeypatch
):
    book = workbook(["연락처"], [PHONE])
    data = zipped({"a.xlsm": book, "b.pdf": pdf(f"Tel {PHONE}"), "c.bin": b"\0"})
    # Every kind of temporary file asks for its folder here.
    monkeypatch.setattr(tempfile, "gettempdir", None)
    review = Review(plain, data, name="a.zip")
    pieces = [review.reading["pieces"][each["piece"]] for each in review.reading["findings"]]
    assert [(each["within"], each["place"]) for each in pieces] == [
        (["member 1"], ["sheet", 1, "cell", "A2"]),
        (["member 2"], ["page", 1, "line", 1]),
    ]
    assert any(each.startswith("In member 3: It is left") for each in review.reading["warnings"])
    assert zipfile.ZipFile(io.BytesIO(review.approved())).namelist() == ["a.xlsx", "b.pdf"]


def test_writing_needs_no_model_and_no_held_document(plain, serve, pdf, break_model):
    reviews = [
        Review(plain, pdf(f"Tel {PHONE}"), name="a.pdf"),
        Review(plain, TEXT.encode(), name="a.txt"),
    ]
    restarted = serve()
    break_model()
    for review in reviews:
        review.client = restarted
        assert review.preview()[-1][3] == "<PHONE_NUMBER>"


def test_a_document_is_held_only_for_its_time(monkeypatch):
    pytest.importorskip("fastapi", reason="needs the server extra")
    from presidio_ko.server.review import held_pages

    held = held_pages.HeldPages()
    for number in range(9):
        held.hold(str(number), number)
    assert (held.get("0"), held.get("8")) == (None, 8)
    monkeypatch.setattr(held_pages, "HELD_SECONDS", 0)
    held.hold("8", 8)
    for timer in threading.enumerate():
        if isinstance(timer, threading.Timer) and timer.interval == 0:
            timer.join()
    assert held.get("8") is None


def test_only_approval_stores_and_it_writes_what_was_shown(keyed, vault):
    text = "메일 unapproved@example.com, 국민은행 계좌 123456-01-234567"
    review, restore = Review(keyed, text.encode()), Deidentifier(vault=vault).restore
    token, encrypted = shown = review.preview()
    assert encrypted[3].startswith("ENC:")  # it is another text each time
    assert restore(token[3]).restored == {}
    approved = review.approved(shown).decode()
    assert approved == f"메일 {token[3]}, 국민은행 계좌 {encrypted[3]}"
    assert restore(approved).text == text


def test_a_preview_shows_the_fake_that_another_spelling_already_has(keyed, vault):
    stored = Deidentifier("llm", vault=vault).anonymize("전화 01087651234").items[0].text
    review = Review(keyed, "전화 010-8765-1234".encode(), "llm")
    assert review.approved().decode() == f"전화 {stored}"


def test_an_approval_that_differs_from_its_preview_is_refused(keyed, bearer):
    review = Review(keyed, "메일 a@example.com, 국민은행 계좌 123456-01-234567".encode())
    token, encrypted = shown = review.preview()
    for other in (
        [token],
        [[*token[:3], "TOK:" + "A" * 22], encrypted],
        [token, [*encrypted[:3], "ENC:" + "A" * 60]],
        [*shown, [0, 0, 1, ""]],
    ):
        assert review.write(shown=other)["status"] == 409
    assert review.write(findings=[[7, 0, 1, "PERSON"]])["status"] == 409
    review.data += b"!"
    assert review.write(shown=shown)["status"] == 409
    review.data, review.headers = review.data[:-1], bearer["hr-admin"]
    assert review.write(shown=shown)["status"] == 409


def test_a_preset_hides_the_columns_that_the_servers_policy_binds(serve):
    client = serve(Deidentifier(Policy(fields={"색깔": "GENERIC_ID"})))
    review = Review(client, "색깔,수량\n파랑,3\n".encode(), "disclosure", name="a.csv")
    assert review.approved().decode() == "색깔,수량\n■■■,3\n"


def test_a_policy_that_drops_columns_takes_no_files(serve):
    client = serve(Deidentifier(Policy(fields={"성명": "drop"})))
    assert "drops columns" in events(client, "read", {"name": "a.csv"}, b"a\n")[-1]["error"]


def test_a_document_past_a_limit_is_refused_before_detection(plain, serve, break_model):
    small = serve(max_body_bytes=1_000)
    break_model()
    for client, head, data, limit in (
        (plain, {}, b"a " * 50_001, "100,000 characters"),
        (plain, {"name": "a.zip"}, zipped({"a.txt": "a " * 1_000_001}), "2,000,000 characters"),
        (small, {"name": "a.txt"}, b"a" * 701, "700 bytes"),
    ):
        last = events(client, "read", head, data)[-1]
        assert last == {"error": f"It is past the page's limit of {limit}.", "status": 413}


def test_progress_is_reported_and_leaving_stops_the_work(plain, monkeypatch):
    from presidio_ko._support.progress import note_progress
    from presidio_ko.ner.tagger import Tagger

    reported = events(plain, "read", {}, TEXT.encode())[:-1]
    assert [(each["done"], each["total"]) for each in reported] == [
        (0, len(TEXT)),
        (len(TEXT), len(TEXT)),
    ]
    stopped, test_ended = threading.Event(), threading.Event()

    def endless(*_, **__):
        try:
            while not test_ended.wait(0.01):
                note_progress("characters", 1)
        finally:
            stopped.set()

    monkeypatch.setattr(Tagger, "tag", endless)
    with plain.stream("POST", "/page/read", content=body({}, TEXT.encode())) as response:
        next(line for line in response.iter_lines() if '"done":1,' in line)
    try:
        assert stopped.wait(60)
    finally:
        test_ended.set()


def test_added_values_are_whole_words_and_spare_a_files_markup(plain):
    texts = ["이수는 이수해야", "Center KIM", "center", "mailto:이수"]
    search = {"values": ["이수", "center", "kim"], "texts": texts, "markup": [2, 3]}
    matches = events(plain, "words", search)[-1]["result"]["matches"]
    assert sorted(matches) == [[0, 0, 0, 2], [0, 3, 7, 9], [1, 1, 0, 6], [2, 1, 7, 10]]


def test_an_added_value_is_found_where_a_line_breaks_in_it(plain):
    text = "푸른\n하늘의 초록우\r\n산, 푸른 하 \n늘\n초록우 산\t연초록\n우산 이 수를 이\n수"
    search = {"values": ["푸른 하늘", "초록우산", "이수"], "texts": [text], "markup": []}
    matches = events(plain, "words", search)[-1]["result"]["matches"]
    assert sorted((value, text[start:end]) for value, _, start, end in matches) == [
        (0, "푸른\n하늘"),
        (0, "푸른 하 \n늘"),
        (1, "초록우\r\n산"),
        (1, "초록우 산"),
        (2, "이\n수"),
    ]


def test_a_preview_of_hwp_shows_its_masks_and_promises_no_restoring(keyed):
    from presidio_ko.formats.hwp.compound_file import compound_file

    text = "메일 a@example.com\r".encode("utf-16-le")
    header = b"HWP Document File".ljust(256, b"\0")
    record = (67 | len(text) << 20).to_bytes(4, "little") + text
    data = compound_file({"FileHeader": header, "BodyText/Section0": record})
    review = Review(keyed, data, name="a.hwp")
    [edit] = review.write()["result"]["edits"]
    assert (edit["text"], edit["restorable"]) == ("*" * 13, False)
    assert by_command(review.approved(), "hwp").decode() == f"메일 {edit['text']}\n"


def test_restoring_needs_a_key_that_may(keyed, bearer):
    for headers, status in ((None, 401), (bearer["hr-indexer"], 403)):
        assert keyed.post("/page/restore", content=body({}), headers=headers).status_code == status


def test_no_error_or_log_quotes_the_document_or_its_name(plain, break_model, caplog):
    caplog.set_level(logging.INFO)
    answers = [events(plain, "read", {"name": "김하늘.docx"}, TEXT.encode())]
    answers.append(events(plain, "write", {"김하늘": TEXT}))
    break_model()
    answers.append(events(plain, "read", {"name": "김하늘.txt"}, TEXT.encode()))
    assert all("error" in each[-1] for each in answers)
    assert "김하늘" not in f"{answers} {caplog.text}"


def test_the_routes_of_the_first_release_still_answer(plain):
    setup = plain.get("/page/setup").json()
    assert setup["entities"]["PERSON"] == ["이름", "L3"]
    own = {"preset": None, "name": "placeholder", "stores": False, "lacks": None}
    assert own.items() <= setup["policies"][0].items()
    finding = {"start": 0, "end": 3, "entity_type": "PERSON", "score": 1}
    request = {"text": "김하늘", "findings": [finding], "preset": "mask"}
    assert plain.post("/page/apply", json=request).json()["text"] == "김*늘"
