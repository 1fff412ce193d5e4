"""Anonymize one column of texts in a Spark DataFrame."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from presidio_ko._support.validation import unknown
from presidio_ko.deidentifier import Deidentifier
from presidio_ko.errors import ConfigurationError, InputError
from presidio_ko.spark.jobs import plan_job, task_deidentifier, without_quoting_rows
from presidio_ko.vault.vault import DEFAULT_TENANT

if TYPE_CHECKING:
    from pyspark.sql import Column, DataFrame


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
    job, loaded = plan_job(frame, policy, vault, key_file, tenant, directory, model, entities)
    if loaded.k_anonymity:
        raise ConfigurationError("The policy has k_anonymity, which needs anonymize_rows.")
    from pandas import Series
    from pyspark.sql.functions import pandas_udf

    def presidio_ko_anonymize(batches: Iterator[Series]) -> Iterator[Series]:
        with task_deidentifier(job) as deid:
            for batch in batches:
                texts = without_quoting_rows(partial(_anonymized, deid, batch.tolist()))
                yield Series(texts, dtype=object)

    udf = pandas_udf(presidio_ko_anonymize, "string")
    # The column travels as bytes. Spark lets broken UTF-8 into a string, and the error that Arrow
    # raises for such a string quotes it.
    anonymized = udf(_string_column(frame, column).cast("binary"))
    return frame.withColumn(output_column or column, anonymized)


def _string_column(frame: "DataFrame", column: str) -> "Column":
    types = dict(frame.dtypes)
    if column not in types:
        raise unknown("column", column, types)
    if types[column] != "string":
        raise InputError(f"The column is of type {types[column]}. Cast it to string first.")
    return frame["`" + column.replace("`", "``") + "`"]


def _anonymized(deid: Deidentifier, cells: list[bytes | None]) -> list[str | None]:
    results = deid.anonymize_many([cell.decode() for cell in cells if cell is not None])
    return [None if cell is None else next(results).text for cell in cells]
