"""Regular expressions that come with a request, run in a process that can be killed.

Presidio skips a pattern that times out, which reads as "nothing found". A timeout would not be
enough either: merely compiling `((a{1000}){1000}){1000}` takes all of a machine's memory.
"""

import json
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from fastapi import HTTPException

from presidio_ko.errors import DetectionError

MAX_CPU_SECONDS = 5
MAX_WAIT_SECONDS = 30
MAX_MEMORY_BYTES = 512_000_000
MAX_MATCHES = 100_000

_PROGRAM = Path(__file__).with_name("_pattern_process.py")


class Search(NamedTuple):
    regex: str
    flags: int
    #: Lower-case words that support a match when they stand shortly before it.
    context: Sequence[str] = ()


class Match(NamedTuple):
    text_index: int
    search_index: int
    start: int
    end: int
    has_context: bool


def find_all(searches: Sequence[Search], texts: Sequence[str]) -> list[Match]:
    """Every match of every search in every text, or an error: never only some."""
    if not searches or not texts:
        return []
    job = {"searches": [each._asdict() for each in searches], "texts": texts, "most": MAX_MATCHES}
    try:
        done = subprocess.run(
            [sys.executable, "-P", _PROGRAM, str(MAX_CPU_SECONDS), str(MAX_MEMORY_BYTES)],
            input=json.dumps(job).encode(),
            capture_output=True,
            timeout=MAX_WAIT_SECONDS,
            check=True,
        )
        found = json.loads(done.stdout)
    except (subprocess.SubprocessError, ValueError):
        raise DetectionError(
            f"The request's patterns did not finish within {MAX_CPU_SECONDS} CPU seconds and "
            f"{MAX_MEMORY_BYTES // 10**6} MB. Simplify them."
        ) from None
    if found is None:
        raise HTTPException(400, "Invalid regex pattern")
    if len(found) > MAX_MATCHES:
        raise DetectionError(f"The request's patterns match more than {MAX_MATCHES:,} times.")
    return [Match(*match) for match in found]
