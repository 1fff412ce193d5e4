"""What a field's name and the policy say about the values under it."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import lru_cache

from presidio_ko.entities import ENTITIES
from presidio_ko.korean.field_names import NOT_PERSONAL, ROLE, kind_of_field
from presidio_ko.korean.folding import fold
from presidio_ko.operators.rule import Rule
from presidio_ko.policy.entries import field_key
from presidio_ko.policy.policy import Policy

SEARCH_TOKEN_SUFFIX = "_search_token"
_LONGEST_LABEL, _LONGEST_KEY = 64, 500
# Keys that say nothing by themselves, so the key above them decides: {"phone": {"home": ...}}.
_PART_OF_PARENT = re.compile(
    r"""(?i)number|num|no|value|full|first|middle|last|given|family|ko|en|home|work|office|primary
    |secondary|main|detail|road|jibun|line_?\d|city|district|year|month|day|date
    |mid|front|back|current|confirm
    |old|new|before|after|raw|formatted
    |번호|값|한글|영문|한자|자택|집|상세|도로명|지번|앞자리|뒷자리|년|연도|월|일|변경[ ]?[전후]""",
    re.VERBOSE,
)
# Below `name`, these show that it is a person's, as in HL7's and FHIR's patient records.
_PARTS_OF_A_NAME = ("given", "family", "first", "middle", "last")
# A number under such a name identifies a person only in a table of people.
_OWN_NUMBER = re.compile(
    r"""(?i)(?:병원|원내|원무|외래|입원)?(?:등록|고유|식별|개인|진료|진찰권?|병원|원내|대상자|수진자
    |수검자|연구대상자|피험자|교인|원아|수강생)(?:번호|no|id)
    |reg(?:istration)?(?:no|num|number|id)|(?:pt|pat|unit|hosp(?:ital)?|subject)(?:no|id)|pid""",
    re.VERBOSE,
)
_OF_A_PERSON = ("PERSON", "DATE_OF_BIRTH", "KR_RRN", "SENSITIVE_ATTRIBUTE", "AGE", ROLE)
_NOT_A_LETTER = re.compile(r"[\W_]")


class Scan(Enum):
    """Which detectors read a text. Each kind is also searched for values found elsewhere."""

    #: Text that a person wrote: the rules and the model.
    TEXT = auto()
    #: A value that a person entered but that is no language, such as a link: the rules.
    RULES = auto()
    #: Keys, ids and code that a program reads: only what a rule finds firmly.
    FIRM = auto()
    #: Sizes, fonts and other layout: no detector.
    NONE = auto()


@dataclass(frozen=True, eq=False)
class Column:
    """How the values of one field are read."""

    #: The field's name. It is put before a value as context when the value is scanned.
    label: str = ""
    entity: str | None = None
    #: 담당자 may be a team and `name` a product, so only what looks like a person's name is one.
    doubtful: bool = False
    #: The policy binds the field, so every value is hidden, whatever its shape.
    bound: bool = False
    rule: Rule | None = None
    keep: bool = False
    search_token: bool = False
    #: The name says that a plain amount or date here is no personal data, as 금액 and 가입일 do.
    impersonal: bool = False
    scan: Scan = Scan.TEXT
    #: The type was inferred from other fields, so a rule that knows the value has the last word.
    inferred: bool = False
    #: Its cells are measurements or categories, so the same text elsewhere is no trace of them.
    common: bool = False
    #: The header or key as it is written, for the account of a table.
    name: str = field(default="", repr=False)

    @property
    def dropped(self) -> bool:
        """Whether the policy leaves the field out."""
        return self.rule is not None and self.rule.operator == "drop"


AUTHOR = Column(entity="PERSON", bound=True)
KEPT = Column(keep=True)
ENTERED = Column(scan=Scan.RULES)
CODE = Column(scan=Scan.FIRM)
MARKUP = Column(scan=Scan.NONE)


class Columns:
    """Gives the `Column` for a field's name, under one policy and one set of entity types."""

    def __init__(self, policy: Policy, entities: Collection[str]) -> None:
        self.policy, self._entities = policy, entities
        self._finds_figures = bool({"DATE_TIME", "SALARY"}.intersection(entities))
        # The caches are bounded, since a stream may use identifiers as keys.
        self.of = lru_cache(maxsize=4096)(self._of)
        self._as_own_number = lru_cache(maxsize=256)(self._own_number)

    def names_a_field(self, text: str) -> bool:
        """Whether `text` would mean something as a header, whichever entities are switched on."""
        return len(text) <= _LONGEST_LABEL and bool(
            field_key(text) in self.policy.named_fields or kind_of(text) or is_own_number(text)
        )

    def among(self, neighbours: Iterable[str], *path: str) -> Column:
        """The column of `path`, given the names of the other fields of its table or record.

        등록번호 beside 환자명 is a patient's number. Beside 도서명 it is a book's.
        """
        column = self.of(*path)
        if column.entity or column.keep or not is_own_number(path[-1]):
            return column
        is_personal = any(kind_of(name) in _OF_A_PERSON for name in neighbours)
        return self._as_own_number(column) if is_personal else column

    def _own_number(self, column: Column) -> Column:
        if "GENERIC_ID" not in self._entities:
            return column
        search_token = self.policy.rule_for("GENERIC_ID").search_token
        return replace(
            column, entity="GENERIC_ID", scan=Scan.RULES, inferred=True, search_token=search_token
        )

    def _of(self, *path: str) -> Column:
        """The column of a header, or of a key below its parent keys."""
        return replace(self._unnamed(path), name=path[-1][:_LONGEST_KEY])

    def _unnamed(self, path: tuple[str, ...]) -> Column:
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
            is_typed = bool(entry.entity_type or entity or is_own_number(name))
            entity = entry.entity_type or entity or "GENERIC_ID"
            rule = entry.rule or self.policy.rule_for(entity)
            common = rule.reads_every_cell and not is_typed
            return Column(
                label, entity, bound=True, rule=rule, search_token=rule.search_token, common=common
            )
        if entity is None or entity not in self._entities:
            return Column(label, impersonal=kind == NOT_PERSONAL and not self._finds_figures)
        is_bare_name = label.lower() == "name" and name.lower() not in _PARTS_OF_A_NAME
        doubtful = kind == ROLE or is_bare_name
        return Column(
            "" if label.lower() == "name" else label,
            entity,
            doubtful=doubtful,
            search_token=self.policy.rule_for(entity).search_token,
        )


@lru_cache(maxsize=4096)
def _kind_of(name: str) -> str | None:
    return kind_of_field(fold(name).strip())


def kind_of(name: str) -> str | None:
    """The entity type or other kind of field that `name` stands for, if any."""
    return _kind_of(name) if len(name) <= _LONGEST_LABEL else None


@lru_cache(maxsize=4096)
def is_own_number(name: str) -> bool:
    """Whether `name` is like 등록번호, which may number a person or a thing."""
    return _OWN_NUMBER.fullmatch(_NOT_A_LETTER.sub("", fold(name[:_LONGEST_LABEL]))) is not None


@lru_cache(maxsize=4096)
def read_by(scan: Scan, column: Column) -> Column:
    """`column`, with its values given to the detectors that `scan` names."""
    return replace(column, scan=scan)
