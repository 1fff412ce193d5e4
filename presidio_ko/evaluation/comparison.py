"""Detect once, apply each policy, and measure what it costs and what it leaves."""

import hashlib
import json
import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import NamedTuple

from presidio_ko._support.version import __version__
from presidio_ko.deidentifier import Deidentifier
from presidio_ko.directory.resolving import Directory, fingerprint_of
from presidio_ko.entities import ENTITIES
from presidio_ko.evaluation import information, retrieval
from presidio_ko.evaluation.corpus import UNTYPED
from presidio_ko.evaluation.gold import LabelledText
from presidio_ko.evaluation.masked_lm import Case, MaskedLanguageModel
from presidio_ko.evaluation.policy_records import Outcome, PolicyRecord
from presidio_ko.evaluation.scoring import uncovered
from presidio_ko.evaluation.targets import DEFAULT, Target
from presidio_ko.ner.tagger import load_tagger
from presidio_ko.policy import Policy
from presidio_ko.results import AnonymizedText
from presidio_ko.search import Hit, SearchIndex
from presidio_ko.spans import Span
from presidio_ko.vault.vault import Vault


class _Applied(NamedTuple):
    document: LabelledText
    findings: list[Span]
    result: AnonymizedText

    def cases(self) -> Iterator[Case]:
        for span, item in zip(self.findings, self.result.items, strict=True):
            yield self.result, item, self.document.text[span.start : span.end]


def compare_policies(
    documents: Sequence[LabelledText],
    policies: Mapping[str, Policy],
    *,
    directory: Directory | None = None,
    model: str | None = None,
    entities: str | None = None,
    threads: int | None = None,
    targets: Mapping[str, Target] | None = None,
    queries: Sequence[retrieval.Query] = (),
    masked_lm: MaskedLanguageModel | None = None,
) -> list[Outcome]:
    """Measure each policy on each type of document. Within a type, the least loss comes first.

    Args:
        documents: The corpus.
        policies: By the ids that the outcomes carry.
        directory: The staff list, for policies that need one.
        model: A model's folder or hub id, or None for the bundled model.
        entities: The types to find, as for `Deidentifier`.
        threads: How many threads the model may use.
        targets: What a policy must reach to be approved, by document type.
        queries: If there are any, Recall@5 is measured.
        masked_lm: If given, its loss is measured.
    """
    texts = [*(each.text for each in documents), *(query.text for query in queries)]
    ids = [*(each.id for each in documents), *[None] * len(queries)]
    detected: dict[tuple[frozenset[str], float], list[list[Span]]] = {}
    outcomes = []
    with throwaway_vault() as vault:
        # Build every pipeline first, so that a wrong policy fails before the slow detection.
        pipelines = {
            name: Deidentifier(policy, vault=vault, directory=directory, entities=entities)
            for name, policy in policies.items()
        }
        run = _run_digest(documents, queries, directory, model, masked_lm)
        for policy_id, deid in pipelines.items():
            # Policies share a detection if they look for the same types with the same `min_score`.
            types, least = frozenset(deid.entities).intersection(ENTITIES), deid.policy.min_score
            if (types, least) not in detected:
                detector = Deidentifier(
                    Policy(min_score=least),
                    directory=directory,
                    model=model,
                    entities=types,
                    threads=threads,
                )
                detected[types, least] = list(detector.analyze_many(texts))
            findings = list(map(deid.screening.apply, texts, detected[types, least]))
            results = deid.apply_many(texts, findings, document_ids=ids)
            searches = _search(results[: len(documents)], queries, results[len(documents) :])
            for kind, group in _by_type(map(_Applied, documents, findings, results)).items():
                target = (targets or {}).get(kind) or (targets or {}).get(DEFAULT) or Target()
                deciding = [policy_id, deid.policy.fingerprint, sorted(types), kind, dict(target)]
                outcomes.append(
                    _measure(policy_id, group, target, searches, masked_lm, _digest(run, deciding))
                )
    return sorted(outcomes, key=lambda o: (o.record.document_type, o.record.non_uniform_entropy))


