"""Deciding the edits of a request, so that its passages read as one document."""

from collections.abc import Collection, Sequence

from presidio_ko.conversations.hidden_values import HiddenValues
from presidio_ko.conversations.passage_reading import Reading, Segment
from presidio_ko.conversations.stand_ins import StandIns
from presidio_ko.formats.editing import Edit
from presidio_ko.operators.rule import Rule
from presidio_ko.pipeline.issued_tokens import outside
from presidio_ko.policy import Policy
from presidio_ko.spans import Span, settle
from presidio_ko.vault.scanning import Found


class Hider:
    """Replaces what was detected in a passage, and what is known from any other passage."""

    def __init__(self, policy: Policy, stand_ins: StandIns) -> None:
        self._policy, self._stand_ins = policy, stand_ins
        self._values = HiddenValues()
        # 민준 씨 keeps the stand-in that it first got in a text, even after a second 민준 appears.
        self._placed: dict[str, dict[tuple[int, int, Rule], str]] = {}

    def has_seen(self, text: str) -> bool:
        """Whether `text` was part of an earlier request."""
        return text in self._placed

    def edits(self, readings: Sequence[Reading], sent: Collection[str]) -> list[list[list[Edit]]]:
        """The edits of each segment of each of `readings`.

        Numbers are given in a first pass, which knows only what came before. So they stay the same
        when a history is read again with more messages. A second pass then hides, in the earlier
        passages, the values that were found later.

        Args:
            readings: The passages of one request, in order.
            sent: The texts that this conversation has returned. Their stand-ins are its own.
        """
        segments = [
            (segment, each.passage.by_model, each.passage.by_model or each.passage.text in sent)
            for each in readings
            for segment in each.segments
        ]
        first = []
        for segment, by_model, may_be_ours in segments:
            present = self._stand_ins.already_in(segment.text, may_be_ours=may_be_ours)
            first.append((present, self._edits(segment, by_model, present), len(self._values)))
        edits = (
            found if known == len(self._values) else self._edits(segment, by_model, present)
            for (segment, by_model, _), (present, found, known) in zip(segments, first, strict=True)
        )
        return [[next(edits) for _ in reading.segments] for reading in readings]

    def _edits(
        self, segment: Segment, by_model: bool, present: list[tuple[int, int, str | None]]
    ) -> list[Edit]:
        text = segment.text
        stand_ins = [Found(start, end) for start, end, _ in present]
        detected = [span for span in segment.spans if self._rule(segment, span).operator != "keep"]
        detected = outside(detected, stand_ins, text)
        for span in detected:
            self._values.add(text[span.start : span.end], span.entity_type)
        known = outside(self._values.find(text, by_model=by_model), stand_ins, text)
        spans = settle([*detected, *known], text, self._policy.catalogue)
        for span in spans:
            self._values.add(text[span.start : span.end], span.entity_type)

        placed = self._placed.setdefault(text, {})
        keys = [(span.start, span.end, self._rule(segment, span)) for span in spans]
        if new := {key: span for key, span in zip(keys, spans, strict=True) if key not in placed}:
            rules = [rule for _, _, rule in new]
            replacements = self._stand_ins.replacements(text, list(new.values()), rules)
            placed.update(zip(new, replacements, strict=True))
        quoted = [Edit(start, end, other) for start, end, other in present if other]
        return sorted([*quoted, *(Edit(*key[:2], placed[key]) for key in keys)])

    def _rule(self, segment: Segment, span: Span) -> Rule:
        return segment.rule or self._policy.rule_for(span.entity_type)
