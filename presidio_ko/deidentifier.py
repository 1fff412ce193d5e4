"""`Deidentifier`: the pipeline for plain texts, with methods for other shapes of input."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from presidio_ko.formats.records import anonymize_records
from presidio_ko.pipeline.core import Pipeline


class Deidentifier(Pipeline):
    """Finds personal values and replaces them as a policy says. Safe to share between threads.

    `policy` is a preset's name, a YAML file's path or a `Policy`. The types that the policy itself
    names are found in addition to `entities`. `directory` is a staff list's path, or an object
    with `lookup(name)`. No environment variable is read.
    """

    def anonymize_records(self, records: Iterable[Mapping[str, Any]]) -> Iterator[dict[str, Any]]:
        """A new dict for each record, lazily and in order. A field's name tells what it holds."""
        return anonymize_records(self, records)
