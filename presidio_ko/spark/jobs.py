"""What the driver sends to the executors, and how a task makes a `Deidentifier` of it."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from presidio_ko._support.extras import require_extra
from presidio_ko.deidentifier import Deidentifier
from presidio_ko.entities import resolve_entities
from presidio_ko.errors import ConfigurationError, InputError, PresidioKoError
from presidio_ko.operators.directory_access import read_current
from presidio_ko.policy import Policy
from presidio_ko.vault.vault import Vault

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

T = TypeVar("T")
Name = str | os.PathLike[str]

_ONE_MACHINE = re.compile(r"local(\[.*\])?")


@dataclass(frozen=True)
class SparkJob:
    """Everything that travels to the executors: names and paths, and no key."""

    policy: str
    fingerprint: str
    vault: str | None
    key_file: str | None
    tenant: str
    directory: str | None
    model: str | None
    entities: tuple[str, ...]


def plan_job(
    frame: "DataFrame",
    policy: Name,
    vault: Name | None,
    key_file: Name | None,
    tenant: str,
    directory: Name | None,
    model: Name | None,
    entities: str | Iterable[str] | None,
) -> tuple[SparkJob, Policy]:
    """The job and its policy. The arguments are those of `anonymize_column`, and are checked."""
    require_extra("spark", "pyspark", "pandas", "pyarrow")
    job = SparkJob(
        policy=_name(policy, "policy"),
        fingerprint=(loaded := Policy.load(policy)).fingerprint,
        vault=None if vault is None else _name(vault, "vault"),
        key_file=None if key_file is None else _name(key_file, "key_file"),
        tenant=tenant,
        directory=None if directory is None else _name(directory, "directory"),
        model=None if model is None else _name(model, "model"),
        entities=resolve_entities(entities, loaded.catalogue),
    )
    if loaded.needs_directory and job.directory is None:
        raise ConfigurationError("This policy needs directory=, a path on each executor.")
    if loaded.needs_vault or job.vault or job.key_file:
        _check_vault(job, master=frame.sparkSession.conf.get("spark.master", None))
    return job, loaded


def _name(value: object, option: str) -> str:
    if isinstance(value, str | os.PathLike) and str(value).strip():
        return str(os.fspath(value))
    raise ConfigurationError(
        f"'{option}' must be a name or a path that each executor opens. An object would put its "
        "keys or lists into the job."
    )


def _check_vault(job: SparkJob, *, master: str | None) -> None:
    if job.vault is None or job.key_file is None:
        raise ConfigurationError(
            "This needs both vault= (a PostgreSQL URL) and key_file= (a path on each executor). "
            "Make a key with 'presidio-ko keys new master.key'."
        )
    try:
        url = make_url(job.vault) if "://" in job.vault else None
    except (ArgumentError, ValueError):
        raise ConfigurationError("The vault's URL is malformed.") from None
    if (url and url.password) or "password=" in job.vault:
        raise ConfigurationError(
            "A password in the vault's URL would travel with the job. Put it in a file that "
            "PGPASSFILE names on each executor."
        )
    is_shared = url is not None and url.get_backend_name() != "sqlite"
    if not is_shared and not _ONE_MACHINE.fullmatch(master or ""):
        raise ConfigurationError(
            "A cluster needs a PostgreSQL vault. With SQLite, each machine would make a vault and "
            "tokens of its own."
        )


@contextmanager
def task_deidentifier(job: SparkJob) -> Iterator[Deidentifier]:
    """The `Deidentifier` of `job`, for as long as one task runs on an executor."""
    from pyspark import TaskContext

    policy = Policy.load(job.policy)
    if policy.fingerprint != job.fingerprint:
        raise ConfigurationError("This executor's copy of the policy differs from the driver's.")
    # The vault is opened for each task, so that an idle worker holds neither key nor connection.
    # The model is loaded once in a process, and Spark reuses its workers.
    with (
        Vault(job.vault, key_file=job.key_file, tenant=job.tenant, actor="spark")
        if job.vault
        else nullcontext()
    ) as vault:
        yield Deidentifier(
            policy,
            vault=vault,
            directory=None if job.directory is None else read_current(Path(job.directory)),
            model=job.model,
            entities=job.entities,
            threads=max(1, int(TaskContext.get().cpus())),
        )


def without_quoting_rows(work: Callable[[], T]) -> T:
    """The result of `work`. If it fails, the error that Spark logs holds no value."""
    try:
        return work()
    except PresidioKoError as error:
        failure = type(error)(*error.args)
    except UnicodeDecodeError:
        failure = InputError("A row is not UTF-8. Decode the source as you read it.")
    except Exception as error:
        failure = PresidioKoError(f"Anonymizing failed ({type(error).__name__}).")
    # Raised outside the handlers, so that no cause is attached. Spark would log that too.
    raise failure
