"""Write the file that a stock analyzer or `AnalyzerEngineProvider` loads."""

from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

import yaml
from spacy.util import is_package

from presidio_ko._support.output_guard import OutputGuard
from presidio_ko._support.outputs import atomic_file
from presidio_ko.errors import ConfigurationError
from presidio_ko.policy.patterns import read_own_types
from presidio_ko.presidio_conf.merging import (
    PIPELINE_FOLDER,
    PIPELINE_PACKAGE,
    with_korean,
    with_patterns,
)
from presidio_ko.presidio_conf.reading import Tell, read_configuration
from presidio_ko.recognizers.nlp_engine import word_pipeline

_HEADER = "# Written by `presidio-ko conf export`: your configuration, with Korean added.\n"


def export_configuration(
    folder: Path, bases: Sequence[Path], tell: Tell, policy: Path | None = None
) -> Path:
    """Write `analyzer.yaml` and return its path.

    Args:
        folder: Where to write it.
        bases: The user's own Presidio files, to add Korean to. With none, it serves Korean alone.
        tell: Called with each remark for the user.
        policy: A policy file whose `patterns` the analyzer should find too.
    """
    target, saved = folder.absolute() / "analyzer.yaml", folder.absolute() / PIPELINE_FOLDER
    # spaCy would try to download a package that pip has not installed, so that case gets a folder.
    is_installed = is_package(PIPELINE_PACKAGE)
    content = (files("presidio_ko") / "conf" / "analyzer.yaml").read_bytes()
    if bases or policy or not is_installed:
        conf = read_configuration(bases, tell) if bases else yaml.safe_load(content)
        conf = with_korean(conf, PIPELINE_PACKAGE if is_installed else str(saved), tell)
        conf = with_patterns(conf, read_own_types(policy), tell) if policy else conf
        # ASCII only: Presidio reads the file in the locale's encoding, and silently uses its own
        # defaults if that fails.
        content = (_HEADER + yaml.safe_dump(conf, sort_keys=False)).encode("ascii")

    guard = OutputGuard()
    guard.protect(bases, "one of your --base files")
    guard.protect([policy] if policy else [], "your --policy file")
    for output in (target, *(() if is_installed else saved.rglob("*"))):
        guard.claim(output)
    if target.exists() and target.read_bytes() != content:
        raise ConfigurationError(f"{target} exists and differs. Remove it, or name another folder.")
    target.parent.mkdir(parents=True, exist_ok=True)
    if not is_installed:
        word_pipeline().to_disk(saved)
    with atomic_file(target) as file:
        file.write(content)
    return target
