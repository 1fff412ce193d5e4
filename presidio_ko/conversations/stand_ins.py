"""The stand-ins of one conversation, and the value that each restores to."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from presidio_ko.conversations.aliases import RESTORABLE_OPERATORS, Aliases
from presidio_ko.conversations.numbered_search import Numbered, search_for
from presidio_ko.conversations.people import People
from presidio_ko.korean.canonical import canonical
from presidio_ko.korean.name_parts import rank_after
from presidio_ko.operators.pseudonym import PERSON_LABEL, Numbers, Pseudonym, label_of
from presidio_ko.operators.rule import Rule
from presidio_ko.pipeline.core import Pipeline
from presidio_ko.spans import Span
from presidio_ko.vault.scanning import count_token_shapes
from presidio_ko.vault.tokens import Original

#: The type under which `restored` counts text that only looked like one of our stand-ins.
_QUOTED = "QUOTED_STAND_IN"
_Key = tuple[str, int]  # a label and a number


class Mention(NamedTuple):
    """A stand-in in a reply. Without an original it is unknown, or of a type that stays hidden."""

    start: int
    end: int
    original: Original | None


class StandIns:
    """Gives each value its replacement, and finds the replacements again in a reply."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline, self._policy = pipeline, pipeline.policy
        self.uses_vault = self._policy.needs_vault
        self._scope: dict[Any, Any] = {}
        self._numbers = Numbers.of(self._scope)
        self._people = People()
        self._search = search_for(
            frozenset(map(label_of, self._policy.catalogue.values())), PERSON_LABEL
        )
        #: For each numbered stand-in, the original of each form of it, the first form first.
        self._originals: dict[_Key, dict[str, Original]] = {}
        self._aliases = Aliases()
        self._operator_results: dict[tuple[Rule, str, str], str] = {}
        # What the caller's own texts hold, such as a column named 주소1, is not ours to restore.
        self._own_bare: set[_Key] = set()
        self._own_bracketed: set[_Key] = set()
        self._quoted: set[_Key] = set()

    def replacements(self, text: str, spans: Sequence[Span], rules: Sequence[Rule]) -> list[str]:
        """What stands for each of `spans` in `text`, under its rule."""
        values = [text[span.start : span.end] for span in spans]
        self._people.introduce(
            (canonical("PERSON", value), rank_after(text, span.end))
            for span, value in zip(spans, values, strict=True)
            if span.entity_type == "PERSON"
        )
        keys = [
            (rule, span.entity_type, value)
            for span, value, rule in zip(spans, values, rules, strict=True)
        ]
        self._run_operators([key for key in keys if key[0].operator != Pseudonym.NAME])
        return [
            self._operator_results[key]
            if key in self._operator_results
            else self._numbered(Original(*key[1:]), rank_after(text, span.end))
            for span, key in zip(spans, keys, strict=True)
        ]

    def already_in(self, text: str, *, may_be_ours: bool) -> list[tuple[int, int, str | None]]:
        """The stand-ins that a text of a request holds, each with its replacement if it needs one.

        A pasted document may hold an `[인물1]` that means somebody else. If that number is still
        free, it is never given. If it is taken, the pasted stand-in gets a number of its own.

        Args:
            text: A text of a request.
            may_be_ours: Whether the model or this conversation wrote the text.
        """
        found: list[tuple[int, int, str | None]] = []
        for each in self._search.find(text):
            key = (each.label, each.number)
            if not each.bracketed:
                self._own_bare.update(() if may_be_ours else [key])
                continue
            replacement = None
            if key not in self._originals:
                self._numbers.reserve(*key)
                self._own_bracketed.update(() if may_be_ours else [key])
            elif key in self._quoted or (not may_be_ours and self._original(each)):
                self._quoted.add(key)
                written = text[each.start : each.end]
                number = self._numbers.number(each.label, (_QUOTED, written))
                replacement = self._issue(each.label, number, "", Original(_QUOTED, written))
            found.append((each.start, each.end, replacement))
        found += [(*each[:2], None) for each in self._aliases.find(text, whole_only=True)]
        return sorted(found, key=lambda each: each[:2])

    def leave_words_of(self, schema: str) -> None:
        """Never take a word of `schema`, such as the choice 주소1, for a stand-in."""
        found = self._search.find(schema)
        self._own_bare.update((each.label, each.number) for each in found if not each.bracketed)

    def find(self, text: str, start: int) -> list[Mention]:
        """The stand-ins in a reply from `start` on, in order and never overlapping."""
        every = [Mention(*each) for each in self._aliases.find(text) if each[0] >= start]
        for each in self._search.find(text, start):
            if self._is_ours(each):
                every.append(Mention(each.start, each.end, self._original(each)))
        mentions: list[Mention] = []
        for mention in sorted(every, key=lambda each: (each.start, -each.end)):
            if not mentions or mention.start >= mentions[-1].end:
                mentions.append(mention)
        return mentions

    def open_from(self, text: str, start: int) -> int:
        """Where a stand-in may have begun that more text would change; else the text's length."""
        return min(self._search.open_from(text, start), self._aliases.open_from(text, start))

    def count_tokens(self, text: str) -> int:
        """How many tokens and fakes of some vault `text` holds."""
        return count_token_shapes(text)

    def _numbered(self, original: Original, rank: str) -> str:
        label = label_of(self._policy.catalogue[original.entity_type])
        spelling = canonical(original.entity_type, original.value)
        if original.entity_type != "PERSON":
            return self._issue(label, self._numbers.number(label, spelling), "", original)
        person, form = self._people.identify(spelling, rank)
        return self._issue(label, self._numbers.number(label, person), form, original)

    def _issue(self, label: str, number: int, form: str, original: Original) -> str:
        self._originals.setdefault((label, number), {}).setdefault(form, original)
        return f"[{label}{number}-{form}]" if form else f"[{label}{number}]"

    def _run_operators(self, keys: list[tuple[Rule, str, str]]) -> None:
        """Each value goes through its operator once, so even `encryption` keeps its result."""
        new = [key for key in dict.fromkeys(keys) if key not in self._operator_results]
        if not new:
            return
        results = self._pipeline.apply_many(
            [value for _, _, value in new],
            [[Span(0, len(value), entity_type, 1.0)] for _, entity_type, value in new],
            scope=self._scope,
            rule_for=lambda index, _: new[index][0],
        )
        for key, result in zip(new, results, strict=True):
            self._operator_results[key] = result.text
            original = Original(*key[1:])
            operator = result.items[0].operator if result.items else None
            if operator in RESTORABLE_OPERATORS:
                self._aliases.add(
                    result.text, operator, original, restores=self._restores(original)
                )
            # `department` falls back on a numbered stand-in for a person who is not listed.
            for each in self._search.find(result.text):
                if each.bracketed and (each.start, each.end) == (0, len(result.text)):
                    self._issue(each.label, each.number, "", original)

    def _is_ours(self, found: Numbered) -> bool:
        key = (found.label, found.number)
        if found.bracketed:
            return key in self._originals or key not in self._own_bracketed
        if key in self._own_bare:
            return False
        # An unknown 계좌번호2 is worth counting only beside a known 계좌번호1.
        is_near_miss = not found.spaced and (found.label, 1) in self._originals
        return key in self._originals or (is_near_miss and key not in self._own_bracketed)

    def _original(self, found: Numbered) -> Original | None:
        forms = self._originals.get((found.label, found.number))
        if not forms:
            return None
        # A model may make up a form, such as the surname, that was never given for this person.
        original = forms.get(found.form) or forms.get("") or next(iter(forms.values()))
        return original if self._restores(original) else None

    def _restores(self, original: Original) -> bool:
        return original.entity_type not in self._policy.never_restore
