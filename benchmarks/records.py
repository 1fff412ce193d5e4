"""Speed and peak memory of `anonymize` on streamed CSV, JSON Lines and logs, at two sizes.

python benchmarks/records.py [--rows 100000] [--log-lines 30000]
"""

import argparse
import json
import multiprocessing
import random
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

FIELDS = ("성명", "휴대폰", "이메일", "주민등록번호", "생년월일", "주소")
SYLLABLES = "민서준지현우윤하도연수진영호은재"
Row = tuple[str, ...]


def rows(count: int) -> Iterator[Row]:
    """Made-up people. Nearly every value is new, so that no cache flatters the result."""
    draw = random.Random(0)
    for number in range(count):
        year, month, day = draw.randint(50, 99), draw.randint(1, 12), draw.randint(1, 28)
        yield (
            draw.choice("김이박최정강조윤장임") + "".join(draw.choices(SYLLABLES, k=2)),
            f"010-{draw.randint(2000, 9999)}-{draw.randint(0, 9999):04}",
            f"user{number}@example.com",
            f"{year}{month:02}{day:02}-{draw.randint(1_000_000, 2_999_999)}",
            f"19{year}-{month:02}-{day:02}",
            f"서울특별시 강남구 솔밭로 {draw.randint(1, 400)} {draw.randint(101, 1500)}호",
        )


LINE_OF: dict[str, Callable[[Row], str]] = {
    "csv": ",".join,
    "jsonl": lambda row: json.dumps(dict(zip(FIELDS, row, strict=True)), ensure_ascii=False),
    "log": lambda row: f"2026-03-02 09:14:07 INFO 문자 발송 name={row[0]} tel={row[1]} status=200",
}


def write_sample(path: Path, count: int) -> None:
    line_of = LINE_OF[path.suffix[1:]]
    with path.open("w", encoding="utf-8") as file:
        if path.suffix == ".csv":
            print(line_of(FIELDS), file=file)
        file.writelines(f"{line_of(row)}\n" for row in rows(count))


def measure(path: Path, policy: str) -> tuple[float, float]:
    """Seconds, without start-up, and the process's peak megabytes."""
    from presidio_ko import Deidentifier
    from presidio_ko.cli.documents import anonymize

    Deidentifier(policy).anonymize("김하늘 010-2345-6789")
    start = time.perf_counter()
    anonymize(str(path), str(path.with_stem("output")), policy=policy, encoding="utf-8")
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000, help="the larger CSV and JSON Lines")
    parser.add_argument("--log-lines", type=int, default=30_000, help="the larger log")
    parser.add_argument("--policy", default="mask", help="one that needs no vault")
    arguments = parser.parse_args()
    print("| Format | Rows | Seconds | Rows/s | Peak MB |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for suffix in LINE_OF:
            most = arguments.log_lines if suffix == "log" else arguments.rows
            for count in (most // 10, most):
                path = Path(folder, f"sample.{suffix}")
                write_sample(path, count)
                # A process of its own, since peak memory never falls.
                with multiprocessing.get_context("spawn").Pool(1) as pool:
                    seconds, peak = pool.apply(measure, (path, arguments.policy))
                figures = f"{count:,} | {seconds:.1f} | {count / seconds:,.0f} | {peak:.0f}"
                print(f"| {suffix} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
