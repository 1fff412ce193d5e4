"""`Deidentifier`: detection, a policy and a vault, joined."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice, repeat
from typing import TYPE_CHECKING, Any

from presidio_ko.entities import resolve_entities
from presidio_ko.errors import ConfigurationError, InputError
from presidio_ko.operators.rule import Rule
from presidio_ko.policy import Policy
from presidio_ko.replacing import checked_findings, replace_findings
from presidio_ko.results import AnonymizedText
from presidio_ko.settings import HOW_TO_MAKE_A_VAULT
from presidio_ko.spans import Span

if TYPE_CHECKING:
    from presidio_ko.recognizers.combined import KoreanPiiRecognizer
    from presidio_ko.vault.vault import Vault

# A batch ends at whichever comes first, which bounds memory and the wait for the first result.
_BATCH_TEXTS = 512
_BATCH_CHARACTERS = 200_000


class Deidentifier:
    """Finds personal values and replaces them as a policy says. Safe to share between threads.

    `policy` is a preset's name, a YAML file's path or a `Policy`. The types that the policy itself
    names are found in addition to `entities`. No environment variable is read.
    """

    def __init__(
        self,
        policy: str | os.PathLike[str] | Policy = "placeholder",
        *,
        vault: "Vault | None" = None,
        model: str | os.PathLike[str] | None = None,
        entities: str | Iterable[str] | None = None,
        threads: int | None = None,
    ) -> None:
        self.policy = Policy.load(policy)
        if vault is None and self.policy.needs_vault:
            raise ConfigurationError(
                f"The policy '{self.policy.name}' needs a vault. {HOW_TO_MAKE_A_VAULT}"
            )
        self.vault = vault
        self.entities = tuple(dict.fromkeys([*resolve_entities(entities), *self.policy.entities]))
        self._model, self._threads = model, threads

    @cached_property
    def _recognizer(self) -> "KoreanPiiRecognizer":
        # Built on first use: restoring and applying given findings need no model.
        from presidio_ko.recognizers.combined import KoreanPiiRecognizer

        return KoreanPiiRecognizer(
            supported_entities=self.entities, model=self._model, threads=self._threads
        )

    def anonymize(self, text: str, document_id: str | None = None) -> AnonymizedText:
        return next(self.anonymize_many([text], document_ids=[document_id]))

    def anonymize_many(
        self, texts: Iterable[str], *, document_ids: Iterable[str | None] | None = None
    ) -> Iterator[AnonymizedText]:
        """One result for each text, lazily and in order. A batch is stored before it is yielded."""
        ids = repeat(None) if document_ids is None else iter(document_ids)
        for batch in _batches(texts):
            yield from self.apply_many(
                batch, self._analyze(batch), document_ids=list(islice(ids, len(batch)))
            )

    def analyze_many(self, texts: Iterable[str]) -> Iterator[list[Span]]:
        """The findings of each text, in order and never overlapping, after allow and deny lists."""
        for batch in _batches(texts):
            yield from self._analyze(batch)

    def apply_many(
        self,
        texts: Iterable[str],
        findings: Iterable[Iterable[Span]],
        *,
        document_ids: Iterable[str | None] | None = None,
        scope: dict[Any, Any] | None = None,
        rule_for: Callable[[int, Span], Rule | None] | None = None,
    ) -> list[AnonymizedText]:
        """Replace the given findings, with no detection, in one vault transaction.

        Each text is a document of its own, unless `scope` is given: an empty dict makes the texts
        parts of one document, and the same dict again continues it. `rule_for(index, finding)` may
        return a rule that overrides the policy for that finding of `texts[index]`.
        """
        texts, given = list(_checked(texts)), list(findings)
        ids = [None] * len(texts) if document_ids is None else list(document_ids)
        if not len(texts) == len(given) == len(ids):
            raise InputError("Each text needs one list of findings, and one id if any are given.")
        spans = [checked_findings(text, each) for text, each in zip(texts, given, strict=True)]

        def rule(index: int, span: Span) -> Rule:
            return (rule_for and rule_for(index, span)) or self.policy.rule_for(span.entity_type)

        store = self.vault._store() if self.vault else None
        return replace_findings(
            texts, spans, rule_for=rule, store=store, scope=scope, document_ids=ids
        )

    def _analyze(self, texts: Sequence[str]) -> list[list[Span]]:
        return self._recognizer.detect(texts, self.entities)

    def __repr__(self) -> str:
        return f"<Deidentifier policy={self.policy.name}>"


def _checked(texts: Iterable[str]) -> Iterator[str]:
    if isinstance(texts, str):
        raise InputError("Give several texts here, such as a list, and not one string.")
    for text in texts:
        if not isinstance(text, str):
            raise InputError(f"Text must be a str, not {type(text).__name__}.")
        yield text


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    characters = 0
    for text in _checked(texts):
        batch.append(text)
        characters += len(text)
        if len(batch) == _BATCH_TEXTS or characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
