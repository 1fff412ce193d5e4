"""Speed of the vault and the operators, without detection. Run it on a quiet machine.

python benchmarks/vault.py [--rows 1000000] [--vault postgresql://...]
"""

import argparse
import itertools
import statistics
import tempfile
import time
import uuid
from pathlib import Path

from presidio_ko import Deidentifier, Policy, Span, Vault

BATCH = 512  # as in `anonymize_many`
KEY = bytes(32)  # the values are made up, and a fixed key lets one database serve several runs
TYPED_ROW = [
    ("PERSON", "김하늘"),
    ("PHONE_NUMBER", "010-2345-6789"),
    ("EMAIL_ADDRESS", "sky.kim@hanbit.example"),
    ("KR_RRN", "900101-1234568"),
    ("LOCATION", "서울특별시 강남구 솔밭로 12 101동 1203호"),
    ("DATE_OF_BIRTH", "1990-01-01"),
]
_serial = itertools.count()


def new_phones(count):
    return [("PHONE_NUMBER", f"010{next(_serial):08}") for _ in range(count)]


def apply(deid, cells):
    findings = [[Span(0, len(value), entity, 1.0)] for entity, value in cells]
    return deid.apply_many([value for _, value in cells], findings)


def per_second(action, items):
    started = time.perf_counter()
    for first in range(0, len(items), BATCH):
        action(items[first : first + BATCH])
    return f"{len(items) / (time.perf_counter() - started):,.0f} values/s"


def one_at_a_time(deid, cells):
    milliseconds = []
    for cell in cells:
        started = time.perf_counter()
        apply(deid, [cell])
        milliseconds.append((time.perf_counter() - started) * 1000)
    p95 = statistics.quantiles(milliseconds, n=20)[-1]
    return f"p50 {statistics.median(milliseconds):.2f} ms, p95 {p95:.2f} ms"


def measure(vault, values):
    def under(operator):
        return Deidentifier(Policy(operators={"DEFAULT": operator}), vault=vault)

    tokens, fakes = under("deterministic_tokenization"), under("faker_rewrite")
    apply(tokens, new_phones(1)), apply(fakes, new_phones(1))  # imports and first connection
    cells, issued = new_phones(values), []
    yield "one new token, durable", one_at_a_time(tokens, new_phones(max(values // 20, 20)))
    yield "new tokens in batches", per_second(lambda b: issued.extend(apply(tokens, b)), cells)
    yield "known tokens in batches", per_second(lambda batch: apply(tokens, batch), cells)
    yield "restoring in batches", per_second(tokens.restore, [each.text for each in issued])
    yield "new fakes in batches", per_second(lambda b: apply(fakes, b), new_phones(values // 10))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vault", help="an empty database; default: a temporary SQLite file")
    parser.add_argument("--rows", type=int, default=1_000_000, help="rows for the second round")
    parser.add_argument("--values", type=int, default=20_000, help="values for each rate")
    options = parser.parse_args()

    mask = Deidentifier("mask")
    rate = per_second(lambda batch: apply(mask, batch), TYPED_ROW * (options.values // 2))
    print(f"typed cells under mask: {rate}")
    # Not the system's temporary folder, which may be in memory and make durability free.
    with tempfile.TemporaryDirectory(dir=".") as folder:
        location = options.vault or Path(folder) / "vault.db"
        with Vault(location, key=KEY, tenant=f"benchmark-{uuid.uuid4().hex}") as vault:
            filler = Deidentifier(
                Policy(operators={"L3": "deterministic_tokenization"}), vault=vault
            )
            for rows in (0, options.rows):
                for first in range(0, rows, 20_000):
                    apply(filler, new_phones(min(rows - first, 20_000)))
                print(f"\nafter adding {rows:,} rows")
                for name, figure in measure(vault, options.values):
                    print(f"  {name}: {figure}", flush=True)


if __name__ == "__main__":
    main()
