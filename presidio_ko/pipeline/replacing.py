"""Applying rules to findings, in time linear in both, with one vault transaction for all."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from presidio_ko._support.settings import HOW_TO_MAKE_A_VAULT
from presidio_ko._support.splicing import Replacement, splice, spliced_bounds
from presidio_ko.directory.metadata import Metadata
from presidio_ko.directory.resolving import Resolver
from presidio_ko.entities import Catalogue
from presidio_ko.errors import ConfigurationError, InputError
from presidio_ko.operators.base import REMOVED, Context
from presidio_ko.operators.pseudonym import reserve_stand_ins
from presidio_ko.operators.rule import Rule
from presidio_ko.results import AnonymizedText, Item
from presidio_ko.spans import Span, settle
from presidio_ko.vault.tokens import TokenRequest

if TYPE_CHECKING:
    from presidio_ko.vault.store import TokenStore

# A finding, its rule, what the rule made of it, and its search token.
_Step = tuple[Span, Rule, str | TokenRequest | None, str | None]


def checked_findings(text: str, findings: Iterable[Span], catalogue: Catalogue) -> list[Span]:
    """Put a caller's `findings` in order and settle overlaps. An impossible one is an error."""
    spans = list(findings)
    reach, in_order = 0, True
    for span in spans:
        if not 0 <= span.start < span.end <= len(text):
            raise InputError("A finding is empty or lies outside its text.")
        if span.entity_type not in catalogue:
            raise InputError("A finding has an entity type that is not in the catalogue.")
        in_order &= span.start >= reach
        reach = span.end
    return spans if in_order else settle(spans, text, catalogue)


def replace_findings(
    texts: Sequence[str],
    findings: Sequence[Sequence[Span]],
    *,
    rule_for: Callable[[int, Span], Rule],
    catalogue: Catalogue,
    store: "TokenStore | None",
    resolver: Resolver | None,
    metadata_columns: Sequence[str],
    scope: dict[Any, Any] | None,
    document_ids: Sequence[str | None],
) -> list[AnonymizedText]:
    """Apply a rule to each finding, store all new tokens at once, and build the results."""
    keys = store.keys if store else None
    plans: list[list[_Step]] = []
    metadata_of_texts = []
    requests = []
    scopes = [{} if scope is None else scope for _ in texts]
    for text, document_scope in zip(texts, scopes, strict=True):
        reserve_stand_ins(document_scope, text, catalogue)
    for index, (text, spans) in enumerate(zip(texts, findings, strict=True)):
        plans.append(plan := [])
        metadata = Metadata(metadata_columns, resolver)
        for item, span in enumerate(spans):
            rule, value = rule_for(index, span), text[span.start : span.end]
            if rule.needs_vault and keys is None:
                raise ConfigurationError(f"A rule needs a vault. {HOW_TO_MAKE_A_VAULT}")
            context = Context(span.entity_type, scopes[index], keys, resolver, catalogue=catalogue)
            outcome = rule.apply(value, context)
            for column, reason in context.unresolved:
                metadata.add_reason(item, column, reason)
            if span.entity_type == "PERSON":
                metadata.add_person(item, value)
            if isinstance(outcome, TokenRequest):
                requests.append(outcome)
            search = (
                context.keys.search_token(span.entity_type, value) if rule.search_token else None
            )
            plan.append((span, rule, outcome, search))
        metadata_of_texts.append(metadata.to_dict())
    next_issued = iter(store.issue(requests) if store else ()).__next__
    return [
        _assemble(text, plan, next_issued, document_id, private)
        for text, plan, document_id, private in zip(
            texts, plans, document_ids, metadata_of_texts, strict=True
        )
    ]


def _assemble(
    text: str,
    plan: list[_Step],
    next_issued: Callable[[], str],
    document_id: str | None,
    metadata: dict[str, Any],
) -> AnonymizedText:
    replacements: list[Replacement] = []
    for span, _, outcome, _ in plan:
        if isinstance(outcome, TokenRequest):
            outcome = next_issued()
        replacements.append((span.start, span.end, REMOVED if outcome is None else outcome))
    items = []
    for (span, rule, outcome, search_token), (_, _, new), (start, end) in zip(
        plan, replacements, spliced_bounds(replacements), strict=True
    ):
        operator = "suppression" if outcome is None else rule.operator
        items.append(Item(start, end, span.entity_type, new, operator, span.score, search_token))
    return AnonymizedText(splice(text, replacements), items, document_id, metadata)
