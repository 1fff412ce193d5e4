"""`presidio-ko scan`, through the command line."""

import base64
import csv
import io
import json
import os
import struct
import time
import zipfile
from html.parser import HTMLParser
from pathlib import Path

import openpyxl
import pytest
from typer.testing import CliRunner

from presidio_ko import ConfigurationError
from presidio_ko.cli import app
from presidio_ko.formats.hwp.compound_file import compound_file
from presidio_ko.formats.survey_editor import is_masked
from presidio_ko.ner import tagger
from presidio_ko.runs import workers
from presidio_ko.runs.scan import drive, file_scanner
from presidio_ko.runs.scan.rows import Totals
from presidio_ko.runs.scan.shown_paths import shown_path

RRN = "900101-1234567"
forks = pytest.mark.skipif(workers.START_METHOD != "fork", reason="needs fork")
pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("drive").mkdir()


def write(files):
    for name, content in files.items():
        (path := Path("drive", name)).parent.mkdir(exist_ok=True, parents=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)


def scan(options="", entities="KR_RRN"):
    command = f"scan drive --entities {entities} {options}"
    return CliRunner().invoke(app, command.split(), catch_exceptions=False)


def rows(options="", **more):
    scan(f"--report r.json {options}", **more)
    return {each["name"]: each for each in json.loads(Path("r.json").read_bytes())["files"]}


