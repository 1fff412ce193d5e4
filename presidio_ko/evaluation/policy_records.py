"""The figures of one policy on one type of document, and the file that collects them."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from presidio_ko._support.outputs import atomic_file
from presidio_ko.errors import InputError
from presidio_ko.evaluation.targets import Target


@dataclass(frozen=True, kw_only=True)
class PolicyRecord:
    """One line of `--jsonl`. Other people's scripts read these names."""

    policy_id: str
    document_type: str
    masking_strategy: str
    h_original: float
    h_masked: float
    info_loss: float
    info_loss_rate: float
    normalized_loss: float
    utility_score: float
    non_uniform_entropy: float
    residual_pii_rate: float | None
    recall_at_5: float | None
    masked_lm_loss: float | None
    approved: bool | None
    sample_count: int
    computed_at: str
    content_hash: str


@dataclass(frozen=True)
class Outcome:
    record: PolicyRecord
    target: Target
    non_uniform_entropy_by_entity: dict[str, float]


def recorded_hashes(path: Path) -> set[str]:
    """The hashes in a file of records. Any other file is refused, so that it is not damaged."""
    hashes = set()
    for number, line in enumerate(_content(path).splitlines(), 1):
        try:
            if line.strip():
                hashes.add(json.loads(line)["content_hash"])
        except (ValueError, LookupError, TypeError, RecursionError):
            raise InputError(
                f"Line {number} of {path} is not a policy record in UTF-8. Name another file."
            ) from None
    return hashes


def append_records(path: Path, records: Sequence[PolicyRecord]) -> int:
    """Add the records that the file lacks, all or none, and count them."""
    known = recorded_hashes(path)
    new = [
        json.dumps(asdict(r), ensure_ascii=False) for r in records if r.content_hash not in known
    ]
    if new:
        lines = [*_content(path).splitlines(), *map(str.encode, new)]
        with atomic_file(path.resolve()) as file:
            file.writelines(line + b"\n" for line in lines)
    return len(new)


def _content(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""
