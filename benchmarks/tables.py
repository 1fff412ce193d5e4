"""Time and peak memory on a large table, as multiples of copying it with Python's `csv`.

python -m benchmarks.tables [--rows 100000]
"""

import argparse
import csv
import io
import multiprocessing
import random
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

from benchmarks.records import write_sample

QUASI = ["나이", "성별", "우편구역", "체중"]
RESEARCH = {
    "fields": {
        "환자번호": "drop",
        "나이": {"type": "number_generalization", "width": 5, "top": 80},
        "체중": {"type": "number_generalization", "width": 10},
        **dict.fromkeys(("성별", "우편구역", "진단"), "keep"),
    },
    "k_anonymity": {"k": 5, "quasi": QUASI},
}
RUNS = 3


def write_patients(path: Path, count: int) -> None:
    draw = random.Random(0)
    with path.open("w", encoding="utf-8") as file:
        print("환자번호", *QUASI, "진단", sep=",", file=file)
        for number in range(count):
            person = draw.randint(0, 99), draw.choice("남여"), draw.randint(100, 639)
            weight, diagnosis = f"{draw.gauss(66, 12):.1f}", f"J{draw.randint(10, 99)}"
            print(f"P{number:07}", *person, weight, diagnosis, sep=",", file=file)


def copy(path: Path) -> None:
    with (
        path.open(encoding="utf-8", newline="") as source,
        path.with_stem("copy").open("w", encoding="utf-8", newline="") as target,
    ):
        csv.writer(target).writerows(csv.reader(source))


def seconds(work: Callable[[], object], runs: int) -> float:
    """The least processor time of several runs."""
    times = []
    for _ in range(runs):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def measure(job: str, path: Path) -> tuple[float, float]:
    """The job's time over a copy's, without start-up, and the process's peak megabytes."""
    from presidio_ko import Deidentifier, Policy
    from presidio_ko.cli.risk import risk
    from presidio_ko.runs.files import anonymize_files

    def anonymize(deid: Deidentifier) -> None:
        assert not anonymize_files(deid, path, path.with_stem("output"), encoding="utf-8").failed

    if job == "risk":
        work = partial(risk, str(path), QUASI, "진단", encoding="utf-8")
    else:
        deid = Deidentifier("mask" if job == "mask" else Policy(**RESEARCH))
        deid.anonymize("김하늘 010-2345-6789")
        work = partial(anonymize, deid)
    with redirect_stdout(io.StringIO()):
        ratio = seconds(work, RUNS if job == "mask" else 1) / seconds(partial(copy, path), RUNS)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return ratio, peak / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> None:
    jobs = {"mask": write_sample, "k_anonymity": write_patients, "risk": write_patients}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--only", choices=jobs)
    arguments = parser.parse_args()
    print("| Job | Rows | Times a copy | Peak MB |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sample.csv")
        for job in [arguments.only] if arguments.only else jobs:
            jobs[job](path, arguments.rows)
            # Each job gets a process of its own, since peak memory never falls.
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                ratio, peak = pool.apply(measure, (job, path))
            print(f"| `{job}` | {arguments.rows:,} | {ratio:.1f} | {peak:.0f} |", flush=True)


if __name__ == "__main__":
    main()
