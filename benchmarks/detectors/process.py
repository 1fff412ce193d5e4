"""Start a system in a fresh process, and hand it texts."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

from benchmarks.detectors.systems import System
from presidio_ko.spans import Span

ROOT = Path(__file__).resolve().parents[2]
_FIRST_TEXT = "김하늘이 010-2345-6789와 sky@example.com으로 연락했습니다."
_ONE_THREAD = {
    **{f"{pool}_NUM_THREADS": "1" for pool in ("OMP", "OPENBLAS", "MKL", "BLIS", "RAYON")},
    "TOKENIZERS_PARALLELISM": "false",
}


class NotInstalledError(Exception):
    """The interpreter lacks a package that the system needs."""


class Reply(NamedTuple):
    findings: list[list[Span]]
    cpu_seconds: float


class Process:
    """A loaded system that has answered one text already, so that lazy set-up is behind it."""

    def __init__(self, system: System, *, python: str = sys.executable, **options: object) -> None:
        self.name = system.name
        self.peak_bytes = 0
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("PRESIDIO_KO_")}
        started = time.perf_counter()
        self._process = subprocess.Popen(
            [python, "-m", "benchmarks.detectors.worker", system.name, json.dumps(options)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=ROOT,
            env=inherited | _ONE_THREAD,
            text=True,
        )
        greeting = self._read()
        if "missing" in greeting:
            self._process.communicate()
            raise NotInstalledError(f"{greeting['missing']} is not installed")
        self.versions: dict[str, str] = greeting["versions"]
        self.detect([_FIRST_TEXT])
        self.seconds_to_first_result = time.perf_counter() - started

    def detect(self, texts: Sequence[str]) -> Reply:
        print(json.dumps(texts), file=self._process.stdin, flush=True)
        reply = self._read()
        self.peak_bytes = reply["peak_bytes"]
        findings = [[Span(*finding, 1.0) for finding in each] for each in reply["findings"]]
        return Reply(findings, reply["cpu_seconds"])

    def _read(self) -> dict[str, Any]:
        assert self._process.stdout
        if not (line := self._process.stdout.readline()):
            raise RuntimeError(f"{self.name} stopped with status {self._process.wait()}.")
        reply: dict[str, Any] = json.loads(line)
        return reply

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.terminate()
        self._process.communicate()