@contextmanager
def throwaway_vault() -> Iterator[Vault]:
    """A temporary vault with a random key, so that measuring stores nothing in a real one."""
    with (
        TemporaryDirectory() as folder,
        Vault(Path(folder, "vault.db"), key=secrets.token_bytes(32)) as vault,
    ):
        yield vault


def _by_type(applied: Iterable[_Applied]) -> dict[str, list[_Applied]]:
    groups: dict[str, list[_Applied]] = {}
    for each in applied:
        groups.setdefault(each.document.document_type or UNTYPED, []).append(each)
    return groups


def _search(
    results: Sequence[AnonymizedText],
    queries: Sequence[retrieval.Query],
    anonymized_queries: Sequence[AnonymizedText],
) -> list[tuple[frozenset[str], list[Hit]]]:
    """Each query's relevant ids, and its hits in the whole corpus."""
    if not queries:
        return []
    index, everything = SearchIndex(results), [str(each.document_id) for each in results]
    return [
        (query.relevant_ids, index.search(anonymized, allowed_ids=everything, k=retrieval.K))
        for query, anonymized in zip(queries, anonymized_queries, strict=True)
    ]


def _measure(
    policy_id: str,
    group: Sequence[_Applied],
    target: Target,
    searches: Sequence[tuple[frozenset[str], list[Hit]]],
    masked_lm: MaskedLanguageModel | None,
    content_hash: str,
) -> Outcome:
    cases = [case for each in group for case in each.cases()]
    replacements = [information.Replacement(i.entity_type, value, i.text) for _, i, value in cases]
    h_original = information.token_entropy(each.document.text for each in group)
    h_masked = information.token_entropy(each.result.text for each in group)
    rate = (h_original - h_masked) / h_original if h_original else 0.0
    utility, residual = 1 - max(rate, 0.0), _residual(group)
    lost = information.non_uniform_entropy(replacements)
    ids = {each.document.id for each in group}
    recalls = [retrieval.recall(hits, own) for wanted, hits in searches if (own := wanted & ids)]
    record = PolicyRecord(
        policy_id=policy_id,
        document_type=group[0].document.document_type or UNTYPED,
        masking_strategy=",".join(sorted({item.operator for _, item, _ in cases})),
        h_original=h_original,
        h_masked=h_masked,
        info_loss=h_original - h_masked,
        info_loss_rate=rate,
        normalized_loss=rate * target.weight,
        utility_score=utility,
        non_uniform_entropy=lost,
        residual_pii_rate=residual,
        recall_at_5=fmean(recalls) if recalls else None,
        masked_lm_loss=masked_lm.loss(cases) if masked_lm else None,
        approved=None
        if residual is None
        else target.is_met(utility=utility, residual=residual, non_uniform_entropy=lost),
        sample_count=len(group),
        computed_at=datetime.now(UTC).isoformat(timespec="seconds"),
        content_hash=content_hash,
    )
    return Outcome(record, target, information.non_uniform_entropy_by_entity(replacements))


def _residual(group: Sequence[_Applied]) -> float | None:
    """The share of gold spans that are left exposed, or None if there are no gold spans."""
    gold = exposed = 0
    for each in group:
        text, spans = each.document.text, each.document.spans or []
        # Compare the texts, since `keep` is not the only operator that may leave a value as it is.
        changed = (item.text != value for _, item, value in each.cases())
        hidden = [span for span, gone in zip(each.findings, changed, strict=True) if gone]
        gold += len(spans)
        exposed += len(uncovered(spans, hidden, text))
    return exposed / gold if gold else None


def _run_digest(
    documents: Sequence[LabelledText],
    queries: Sequence[retrieval.Query],
    directory: Directory | None,
    model: str | None,
    masked_lm: MaskedLanguageModel | None,
) -> str:
    """A digest of the inputs that all policies of a comparison share."""
    return _digest(
        __version__,
        load_tagger(model).version,
        [_digest(each.id, each.document_type, each.text, each.spans) for each in documents],
        [[query.text, sorted(query.relevant_ids)] for query in queries],
        None if directory is None else fingerprint_of(directory),
        masked_lm and masked_lm.name,
    )


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
