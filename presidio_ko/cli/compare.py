"""`presidio-ko compare`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from presidio_ko._support.extras import require_extra
from presidio_ko._support.output_guard import OutputGuard
from presidio_ko.cli import options, risk
from presidio_ko.cli.compare_tables import compare_table, is_table
from presidio_ko.cli.printing import print_table
from presidio_ko.errors import ConfigurationError

if TYPE_CHECKING:
    from presidio_ko.evaluation.policy_records import Outcome
    from presidio_ko.policy import Policy


def compare(
    corpus: Annotated[
        Path,
        typer.Argument(help="A folder of texts, JSON Lines with a text on each line, or a table."),
    ],
    policy: Annotated[
        list[str] | None,
        Option(help="A preset or a YAML file, once for each. Default: every preset that can run."),
    ] = None,
    jsonl: Annotated[Path | None, Option(help="Append a record for each row, if new.")] = None,
    html: Annotated[Path | None, Option(help="Write a page with tables and plots.")] = None,
    targets: Annotated[Path | None, Option(help="YAML: what each type needs for approval.")] = None,
    queries: Annotated[
        Path | None, Option(help="JSON Lines of query and relevant_ids. Adds Recall@5.")
    ] = None,
    masked_lm: Annotated[
        str | None, Option(help="A masked language model's folder or hub id. Adds its loss.")
    ] = None,
    quasi: Annotated[
        list[str] | None,
        Option(help="For a table: the columns to measure k by. Default: those of k_anonymity."),
    ] = None,
    sensitive: risk.Sensitive = None,
    encoding: risk.Encoding = None,
    directory: options.Directory = None,
    model: options.Model = None,
    entities: options.Entities = None,
    threads: options.Threads = None,
) -> None:
    """Measure what each policy costs and what it leaves, on texts or a table. It needs no vault."""
    from presidio_ko.directory.resolving import open_directory
    from presidio_ko.evaluation.comparison import compare_policies
    from presidio_ko.evaluation.corpus import read_corpus
    from presidio_ko.evaluation.masked_lm import MaskedLanguageModel
    from presidio_ko.evaluation.retrieval import read_queries
    from presidio_ko.evaluation.targets import DEFAULT, read_targets
    from presidio_ko.pipeline.needed_files import protect_model, protect_policies

    directory = options.given_or_set(directory, "DIRECTORY")
    model = options.given_or_set(model, "MODEL")
    if queries:
        require_extra("search", "bm25s")
    policies = _load_policies(policy, has_directory=directory is not None)
    judges_rows = corpus.is_file() and any(each.k_anonymity for each in policies.values())
    if quasi or judges_rows or is_table(corpus):
        if jsonl or html or targets or queries or masked_lm:
            raise ConfigurationError(
                "--jsonl, --html, --targets, --queries and --masked-lm are for texts, not tables."
            )
        compare_table(
            corpus,
            policies,
            quasi=quasi,
            sensitive=sensitive,
            encoding=encoding,
            directory=None if directory is None else open_directory(directory),
            model=model,
            entities=options.given_or_set(entities, "ENTITIES"),
            threads=threads,
        )
        return
    if sensitive or encoding:
        raise ConfigurationError("--sensitive and --encoding are for tables. Give --quasi too.")
    documents, skipped = read_corpus(corpus)
    if skipped:
        _say(f"warning: Files that are not .txt or .md were left out ({skipped}).")
    guard, in_folder = OutputGuard(), corpus.is_dir()
    guard.protect([corpus, targets, queries, directory], "an input")
    guard.protect([corpus / each.id for each in documents if in_folder], "an input")
    guard.protect(Path(masked_lm).glob("*") if masked_lm else (), "a file of the masked model")
    protect_policies(guard, policies.values())
    protect_model(guard, model)
    _claim_outputs(guard, jsonl, html)
    by_type = read_targets(targets) if targets else {}
    for kind in sorted(by_type.keys() - {DEFAULT, *(each.document_type for each in documents)}):
        _say(f"warning: No document is of the type {kind!r}, so its targets are not used.")
    outcomes = compare_policies(
        documents,
        policies,
        directory=None if directory is None else open_directory(directory),
        model=model,
        entities=options.given_or_set(entities, "ENTITIES"),
        threads=threads,
        targets=by_type,
        queries=read_queries(queries, [each.id for each in documents]) if queries else (),
        masked_lm=None if masked_lm is None else MaskedLanguageModel(masked_lm),
    )
    _report(outcomes, jsonl, html)


def _load_policies(sources: list[str] | None, *, has_directory: bool) -> "dict[str, Policy]":
    """Policies by id: the name, or the path as given where two share a name."""
    from presidio_ko.policy import PRESETS, Policy

    loaded = {source: Policy.load(source) for source in sources or PRESETS}
    names = [policy.name for policy in loaded.values()]
    return {
        policy.name if names.count(policy.name) == 1 else source: policy
        for source, policy in loaded.items()
        if sources or has_directory or not policy.needs_directory
    }


def _claim_outputs(guard: OutputGuard, jsonl: Path | None, html: Path | None) -> None:
    for output, role in ((jsonl, "the records file"), (html, "the page")):
        guard.claim(output, role)
        if output and output.exists() and not output.is_file():
            raise ConfigurationError(f"{output} is not a file.")
    guard.claim(sys.stdout)
    if jsonl:
        from presidio_ko.evaluation.policy_records import recorded_hashes

        recorded_hashes(jsonl)  # a wrong file is refused before the slow part


def _report(outcomes: "list[Outcome]", jsonl: Path | None, html: Path | None) -> None:
    from presidio_ko._support.outputs import atomic_file
    from presidio_ko.evaluation.comparison_page import render_page
    from presidio_ko.evaluation.comparison_tables import by_entity, summary
    from presidio_ko.evaluation.policy_records import append_records

    print_table(*summary(outcomes), names=2)
    if (entities := by_entity(outcomes)).rows:
        typer.echo("\nBits lost per finding, by entity:")
        print_table(*entities, names=2)
    if any(each.record.approved is None for each in outcomes):
        _say("Without gold spans, residual and approved are unknown.")
    if html:
        with atomic_file(html) as file:
            file.write(render_page(outcomes).encode())
    if jsonl:
        added = append_records(jsonl, [each.record for each in outcomes])
        _say(f"Records: {added} added to {jsonl}, {len(outcomes) - added} already there.")


def _say(message: str) -> None:
    typer.echo(message, err=True)
