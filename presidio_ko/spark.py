"""Anonymize a column of a Spark DataFrame."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from presidio_ko._support.extras import require_extra
from presidio_ko._support.validation import unknown
from presidio_ko.deidentifier import Deidentifier
from presidio_ko.entities import resolve_entities
from presidio_ko.errors import ConfigurationError, InputError, PresidioKoError
from presidio_ko.operators.directory_access import read_current
from presidio_ko.policy import Policy
from presidio_ko.vault.vault import DEFAULT_TENANT, Vault

if TYPE_CHECKING:
    from pyspark.sql import Column, DataFrame

__all__ = ["anonymize_column"]

_ONE_MACHINE = re.compile(r"local(\[.*\])?")


def anonymize_column(
    frame: "DataFrame",
    column: str,
    *,
    output_column: str | None = None,
    policy: str | os.PathLike[str] = "placeholder",
    vault: str | os.PathLike[str] | None = None,
    key_file: str | os.PathLike[str] | None = None,
    tenant: str = DEFAULT_TENANT,
    directory: str | os.PathLike[str] | None = None,
    model: str | os.PathLike[str] | None = None,
    entities: str | Iterable[str] | None = None,
) -> "DataFrame":
    """Return `frame` with one column anonymized. Each row is a document, and a null stays null.

    Only names and paths travel with the job, so each executor must be able to read the files. No
    environment variable of ours is read.

    Args:
        frame: A Spark DataFrame.
        column: The name of a string column.
        output_column: The column to write, or None to replace `column`.
        policy: A preset's name or a YAML file's path.
        vault: A PostgreSQL URL with no password in it.
        key_file: The master key's file.
        tenant: Whose keys and originals are used.
        directory: A staff list's path.
        model: A model's folder or hub id, or None for the bundled model.
        entities: The types to find: names, a comma-separated string of them, `"all"`, or
            `"default,AGE"` to add an opt-in type. None means all but the opt-in types.
    """
    require_extra("spark", "pyspark", "pandas", "pyarrow")
    from pandas import Series
    from pyspark.sql.functions import pandas_udf

    job = _Job(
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

    def presidio_ko_anonymize(batches: Iterator[Series]) -> Iterator[Series]:
        for texts in _run_task(job, (batch.tolist() for batch in batches)):
            yield Series(texts, dtype=object)

    udf = pandas_udf(presidio_ko_anonymize, "string")
    # As bytes: Spark lets broken UTF-8 into a string, and Arrow's error for that quotes the text.
    anonymized = udf(_string_column(frame, column).cast("binary"))
    return frame.withColumn(output_column or column, anonymized)


@dataclass(frozen=True)
class _Job:
    """All that Spark sends to the executors."""

    policy: str
    fingerprint: str
    vault: str | None
    key_file: str | None
    tenant: str
    directory: str | None
    model: str | None
    entities: tuple[str, ...]


def _name(value: object, option: str) -> str:
    if isinstance(value, str | os.PathLike) and str(value).strip():
        return str(os.fspath(value))
    raise ConfigurationError(
        f"'{option}' must be a name or a path that each executor opens. An object would put its "
        "keys or lists into the job."
    )


def _check_vault(job: _Job, *, master: str | None) -> None:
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


def _string_column(frame: "DataFrame", column: str) -> "Column":
    types = dict(frame.dtypes)
    if column not in types:
        raise unknown("column", column, types)
    if types[column] != "string":
        raise InputError(f"The column is of type {types[column]}. Cast it to string first.")
    return frame["`" + column.replace("`", "``") + "`"]


def _run_task(job: _Job, batches: Iterable[list[bytes | None]]) -> Iterator[list[str | None]]:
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
        deid = Deidentifier(
            policy,
            vault=vault,
            directory=None if job.directory is None else read_current(Path(job.directory)),
            model=job.model,
            entities=job.entities,
            threads=max(1, int(TaskContext.get().cpus())),
        )
        for cells in batches:
            yield _anonymized(deid, cells)


def _anonymized(deid: Deidentifier, cells: list[bytes | None]) -> list[str | None]:
    try:
        results = deid.anonymize_many([cell.decode() for cell in cells if cell is not None])
        return [None if cell is None else next(results).text for cell in cells]
    except PresidioKoError as error:
        failure = type(error)(*error.args)
    except UnicodeDecodeError:
        failure = InputError("A row is not UTF-8. Decode the source as you read it.")
    except Exception as error:
        failure = PresidioKoError(f"Anonymizing failed ({type(error).__name__}).")
    # Raised out here: Spark logs the whole chain of errors, and one of them may quote a row.
    raise failure
