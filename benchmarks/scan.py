"""Speed and peak memory of `presidio-ko scan` on a generated drive of mixed files.

python benchmarks/scan.py [--files 2000] [--model FOLDER]
"""

import argparse
import io
import json
import multiprocessing
import random
import resource
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from email.message import EmailMessage
from pathlib import Path

SENTENCES = (
    "{m}월 {d}일 회의에서는 하반기 예산 집행 계획과 부서별 추진 일정을 검토하였다.",
    "담당자는 {name} 주무관이며, 문의는 02-{a}-{b}로 받습니다.",
    "계약 금액은 {d},{m}00,000원이고 납품 기한은 2026-{m:02}-{d:02}까지로 한다.",
    "신청서는 방문 또는 우편으로 제출할 수 있으며, 접수된 서류는 돌려드리지 않습니다.",
    "점검 결과 보완이 필요한 사항은 {d}건으로, 다음 분기까지 조치할 예정이다.",
    "자세한 내용은 붙임 자료를 참고하여 주시기 바랍니다.",
)
SHARE_WITH_A_NUMBER = 0.1
OFFICE = "http://schemas.openxmlformats.org"
Lines = list[str]


def lines_of(draw: random.Random) -> tuple[Lines, bool]:
    """About 1,500 characters of made-up office text, and whether it has a resident number."""
    lines = [
        draw.choice(SENTENCES).format(
            m=draw.randint(1, 9),
            d=draw.randint(1, 28),
            a=draw.randint(2000, 6999),
            b=draw.randint(1000, 9999),
            name=draw.choice("김이박최정") + "".join(draw.choices("민서준지현우윤하", k=2)),
        )
        for _ in range(draw.randint(10, 60))
    ]
    has_number = draw.random() < SHARE_WITH_A_NUMBER
    if has_number:
        birth = f"{draw.randint(50, 99)}{draw.randint(1, 12):02}{draw.randint(1, 28):02}"
        lines.insert(draw.randrange(10), f"신청인 {birth}-{draw.randint(1_000_000, 2_999_999)}")
    return lines, has_number


def packed(parts: dict[str, str]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def links(kind: str, target: str) -> str:
    return (
        f'<Relationships xmlns="{OFFICE}/package/2006/relationships"><Relationship Id="a" '
        f'Type="{OFFICE}/officeDocument/2006/relationships/{kind}" Target="{target}"/>'
        "</Relationships>"
    )


def each(template: str, lines: Lines) -> str:
    return "".join(map(template.format, lines))


def docx(lines: Lines) -> bytes:
    body = each("<p><r><t>{}</t></r></p>", lines)
    document = f'<document xmlns="{OFFICE}/wordprocessingml/2006/main">{body}</document>'
    return packed({"_rels/.rels": links("officeDocument", "d.xml"), "d.xml": document})


def xlsx(lines: Lines) -> bytes:
    main = f'xmlns="{OFFICE}/spreadsheetml/2006/main"'
    rows = each('<row><c t="inlineStr"><is><t>{}</t></is></c></row>', lines)
    return packed(
        {
            "_rels/.rels": links("officeDocument", "w.xml"),
            "w.xml": f'<workbook {main}><sheets><sheet name="Sheet1" id="a"/></sheets></workbook>',
            "_rels/w.xml.rels": links("worksheet", "s.xml"),
            "s.xml": f"<worksheet {main}><sheetData>{rows}</sheetData></worksheet>",
        }
    )


def eml(lines: Lines) -> bytes:
    message = EmailMessage()
    message["Subject"] = "업무 안내"
    message.set_content("\n".join(lines), cte="base64")
    return message.as_bytes()


WRITERS: dict[str, Callable[[Lines], bytes]] = {
    "txt": lambda lines: "\n".join(lines).encode(),
    "log": lambda lines: each("{}\r\n", lines).encode("cp949"),
    "csv": lambda lines: ("구분,내용\n" + each('일반,"{}"\n', lines)).encode(),
    "json": lambda lines: json.dumps({"memo": lines}).encode(),
    "html": lambda lines: each("<p>{}</p>\n", lines).encode(),
    "zip": lambda lines: packed({"a.txt": "\n".join(lines)}),
    "docx": docx,
    "xlsx": xlsx,
    "eml": eml,
}


def make_drive(top: Path, count: int, suffixes: list[str], most_lines: int = 99) -> int:
    """Write `count` files, and give the number of those that hold a resident number."""
    draw, planted = random.Random(0), 0
    for number in range(count):
        lines, has_number = lines_of(draw)
        suffix = suffixes[number % len(suffixes)]
        path = top / f"부서{number // 100}" / f"문서{number % 100}.{suffix}"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(WRITERS[suffix](lines[:most_lines]))
        planted += has_number and any(line.startswith("신청인") for line in lines[:most_lines])
    return planted


def scanned(top: Path, jobs: int, planted: int) -> tuple[float, float]:
    """Seconds without start-up, and the peak megabytes of the largest process."""
    from presidio_ko.pipeline.core import Pipeline
    from presidio_ko.runs.scan.drive import Options, scan

    pipeline = Pipeline(entities="KR_RRN")
    list(pipeline.without_model().analyze_many([""]))
    start = time.perf_counter()
    options = Options(report=top.with_suffix(".csv"), jobs=jobs)
    totals = scan(pipeline, top, options, lambda *_: None)
    seconds = time.perf_counter() - start
    if (totals.statuses["found"], totals.with_unread_parts) != (planted, 0):
        raise RuntimeError(f"{planted} files hold a number, but the scan says: {totals}")
    processes = (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    peak = max(resource.getrusage(which).ru_maxrss for which in processes)
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1e3)


def analyzed(top: Path, model: str | None) -> float:
    """Seconds that full detection takes with its default threads, without start-up."""
    from presidio_ko import Deidentifier, analyze_files

    deid = Deidentifier(model=model)
    deid.anonymize("김하늘 010-2345-6789")
    start = time.perf_counter()
    analyze_files(deid, top)
    return time.perf_counter() - start


def in_new_process(function: Callable, *arguments: object):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def characters(top: Path) -> int:
    return sum(len(path.read_text("utf-8")) for path in top.rglob("*.txt"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=2000, help="of the mixed drive")
    parser.add_argument("--model", help="for full detection; default: the bundled one")
    arguments = parser.parse_args()
    count = arguments.files
    with tempfile.TemporaryDirectory() as folder:
        text, sample, mixed, few, many = (Path(folder, name) for name in "abcde")

        planted = make_drive(text, max(count // 2, 1), ["txt"])
        make_drive(sample, max(count // 50, 1), ["txt"])
        rules = characters(text) / in_new_process(scanned, text, 1, planted)[0]
        full = characters(sample) / in_new_process(analyzed, sample, arguments.model)
        print(f"Text, characters/s: KR_RRN {rules:,.0f}, full {full:,.0f}: {rules / full:.0f} x")

        planted = make_drive(mixed, count, list(WRITERS))
        one, two = (in_new_process(scanned, mixed, jobs, planted)[0] for jobs in (1, 2))
        print(
            f"Mixed, files/s: one job {count / one:.0f}, two {count / two:.0f}: {one / two:.2f} x"
        )

        # Files of one line, since it is their number that could make memory grow.
        for top, files in ((few, count), (many, count * 10)):
            planted = make_drive(top, files, ["txt"], most_lines=1)
            print(f"Peak MB, {files:,} files: {in_new_process(scanned, top, 2, planted)[1]:.0f}")


if __name__ == "__main__":
    main()
