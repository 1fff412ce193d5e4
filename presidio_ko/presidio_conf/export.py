"""Write the files that a stock analyzer or `AnalyzerEngineProvider` loads."""

from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

import spacy
import yaml

from presidio_ko._support.output_guard import OutputGuard
from presidio_ko._support.outputs import atomic_file
from presidio_ko.errors import ConfigurationError
from presidio_ko.presidio_conf.merging import uses_pipeline, with_korean
from presidio_ko.presidio_conf.reading import NLP, Tell, read_configuration

_HEADER = "# Written by `presidio-ko conf export`: your configuration, with Korean added.\n"


def export_configuration(folder: Path, bases: Sequence[Path], tell: Tell) -> Path:
    """Write `analyzer.yaml`, for Korean alone or merged into `bases`, and return its path."""
    # spaCy takes a path that it cannot find for a model to download, so give an absolute one.
    folder = folder.absolute()
    target, pipeline = folder / "analyzer.yaml", folder / "spacy_blank_ko"
    needs_pipeline = False
    if bases:
        conf = with_korean(read_configuration(bases, tell), pipeline, tell)
        needs_pipeline = uses_pipeline(conf[NLP], pipeline)
        # ASCII only: Presidio reads it in the locale's encoding and, failing, uses its defaults.
        content = (_HEADER + yaml.safe_dump(conf, sort_keys=False)).encode("ascii")
    else:
        content = (files("presidio_ko") / "conf" / "analyzer.yaml").read_bytes()

    guard = OutputGuard()
    guard.protect(bases, "one of your --base files")
    for output in (target, *(pipeline.rglob("*") if needs_pipeline else ())):
        guard.claim(output)
    if target.exists() and target.read_bytes() != content:
        raise ConfigurationError(f"{target} exists and differs. Remove it, or name another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    if needs_pipeline:
        spacy.blank("xx").to_disk(pipeline)  # spaCy's own blank Korean needs MeCab
    with atomic_file(target) as file:
        file.write(content)
    return target
