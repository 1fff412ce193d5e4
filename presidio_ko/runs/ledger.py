"""What earlier runs wrote into an output folder, so that a rerun can skip it."""

import hashlib
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from presidio_ko._support.outputs import atomic_file
from presidio_ko.runs.report import FileReport

if TYPE_CHECKING:
    from presidio_ko.vault.vault import Vault

LEDGER_NAME = ".presidio-ko-run.jsonl"


class Ledger:
    """A line for each finished file, added at once so that an interrupted run keeps its progress.

    It holds digests and counts. A line that cannot be read only means that the file is done again.
    """

    def __init__(self, folder: Path, settings: object, vault: "Vault | None") -> None:
        self._path = folder / LEDGER_NAME
        self._settings = json.dumps(settings, sort_keys=True)
        self._vault = vault
        self._entries: dict[str, dict[str, Any]] = {}
        if self._path.is_file():
            for line in self._path.read_bytes().splitlines():
                try:
                    entry = json.loads(line)
                    self._entries[entry["file"]] = entry
                except (ValueError, KeyError, TypeError):
                    continue
            with atomic_file(self._path) as file:
                file.writelines(map(_line, self._entries.values()))

    def job(self, source: Path) -> str:
        """A digest of everything that decides the output for `source`."""
        return _digest(self._settings + _file_digest(source))

    def unchanged(self, name: str, job: str, target: Path) -> dict[str, Any] | None:
        """The counts and warnings of the same job, if its output is as it was left and restores."""
        entry = self._entries.get(_digest(name), {})
        if entry.get("job") != job or not self.wrote(name, target):
            return None
        # A vault that was recovered from an earlier backup has lost the output's tokens.
        if self._vault and not self._vault.token_store().has_reached(entry.get("vault")):
            return None
        return {
            "counts": entry["counts"],
            "warnings": entry["warnings"],
            "table": entry.get("table", {}),
        }

    def wrote(self, name: str, target: Path) -> bool:
        """Whether `target` is, byte for byte, what an earlier run made of the file `name`."""
        entry = self._entries.get(_digest(name))
        return (
            entry is not None and target.is_file() and entry.get("output") == _file_digest(target)
        )

    def record(self, name: str, job: str, target: Path, report: FileReport) -> None:
        entry = {
            "file": _digest(name),
            "job": job,
            "output": _file_digest(target),
            "counts": report.counts,
            "warnings": report.warnings,
            "table": report.table,
        }
        if self._vault:
            entry["vault"] = self._vault.token_store().position()
        # A line is one unbuffered write, so those of several threads or processes do not mix.
        with self._path.open("ab", buffering=0) as file:
            file.write(_line(entry))


def _line(entry: dict[str, Any]) -> bytes:
    return json.dumps(entry).encode() + b"\n"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
