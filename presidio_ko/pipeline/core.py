"""`Pipeline`: detection, a policy, a vault and a directory, joined."""

import copy
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice, repeat
from typing import TYPE_CHECKING, Any, Self, TypeVar

from presidio_ko._support.batching import batches
from presidio_ko._support.lazy import Lazy
from presidio_ko._support.settings import HOW_TO_MAKE_A_VAULT
from presidio_ko.directory.listed_names import with_listed_names
from presidio_ko.directory.resolving import (
    HOW_TO_GIVE_A_DIRECTORY,
    Directory,
    Resolver,
    open_directory,
)
from presidio_ko.directory.staff_list import StaffList
from presidio_ko.entities import ENTITIES, resolve_entities
from presidio_ko.errors import ConfigurationError, InputError
from presidio_ko.ner.model_files import anchored
from presidio_ko.operators.rule import Rule
from presidio_ko.pipeline.issued_tokens import blanked, find_issued_tokens, outside
from presidio_ko.pipeline.replacing import checked_findings, replace_findings
from presidio_ko.pipeline.stored_values import stored_values
from presidio_ko.policy import Policy
from presidio_ko.policy.screening import Screening
from presidio_ko.results import AnonymizedText, RestoredText
from presidio_ko.spans import Span
from presidio_ko.vault.restoring import Restorer

if TYPE_CHECKING:
    from presidio_ko.recognizers.combined import KoreanPiiRecognizer
    from presidio_ko.vault.vault import Vault

_BATCH_TEXTS = 512

T = TypeVar("T")


