"""The files that a pipeline depends on, which no output may replace."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from presidio_ko._support.output_guard import OutputGuard
from presidio_ko.directory.staff_list import StaffList
from presidio_ko.ner.model_files import LEXICON, NETWORK_NAMES, TOKENIZER, ModelSource, locate_model
from presidio_ko.policy import Policy

if TYPE_CHECKING:
    from presidio_ko.pipeline.core import Pipeline


def guard_for(pipeline: "Pipeline") -> OutputGuard:
    """A guard of the pipeline's key file, vault, policy, lists, directory and model."""
    guard = OutputGuard(pipeline.vault.files if pipeline.vault else None)
    protect_policies(guard, [pipeline.policy])
    protect_model(guard, pipeline.model)
    if isinstance(pipeline.directory, StaffList):
        guard.protect([pipeline.directory.path], "the directory")
    return guard


def protect_policies(guard: OutputGuard, policies: Iterable[Policy]) -> None:
    """Protect each policy's file and the lists that it names."""
    for policy in policies:
        guard.protect(policy.files, "the policy or one of its lists")


def protect_model(guard: OutputGuard, model: ModelSource) -> None:
    """Protect the files of a model. None is the bundled one."""
    folder = locate_model(model)
    # A network that is missing is protected too: a file of that name would be loaded next time.
    names = ("config.json", LEXICON, TOKENIZER, *NETWORK_NAMES)
    guard.protect([folder / name for name in names], "a file of the model")