def pack(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def workbook(*values):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.active.append(values)
    book.save(data)
    return data.getvalue()


def docx(parts):
    office = "http://schemas.openxmlformats.org"
    main = f'<Relationship Id="a" Type="{office}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/>'
    return pack(
        {
            "_rels/.rels": f'<Relationships xmlns="{office}/package/2006/relationships">{main}</Relationships>',
            "word/document.xml": f'<document xmlns="{office}/wordprocessingml/2006/main"/>',
            **parts,
        }
    )


def packaged(name, content):
    stream = b"\2\0" + name + b"\0C:\\a\0" + struct.pack("<II", 0x30000, 2) + b"t\0"
    stream += struct.pack("<I", len(content)) + content
    return compound_file({"\1Ole10Native": struct.pack("<I", len(stream)) + stream})


@pytest.mark.parametrize(
    ("files", "code"),
    [
        ({"a.txt": "회의록", "empty.docx": ""}, 0),
        ({"a.txt": RRN}, 3),
        ({"a.txt": "900101-1******"}, 3),
        ({"a.txt": RRN, "b.docx": "damaged"}, 1),
        ({"a.zip": pack({"b.png": b"\x89PNG"})}, 1),
    ],
)
def test_the_exit_code_says_whether_all_was_read_and_anything_found(files, code):
    write(files)
    assert scan().exit_code == code


def test_a_value_is_found_wherever_it_hides_and_nothing_changes():
    encoded = base64.b64encode(RRN.encode()).decode()
    files = {
        ".hidden/.a.txt": RRN,
        "settings.yaml": f"id: {RRN}",
        "a.zip": pack({"b.zip": pack({"c.xlsx": workbook(RRN)})}),
        "a.eml": f"Content-Disposition: attachment; filename=a.txt\nContent-Transfer-Encoding: base64\n\n{encoded}",
        "workbook.docx": docx({"word/embeddings/a.xlsx": workbook(RRN)}),
        "object.docx": docx({"word/embeddings/a.bin": compound_file({"Package": workbook(RRN)})}),
        "package.docx": docx({"word/embeddings/a.bin": packaged(b"a.txt", RRN.encode())}),
        "pivot.docx": docx({"word/pivotCache/a.xml": f'<r><s v="{RRN}"/></r>'}),
        "download.xls": f"<table><tr><td>{RRN}</table>",
    }
    write(files)
    before = {path: (path.stat().st_mtime_ns) for path in Path("drive").rglob("*")}
    found = {name: (row["counts"], row["unread"]) for name, row in rows("--jobs 2").items()}
    assert found == dict.fromkeys(files, ({"KR_RRN": 1}, []))
    assert {path: path.stat().st_mtime_ns for path in Path("drive").rglob("*")} == before


@pytest.mark.parametrize(
    ("name", "content", "cause", "count"),
    [
        ("a.mp4", b"\0\0\0 ftyp", "Its type is unknown.", 0),
        ("a.rtf", RRN, "Save it as DOCX", 1),
        ("a.odt", pack({"content.xml": f"<p>{RRN}</p>"}), "Save it as DOCX", 1),
        ("a.xml", f"<a>{RRN}</b>", "mismatched tag", 1),
        ("a.docx", docx({"word/media/a.png": b"\x89PNG"}), "--ocr", 0),
        ("a.docx", docx({"word/embeddings/a.bin": b"\0"}), "In embedded part 1", 0),
    ],
    ids=range(6),
)
def test_what_was_not_read_is_listed_and_still_searched(name, content, cause, count):
    write({name: content})
    row = rows()[name]
    assert row["status"] == ("found" if count else "unread")
    assert cause in row["unread"][0]
    assert "--format" not in row["unread"][0]
    assert row["counts"].get("KR_RRN", 0) == count


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs POSIX")
def test_pipes_and_links_neither_hang_the_scan_nor_pass_as_clean():
    Path("outside").mkdir()
    os.mkfifo("drive/pipe")
    for name, target in {"loop": ".", "out": "../outside", "broken": "nothing"}.items():
        Path("drive", name).symlink_to(target)
    assert {name: row["status"] for name, row in rows().items()} == dict.fromkeys(("broken", "out", "pipe"), "unread")  # fmt: skip


def test_a_row_has_full_and_masked_counts_and_the_first_places():
    write(
        {"a.zip": pack({"명단.csv": f"주민번호\n850312-2******\n{RRN}\n"}), "b.txt": f"\n{RRN}" * 9}
    )
    found = rows()
    assert found["a.zip"] == {
        "name": "a.zip",
        "status": "found",
        "counts": {"KR_RRN": 1},
        "masked_counts": {"KR_RRN": 1},
        "places": [
            "KR_RRN: member 1 (명단.csv), line 3, column 1",
            "KR_RRN (masked): member 1 (명단.csv), line 2, column 1",
        ],
        "unread": [],
    }
    assert found["b.txt"]["places"] == [f"KR_RRN: line {line}" for line in range(2, 7)]


@pytest.mark.parametrize(
    ("value", "entity", "masked"),
    [
        ("900101-1●●●●●●", "KR_RRN", True),
        ("900101-1xxxxxx", "KR_RRN", True),
        ("900101-1234567*", "KR_RRN", False),
        ("010-****-6789", "PHONE_NUMBER", True),
        ("김*늘", "PERSON", True),
        ("김OO", "PERSON", True),
        ("Max Xu", "PERSON", False),
        ("pa*ss#1", "SECRET", False),
    ],
)
def test_a_masked_value_is_told_from_a_full_one(value, entity, masked):
    assert is_masked(value, entity) is masked


@pytest.mark.parametrize(
    ("path", "shown"),
    [
        (f"인사/김하늘_{RRN}.pdf", "인사/김하늘_******-*******.pdf"),
        ("2001013234567_a.txt", "*************_a.txt"),
        ("통화 01023456789_20260302.m4a", "통화 ***********_********.m4a"),
        ("김하늘_900101.jpg", "김하늘_******.jpg"),
        ("sky@hanbit.example/a.eml", "***@hanbit.example/a.eml"),
        ("2026/회의록_20260302_153011 (2).hwp",) * 2,
        ("a\x1b[2J\n.txt", "a?[2J?.txt"),
        ("명단.txt".encode("cp949").decode(errors="surrogateescape"), "명단.txt"),
    ],
    ids=range(8),
)
def test_a_path_stays_readable_but_for_its_numbers(path, shown):
    assert shown_path(path) == shown


def table_of(path):
    if path.suffix == ".csv":
        assert path.read_bytes().startswith(b"\xef\xbb\xbf")
        return list(csv.reader(io.StringIO(path.read_text("utf-8-sig"))))
    sheet = openpyxl.load_workbook(path).active
    assert not any(cell.data_type == "f" for row in sheet for cell in row)
    return [[str(value or 0) for value in row] for row in sheet.values]


@pytest.mark.parametrize(("report", "mark"), [("r.csv", "'"), ("r.xlsx", "")])
def test_a_spreadsheet_has_the_riskiest_first_and_runs_no_name(report, mark):
    write({"a.txt": "없음", "b.txt": "010-2345-6789, 010-3456-7890", "=1+1.txt": RRN})
    scan(f"--report {report}", "KR_RRN,PHONE_NUMBER")
    assert [row[:6] for row in table_of(Path(report))] == [
        ["name", "status", "values", "masked values", "KR_RRN", "PHONE_NUMBER"],
        [f"{mark}=1+1.txt", "found", "1", "0", "1", "0"],
        ["b.txt", "found", "2", "0", "0", "2"],
        ["a.txt", "clean", "0", "0", "0", "0"],
    ]


def test_the_page_shows_names_as_text_and_no_value():
    write({"a.txt": "없음", f"{RRN}.zip": pack({"<img src=x>.txt": RRN})})
    result = scan("--report r.html")
    page, tags, texts = Path("r.html").read_text("utf-8"), [], []
    parser = HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.append(tag), texts.append
    parser.feed(page)
    assert "img" not in tags
    assert texts.index("******-*******.zip") < texts.index("a.txt")
    assert {"KR_RRN: file name", "KR_RRN: member 1 (<img src=x>.txt), line 1"} < set(texts)
    assert "1234567" not in page + result.output


@pytest.mark.parametrize("name", ["r.json", "r.csv", "r.xlsx", "r.html"])
def test_a_report_in_the_folder_replaces_only_an_earlier_report(name):
    write({"a.txt": "없음"})
    for _ in range(2):
        assert "0 masked, 1 clean" in scan(f"--report drive/{name}").output
    write({name: "a user's file"})
    with pytest.raises(ConfigurationError, match="would replace an input"):
        scan(f"--report drive/{name}")
    assert Path("drive", name).read_text() == "a user's file"


def test_types_that_rules_find_load_no_model(monkeypatch):
    from presidio_ko.recognizers import ner_model

    for module in (tagger, ner_model):
        monkeypatch.setattr(module, "load_tagger", lambda _: pytest.fail("the model was loaded"))
    write({"a.txt": RRN})
    assert rows(entities="KR_RRN,PHONE_NUMBER")["a.txt"]["counts"] == {"KR_RRN": 1}


def test_the_model_is_loaded_for_each_type_that_it_finds():
    assert tagger.load_tagger(None).entities <= drive.NEED_THE_MODEL
    write({"a.txt": "어제 김하늘 고객이 지점을 방문했습니다.", "b.txt": "없음"})
    assert rows("--jobs 2", entities="PERSON")["a.txt"]["counts"] == {"PERSON": 1}


@forks
def test_a_slow_or_crashing_file_stops_no_other(monkeypatch):
    survey = file_scanner.survey

    def troubled(job, name):
        {"crash.txt": lambda: os._exit(9), "slow.txt": lambda: time.sleep(60)}.get(
            name.name, bool
        )()
        survey(job, name)

    monkeypatch.setattr(file_scanner, "survey", troubled)
    write(dict.fromkeys(("crash.txt", "slow.txt", "z.txt"), RRN))
    found = rows("--timeout 2")
    assert "died" in found["crash.txt"]["unread"][0]
    assert "2 seconds" in found["slow.txt"]["unread"][0]
    assert found["z.txt"]["counts"] == {"KR_RRN": 1}


def interrupt_after(count, monkeypatch):
    add = Totals.add

    def interrupting(totals, row):
        add(totals, row)
        if totals.statuses.total() == count:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Totals, "add", interrupting)
        scan("--report r.json")
    assert not Path("r.json").exists()