class Pipeline:
    """Finds personal values in plain texts and replaces them as a policy says.

    Formats and conversations are written against this class. Users get its subclass
    `Deidentifier`, which adds the methods that need those layers and documents the arguments.
    """

    def __init__(
        self,
        policy: str | os.PathLike[str] | Policy = "placeholder",
        *,
        vault: "Vault | None" = None,
        directory: str | os.PathLike[str] | Directory | None = None,
        model: str | os.PathLike[str] | None = None,
        entities: str | Iterable[str] | None = None,
        threads: int | None = None,
    ) -> None:
        self.policy = Policy.load(policy)
        _check_vault(self.policy, vault)
        self.vault = vault
        self.directory = None if directory is None else open_directory(directory)
        _check_directory(self.policy, self.directory)
        asked_for = resolve_entities(entities, self.policy.catalogue)
        self.entities = tuple(dict.fromkeys([*asked_for, *self.policy.entities]))
        self.model = model = anchored(model)
        # Built on first use: restoring and applying given findings need no model.
        self._recognizer = Lazy(partial(_build_recognizer, model, threads, self.policy.min_score))
        if model is not None:
            self._recognizer()  # a model that the caller names is checked at once
        self.screening = Screening(self.policy)

    def using(self, *, vault: "Vault") -> Self:
        """A cheap copy that shares the policy and the model.

        Args:
            vault: The vault handle that the copy uses, such as one for a caller's tenant.
        """
        _check_vault(self.policy, vault)
        other = copy.copy(self)
        other.vault = vault
        return other

    def without_model(self) -> Self:
        """A copy that detects by the rules alone. It is far faster, and misses names in prose."""
        other = copy.copy(self)
        other._recognizer = Lazy(
            partial(_build_recognizer, None, None, self.policy.min_score, rules_only=True)
        )
        return other

    def anonymize(
        self, text: str, document_id: str | None = None, *, known_values: bool = False
    ) -> AnonymizedText:
        """Find the personal values in one text and replace them.

        Args:
            text: The text to anonymize.
            document_id: Your own id for it, which the result carries and `SearchIndex` needs.
            known_values: Also hide the words that the tenant's vault already holds, so that a
                search query gets the tokens of the index. The text may have 1,000 characters.
        """
        texts = list(_checked([text]))
        known = self._known_values(text) if known_values else []
        # Of two findings with the same bounds and score the first stays, so a known value keeps
        # the type that it has in the index.
        findings = [*known, *self._analyze(texts)[0]]
        return self.apply_many(texts, [findings], document_ids=[document_id])[0]

    def anonymize_many(
        self, texts: Iterable[str], *, document_ids: Iterable[str | None] | None = None
    ) -> Iterator[AnonymizedText]:
        """Yield one result for each text, lazily and in order.

        A result's tokens are in the vault before it is yielded.

        Args:
            texts: Any iterable of strings. Each is a document of its own.
            document_ids: One id for each text, in the same order.
        """
        ids = repeat(None) if document_ids is None else iter(document_ids)
        for batch in batches(_checked(texts), len, _BATCH_TEXTS):
            yield from self.apply_many(
                batch, self._analyze(batch), document_ids=list(islice(ids, len(batch)))
            )

    def analyze_many(self, texts: Iterable[str]) -> Iterator[list[Span]]:
        """Yield the findings of each text, in text order and never overlapping.

        The policy's patterns and lists are applied. Nothing is replaced or stored.

        Args:
            texts: Any iterable of strings.
        """
        for batch in batches(_checked(texts), len, _BATCH_TEXTS):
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

        Args:
            texts: The texts to change.
            findings: The findings of each text. Overlaps between them are settled.
            document_ids: One id for each text, in the same order.
            scope: Makes the texts parts of one document, so that they share pseudonyms. Pass an
                empty dict to begin a document and the same dict to continue it. With None, each
                text is a document of its own.
            rule_for: Called with a text's index and one of its findings. It may return a rule that
                overrides the policy for that finding.
        """
        texts, given = list(_checked(texts)), list(findings)
        ids = [None] * len(texts) if document_ids is None else list(document_ids)
        if not len(texts) == len(given) == len(ids):
            raise InputError("Each text needs one list of findings, and one id if any are given.")
        spans = [
            outside(checked_findings(text, each, self.policy.catalogue), tokens, text)
            for text, each, tokens in zip(
                texts, given, find_issued_tokens(texts, self.vault), strict=True
            )
        ]

        def rule(index: int, span: Span) -> Rule:
            return (rule_for and rule_for(index, span)) or self.policy.rule_for(span.entity_type)

        store = self.vault.token_store() if self.vault else None
        return replace_findings(
            texts,
            spans,
            rule_for=rule,
            catalogue=self.policy.catalogue,
            store=store,
            resolver=None if self.directory is None else Resolver(self.directory),
            metadata_columns=self.policy.metadata,
            scope=scope,
            document_ids=ids,
        )

    def restore(
        self, text: T, *, entities: str | Iterable[str] | None = None, fix_particles: bool = False
    ) -> RestoredText[T]:
        """Put the originals back. A token that this tenant cannot restore stays, and is counted.

        Args:
            text: A string, or nested dicts and lists, each string of which is restored.
            entities: Restore only these types. None means all.
            fix_particles: Make a particle after a restored value fit that value, as in 이 or 가.
        """
        return self._restorer(entities, fix_particles).restore(text)

    def restore_stream(
        self,
        chunks: Iterable[str],
        *,
        entities: str | Iterable[str] | None = None,
        fix_particles: bool = False,
    ) -> Iterator[str]:
        """Restore text that arrives in chunks. Only what may be the start of a token is held back.

        Args:
            chunks: The parts of one text, cut anywhere.
            entities: Restore only these types. None means all.
            fix_particles: Make a particle after a restored value fit that value, as in 이 or 가.
        """
        return self._restorer(entities, fix_particles).stream(chunks)

    def _restorer(self, entities: str | Iterable[str] | None, fix_particles: bool) -> Restorer:
        if self.vault is None:
            raise ConfigurationError(f"Restoring needs a vault. {HOW_TO_MAKE_A_VAULT}")
        wanted = None if entities is None else resolve_entities(entities, self.policy.catalogue)
        if withheld := self.policy.never_restore:
            wanted = tuple(each for each in wanted or self.policy.catalogue if each not in withheld)
        return Restorer(self.vault, entities=wanted, fix_particles=fix_particles)

    def _known_values(self, text: str) -> list[Span]:
        if self.vault is None:
            raise ConfigurationError(f"'known_values' needs a vault. {HOW_TO_MAKE_A_VAULT}")
        entities = (self.policy.catalogue[name] for name in self.entities)
        return [
            span
            for span in stored_values(text, entities, self.vault.token_store(create=False))
            if not self.screening.leaves(text[span.start : span.end], span.entity_type)
        ]

    def _analyze(self, texts: Sequence[str]) -> list[list[Span]]:
        tokens = find_issued_tokens(texts, self.vault)
        visible = list(map(blanked, texts, tokens))
        detected: list[list[Span]] = [[] for _ in texts]
        if built_in := [entity for entity in self.entities if entity in ENTITIES]:
            detected = self._recognizer().detect(visible, built_in)
        if isinstance(self.directory, StaffList) and "PERSON" in self.entities:
            detected = list(map(with_listed_names, visible, detected, repeat(self.directory.names)))
        return [
            outside(self.screening.apply(text, spans), own, text)
            for text, spans, own in zip(visible, detected, tokens, strict=True)
        ]

    def __repr__(self) -> str:
        return f"<{type(self).__name__} policy={self.policy.name}>"


def _check_vault(policy: Policy, vault: object) -> None:
    if vault is not None:
        from presidio_ko.vault.vault import Vault

        if not isinstance(vault, Vault):
            raise ConfigurationError(f"'vault' must be a Vault object. {HOW_TO_MAKE_A_VAULT}")
    elif policy.needs_vault:
        raise ConfigurationError(f"The policy '{policy.name}' needs a vault. {HOW_TO_MAKE_A_VAULT}")


def _check_directory(policy: Policy, directory: Directory | None) -> None:
    if directory is not None:
        resolver = Resolver(directory)
        resolver.check(policy.metadata)
        for rule in policy.every_rule():
            rule.check_directory(resolver)
    elif policy.needs_directory:
        raise ConfigurationError(
            f"The policy '{policy.name}' needs a directory. {HOW_TO_GIVE_A_DIRECTORY}"
        )


def _build_recognizer(
    model: str | os.PathLike[str] | None,
    threads: int | None,
    min_score: float,
    *,
    rules_only: bool = False,
) -> "KoreanPiiRecognizer":
    from presidio_ko.recognizers.combined import KoreanPiiRecognizer

    recognizer = KoreanPiiRecognizer(model=model, threads=threads, rules_only=rules_only)
    recognizer.min_score = min_score
    return recognizer


def _checked(texts: Iterable[str]) -> Iterator[str]:
    if isinstance(texts, str):
        raise InputError("Give several texts here, such as a list, and not one string.")
    for text in texts:
        if not isinstance(text, str):
            raise InputError(f"Text must be a str, not {type(text).__name__}.")
        yield text
