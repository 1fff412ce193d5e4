"""Deciding the edits of a request, so that its passages read as one document."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from presidio_ko.conversations.hidden_values import HiddenValues
from presidio_ko.conversations.passage_reading import Reading, Segment
from presidio_ko.conversations.request_texts import Passage
from presidio_ko.conversations.stand_ins import StandIns
from presidio_ko.formats.editing import Edit
from presidio_ko.operators.rule import Rule
from presidio_ko.pipeline.issued_tokens import outside
from presidio_ko.policy import Policy
from presidio_ko.spans import Span, settle
from presidio_ko.vault.scanning import Found

#: The stand-ins that a text already holds, each with its replacement if it needs one.
_Present = list[tuple[int, int, str | None]]


class _Draft(NamedTuple):
    """A segment after the first pass."""

    segment: Segment
    by_model: bool
    present: _Present
    detected: list[Span]
    #: The mentions of known values, and how many values were known then.
    known: list[Span]
    values: int
    edits: list[Edit]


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
        drafts: list[list[_Draft]] = []
        waiting: defaultdict[str, list[_Draft]] = defaultdict(list)
        for reading in readings:
            drafts.append([])
            for segment in reading.segments:
                drafts[-1].append(draft := self._draft(segment, reading.passage, sent))
                # An earlier 김 대리 may need a number of its own once a 김 is known. If it waited
                # for the second pass, that number would grow with every later person.
                for surname in sorted(waiting.keys() & self._values.surnames):
                    for earlier in waiting.pop(surname):
                        self._with_later_values(earlier)
                for surname in self._values.unknown_surnames(segment.text):
                    waiting[surname].append(draft)
        return [list(map(self._with_later_values, of_passage)) for of_passage in drafts]

    def _draft(self, segment: Segment, passage: Passage, sent: Collection[str]) -> _Draft:
        text = segment.text
        may_be_ours = passage.by_model or passage.text in sent
        present = self._stand_ins.already_in(text, may_be_ours=may_be_ours)
        detected = [span for span in segment.spans if self._rule(segment, span).operator != "keep"]
        detected = _outside(detected, present, text)
        self._learn(text, detected)
        known = self._values.find(text, by_model=passage.by_model)
        values = len(self._values)
        edits = self._edits(segment, present, detected, known)
        return _Draft(segment, passage.by_model, present, detected, known, values, edits)

    def _with_later_values(self, draft: _Draft) -> list[Edit]:
        if draft.values == len(self._values):
            return draft.edits
        known = self._values.find(draft.segment.text, by_model=draft.by_model)
        if known == draft.known:
            return draft.edits
        return self._edits(draft.segment, draft.present, draft.detected, known)

    def _edits(
        self, segment: Segment, present: _Present, detected: list[Span], known: list[Span]
    ) -> list[Edit]:
        text = segment.text
        spans = settle([*detected, *_outside(known, present, text)], text, self._policy.catalogue)
        self._learn(text, spans)

        placed = self._placed.setdefault(text, {})
        keys = [(span.start, span.end, self._rule(segment, span)) for span in spans]
        if new := {key: span for key, span in zip(keys, spans, strict=True) if key not in placed}:
            rules = [rule for _, _, rule in new]
            replacements = self._stand_ins.replacements(text, list(new.values()), rules)
            placed.update(zip(new, replacements, strict=True))
        quoted = [Edit(start, end, other) for start, end, other in present if other]
        return sorted([*quoted, *(Edit(*key[:2], placed[key]) for key in keys)])

    def _learn(self, text: str, spans: list[Span]) -> None:
        for span in spans:
            self._values.add(text[span.start : span.end], span.entity_type)

    def _rule(self, segment: Segment, span: Span) -> Rule:
        return segment.rule or self._policy.rule_for(span.entity_type)


def _outside(spans: list[Span], present: _Present, text: str) -> list[Span]:
    return outside(spans, [Found(start, end) for start, end, _ in present], text)
