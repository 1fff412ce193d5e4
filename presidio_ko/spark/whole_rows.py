"""Anonymize whole rows of a Spark DataFrame, as those of a Parquet file are."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from presidio_ko.formats.columns import Columns
from presidio_ko.formats.editors import Anonymizer, Planner
from presidio_ko.spark.jobs import SparkJob, plan_job, task_deidentifier, without_quoting_rows
from presidio_ko.vault.vault import DEFAULT_TENANT

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

_GROUP_SIZE = "presidio_ko_group_size"


def anonymize_rows(
    frame: "DataFrame",
    *,
    policy: str | os.PathLike[str] = "placeholder",
    vault: str | os.PathLike[str] | None = None,
    key_file: str | os.PathLike[str] | None = None,
    tenant: str = DEFAULT_TENANT,
    directory: str | os.PathLike[str] | None = None,
    model: str | os.PathLike[str] | None = None,
    entities: str | Iterable[str] | None = None,
) -> "DataFrame":
    """Return `frame` with every column treated as the policy's `fields` and its name say.

    Only names and paths travel with the job, so each executor must be able to read the files. No
    environment variable of ours is read.

    Args:
        frame: A Spark DataFrame.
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
    from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema

    from presidio_ko.formats.tabular.arrow_tables import ArrowEditor

    planner = Planner(Columns(loaded, (*job.entities, *loaded.entities)))
    planner.applies_table_rules = loaded.reshapes_tables
    plan = ArrowEditor(planner, to_arrow_schema(frame.schema, timezone="UTC"))
    edited = frame.mapInArrow(partial(_run_task, job), from_arrow_schema(plan.schema))
    if loaded.k_anonymity is None:
        return edited
    quasi = [plan.table.names[at] for at in plan.table.quasi]
    return _in_large_groups(edited, quasi, loaded.k_anonymity.k)


def _run_task(job: SparkJob, batches: Iterable[Any]) -> Iterator[Any]:
    from presidio_ko.formats.tabular.arrow_tables import ArrowEditor

    with task_deidentifier(job) as deid:
        editor, arrow = Anonymizer(deid), None
        for batch in batches:
            arrow = arrow or ArrowEditor(editor, batch.schema)
            yield without_quoting_rows(partial(arrow.edit, batch))[0]
        editor.log_warnings()


def _in_large_groups(frame: "DataFrame", quasi: list[str], k: int) -> "DataFrame":
    """A group spans partitions, so Spark counts it, and no task does."""
    from pyspark.sql import Window, functions

    group = Window.partitionBy(*(frame["`" + name.replace("`", "``") + "`"] for name in quasi))
    sized = frame.withColumn(_GROUP_SIZE, functions.count(functions.lit(1)).over(group))
    return sized.where(sized[_GROUP_SIZE] >= k).drop(_GROUP_SIZE)
