"""`risk`, `compare` and `anonymize --report` on tables."""

import json
import random

import pytest
from typer.testing import CliRunner

from presidio_ko import ConfigurationError, InputError
from presidio_ko.cli import app

TABLE = """성명,나이,성별,진단,비고,김하늘 연락처
김하늘,31,여,천식,,
박서준,32,여,고혈압,a@example.com,
이도윤,33,여,천식,,
조복례,103,여,치매,,010-2345-6789
"""
POLICY = """
operators: {EMAIL_ADDRESS: {type: hash, salt: a-secret-salt-of-32-characters-ok}}
fields:
  성명: drop
  나이: {type: number_generalization, width: 10, top: 80}
  성별: keep
  진단: keep
k_anonymity: {k: 2, quasi: [나이, 성별]}
"""


def cli(*arguments, input=None):
    return CliRunner().invoke(app, arguments, input=input, catch_exceptions=False)


def risk(*arguments, input=None):
    return json.loads(cli("risk", *arguments, "--json", input=input).stdout)


@pytest.fixture(autouse=True)
def work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    (tmp_path / "in/t.csv").write_text(TABLE)
    (tmp_path / "bands.yaml").write_text(POLICY)
    return tmp_path


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet", "json", "jsonl"])
@pytest.mark.parametrize("seed", [0, 1])
def test_risk_agrees_with_pandas(suffix, seed):
    pandas = pytest.importorskip("pandas")
    draw = random.Random(seed)
    quasi = {"Age": range(2 + seed * 20), "성별": ["남", "여", None], "흡연": [True, False]}
    frame = pandas.DataFrame(
        {n: draw.choices(v, k=400) for n, v in {**quasi, "진단": "ABCDE"}.items()}
    )
    path = f"t.{suffix}"
    if "json" in suffix:
        frame.to_json(path, orient="records", lines=suffix == "jsonl")
    else:
        getattr(frame, "to_" + suffix.replace("xlsx", "excel"))(path, index=False)

    result = risk(path, "--quasi", "age, 성별", "--quasi", "흡연", "--sensitive", "진단")

    groups = frame.groupby(list(quasi), dropna=False)
    sizes = groups.size()
    assert [result[key] for key in ("rows", "k", "unique_rows", "l")] == [
        400,
        sizes.min(),
        (sizes == 1).sum(),
        groups["진단"].nunique().min(),
    ]
    assert result["rows_in_groups_under"] == {str(n): sizes[sizes < n].sum() for n in (3, 5, 10)}
    assert (
        result["without"]["age"]["k"] == frame.groupby(["성별", "흡연"], dropna=False).size().min()
    )
    gain = {
        name: (
            frame.groupby([q for q in quasi if q != name], dropna=False).transform("size") < 5
        ).sum()
        for name in quasi
    }
    assert gain[result["coarsen_first"].capitalize()] == min(gain.values())


def test_risk_prints_no_cell():
    output = cli("risk", "in/t.csv", "--quasi", "나이,성별", "--sensitive", "진단").stdout
    assert "Coarsen 나이 first" in output
    assert not any(cell in output for cell in ("103", "치매", "여"))


def test_risk_reads_past_titles_empty_rows_and_repeated_headers():
    header, *rows = TABLE.replace(",", ";").splitlines()
    messy = "\r\n".join(
        ["입원 현황", "성별;전체", "", header, *rows[:2], ";;;;;", header, *rows[2:], "합계;;;;;"]
    )
    arguments = ("--quasi", "나이,성별")
    assert risk("-", *arguments, input=messy.encode("cp949")) == risk("in/t.csv", *arguments)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("나이,키\n1,2\n", "no column '성별'"),
        ("나이,성별\n", "no rows"),
        ("나이,성별\n1,2,3\n", "Line 2"),
    ],
)
def test_risk_names_the_cause_of_a_refusal(table, message):
    with pytest.raises(InputError, match=message):
        risk("-", "--quasi", "나이,성별", input=table)


def test_the_report_says_what_was_done_to_each_column(work):
    reports = []
    for options in (["--dry-run"], [], []):  # the last run finds its output unchanged
        cli(
            "anonymize", "in", "-o", "out", "--policy", "bands.yaml", "--report", "r.json", *options
        )
        text = (work / "r.json").read_text()
        assert not any(secret in text for secret in ("김하늘", "secret-salt", "천식"))
        [file] = json.loads(text)["files"]
        reports.append((file["columns"], file["k_anonymity"]))
    assert reports[0] == reports[1] == reports[2]
    columns, judged = reports[0]
    assert [each["action"] for each in columns] == [
        "drop",
        "number_generalization",
        "keep",
        "keep",
        "scan",
        "replace",
    ]
    assert (columns[1]["name"], columns[1]["options"], columns[1]["values"]) == (
        "나이",
        {"width": "10", "top": "80"},
        4,
    )
    assert columns[4]["operators"] == {"EMAIL_ADDRESS": "hash"}
    assert judged == {
        "k": 2,
        "quasi": ["나이", "성별"],
        "rows": 4,
        "rows_left_out": 1,
        "smallest_group": 3,
    }


def test_compare_shows_k_beside_the_loss(work):
    (work / "gone.yaml").write_text("fields: {나이: drop, 성별: keep}")
    output = cli("compare", "in/t.csv", "--policy", "bands.yaml", "--policy", "gone.yaml").stdout
    # Three of four ages share a band and lose log2(3) bits each. The fourth is left out, and loses 2.
    assert [line.split() for line in output.splitlines()[1:4]] == [
        ["(original)", "4", "0", "1", "4", "0.00", "0.0%"],
        ["bands", "3", "1", "3", "0", "1.69", "84.4%"],
        ["gone", "4", "0", "4", "0", "2.00", "100.0%"],
    ]


def test_compare_needs_quasi_identifiers_for_a_table():
    with pytest.raises(ConfigurationError, match="--quasi"):
        cli("compare", "in/t.csv", "--policy", "mask")


def test_a_patient_whose_operation_was_total_is_a_row():
    table = "절제,나이,성별,비고\ntotal,34,여,\nsubtotal,71,1,2\n부분,50,남,\n부분,50,남,\n"
    result = risk("-", "--quasi", "나이,성별", input=f"{table}합계,205,4명,\n".encode())
    assert (result["rows"], result["k"]) == (4, 1)
