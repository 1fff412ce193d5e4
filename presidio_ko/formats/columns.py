"""What a field's name and the policy say about the values under it."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

from presidio_ko.entities import ENTITIES
from presidio_ko.korean.field_names import NOT_PERSONAL, ROLE, kind_of_field
from presidio_ko.korean.folding import fold
from presidio_ko.operators.rule import Rule
from presidio_ko.policy import Policy

SEARCH_TOKEN_SUFFIX = "_search_token"
_LONGEST_LABEL, _LONGEST_KEY = 64, 500
# Keys that say nothing alone, as in {"phone": {"home": ...}}.
_PART_OF_PARENT = re.compile(
    r"""(?i)number|num|no|value|full|first|middle|last|given|family|ko|en|home|work|office|primary
    |secondary|main|detail|road|jibun|line_?\d|city|district|year|month|day|date
    |번호|값|한글|영문|한자|자택|집|상세|도로명|지번|앞자리|뒷자리|년|연도|월|일""",
    re.VERBOSE,
)
_NAMES_THE_VALUE = ("name", "key", "field", "label", "type", "항목", "항목명", "구분")
_THE_VALUE = ("value", "val", "값", "내용")


@dataclass(frozen=True, eq=False)
class Column:
    #: Put before a value when it is scanned, as context.
    label: str = ""
    entity: str | None = None
    #: 담당자 may be a team and `name` a product, so only what looks like a person's name is one.
    doubtful: bool = False
    #: The policy binds the field, so every value is hidden, whatever its shape.
    bound: bool = False
    rule: Rule | None = None
    keep: bool = False
    search_token: bool = False
    #: 금액, 가입일: a plain amount or date here is what the name says.
    impersonal: bool = False
    #: False for markup, which is only searched for values that were found elsewhere.
    scanned: bool = True


AUTHOR = Column(entity="PERSON", bound=True)
KEPT = Column(keep=True)
MARKUP = Column(scanned=False)


class Columns:
    def __init__(self, policy: Policy, entities: Collection[str]) -> None:
        self.policy, self._entities = policy, entities
        self._finds_figures = bool({"DATE_TIME", "SALARY"}.intersection(entities))
        # Bounded, since a stream may use identifiers as keys.
        self.of = lru_cache(maxsize=4096)(self._of)

    def names_a_field(self, text: str) -> bool:
        """Whether `text` would mean something as a header, whichever entities are switched on."""
        return len(text) <= _LONGEST_LABEL and bool(self.policy.field(text) or kind_of(text))

    def label_in(self, key: str, value: object) -> str | None:
        """The field that an entry names for its neighbour, as in {"name": "휴대폰", "value": …}."""
        if key.lower() in _NAMES_THE_VALUE and isinstance(value, str):
            return value if self.names_a_field(value) else None
        return None

    def of_entry(self, path: tuple[str, ...], label: str | None) -> Column:
        """The column of a key, in an object where an earlier entry may have given a `label`."""
        column = self.of(*path)
        if label and path[-1].lower() in _THE_VALUE and not (column.keep or column.entity):
            return self.of(*path, label)
        return column

    def _of(self, *path: str) -> Column:
        """The column of a header, or of a key below its parent keys."""
        path = tuple(key[-_LONGEST_KEY:] for key in path)
        name = path[-1]
        if name.endswith(SEARCH_TOKEN_SUFFIX):
            return Column()  # its last word would make it a secret
        label = " ".join(name.split()) if len(name) <= _LONGEST_LABEL else ""
        kind = kind_of(name)
        if kind is None and len(path) > 1 and _PART_OF_PARENT.fullmatch(name):
            kind, label = kind_of(path[-2]), path[-2][:_LONGEST_LABEL]
        entity = "PERSON" if kind == ROLE else kind if kind in ENTITIES else None

        entries = map(self.policy.field, (".".join(path), *reversed(path)))
        if entry := next(filter(None, entries), None):
            if entry.keep:
                return KEPT
            entity = entry.entity_type or entity or "GENERIC_ID"
            rule = entry.rule or self.policy.rule_for(entity)
            return Column(label, entity, bound=True, rule=rule, search_token=rule.search_token)
        if entity is None or entity not in self._entities:
            return Column(label, impersonal=kind == NOT_PERSONAL and not self._finds_figures)
        doubtful = kind == ROLE or label.lower() == "name"
        return Column(
            "" if label.lower() == "name" else label,
            entity,
            doubtful=doubtful,
            search_token=self.policy.rule_for(entity).search_token,
        )


def kind_of(name: str) -> str | None:
    return kind_of_field(fold(name).strip()) if len(name) <= _LONGEST_LABEL else None