def test_an_interrupted_scan_goes_on_and_reads_again_what_changed(monkeypatch):
    write({"a.txt": RRN, "b.txt": "없음", "c.txt": RRN, "d.txt": RRN})
    interrupt_after(3, monkeypatch)
    assert b"1234567" not in Path(".r.json.progress").read_bytes()
    write({"b.txt": RRN})
    Path("drive/c.txt").unlink()
    assert "from the interrupted scan: 1." in scan("--report r.json").output
    files = json.loads(Path("r.json").read_bytes())["files"]
    assert [(each["name"], each["status"]) for each in files] == [
        (f"{n}.txt", "found") for n in "abd"
    ]
    assert not Path(".r.json.progress").exists()


def test_a_scan_for_other_types_takes_nothing_over(monkeypatch):
    write({"a.txt": "010-2345-6789", "b.txt": "없음"})
    interrupt_after(1, monkeypatch)
    assert rows(entities="PHONE_NUMBER")["a.txt"]["counts"] == {"PHONE_NUMBER": 1}


def test_a_number_in_the_name_of_a_folder_is_found():
    empty, filled = pack({f"{RRN}/": ""}), pack({f"{RRN}/": "", f"{RRN}/a.txt": "회의록"})
    write({f"김하늘_{RRN}/a.txt": "회의록", "empty.zip": empty, "filled.zip": filled})
    assert [row["counts"] for row in rows().values()] == [{"KR_RRN": 1}] * 3


def test_what_an_archive_holds_outside_its_members_is_not_called_clean():
    joined = pack({"a.txt": RRN}) + pack({"b.txt": "회의록"})
    write({"joined.zip": joined, "folder.zip": pack({"a/": RRN})})
    statuses = {name: row["status"] for name, row in rows().items()}
    assert statuses == {"joined.zip": "unread", "folder.zip": "found"}
