"""A policy: what becomes of each entity type."""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from types import MappingProxyType
from typing import Annotated, Any

from pydantic import Field

from presidio_ko._support.text_files import read_values
from presidio_ko._support.validation import StrictModel, unknown, validated
from presidio_ko.entities import LEVELS, Catalogue, Entity, extended
from presidio_ko.errors import ConfigurationError
from presidio_ko.operators.rule import Rule
from presidio_ko.policy.entries import (
    FieldRule,
    field_key,
    fields_of_patterns,
    inside,
    known_entity,
    read_fields,
    read_list,
    read_rules,
)
from presidio_ko.policy.k_anonymity import KAnonymity
from presidio_ko.policy.patterns import OwnType, own_types
from presidio_ko.policy.strict_yaml import read_policy_file
from presidio_ko.results import UNRESOLVED

_PRESET_FOLDER = Path(__file__).parents[1] / "conf" / "policies"
PRESETS = tuple(sorted(path.stem for path in _PRESET_FOLDER.glob("*.yaml")))

_PLACEHOLDER = Rule("replace")


class _Content(StrictModel):
    extends: str | None = None
    operators: dict[str, Any] | None = None  # each rule is checked under its own name
    fields: dict[str, dict[str, Any] | str] | None = None
    metadata: list[str] | None = None
    allow: list[str | dict[str, Any]] | None = None
    deny: dict[str, list[str | dict[str, Any]]] | None = None
    patterns: dict[str, dict[str, Any] | str] | None = None
    keep_regions: bool | None = None
    min_score: Annotated[float, Field(ge=0, le=1, strict=True)] | None = None
    never_restore: list[str] | None = None
    k_anonymity: dict[str, Any] | None = None


class Policy:
    """Says what becomes of each type of value. Everything is checked here, before any text.

    The arguments, but for `name`, are the keys of a policy file.

    Args:
        extends: A preset whose rules apply wherever `operators` gives none.
        operators: A rule for an entity type, a level or `DEFAULT`: an operator's name, or a dict of
            its `type` and options.
        fields: For a column or key of a record: its entity type, `keep`, `drop`, or a rule.
        metadata: The directory columns whose values go into each result's `metadata`.
        allow: Values that are left as they are. `{"regex": ...}` stands for all that match it.
        deny: Values that are always hidden, by entity type. These take `{"regex": ...}` too.
        patterns: Types of your own by name, each a dict of `regex` and optionally `context` words,
            a Korean `label` and a `level`.
        keep_regions: Leave a country, province, city or district that is not part of an address.
        min_score: Ignore detected values with a lower score, from 0 to 1.
        never_restore: Entity types or levels whose stand-ins and tokens are never put back.
        k_anonymity: `k` and the `quasi` columns. A table's rows are left out unless at least `k`
            of them agree in those columns, after the other rules.
        name: What messages and reports call the policy.
    """

    def __init__(
        self,
        *,
        extends: str | None = None,
        operators: Mapping[str, Mapping[str, Any] | str] | None = None,
        fields: Mapping[str, Mapping[str, Any] | str] | None = None,
        metadata: Sequence[str] | None = None,
        allow: Iterable[str | Mapping[str, str]] | None = None,
        deny: Mapping[str, Iterable[str | Mapping[str, str]]] | None = None,
        patterns: Mapping[str, Mapping[str, Any] | str] | None = None,
        keep_regions: bool | None = None,
        min_score: float | None = None,
        never_restore: Iterable[str] | None = None,
        k_anonymity: Mapping[str, Any] | None = None,
        name: str = "custom",
    ) -> None:
        given = {
            "extends": extends,
            "operators": operators,
            "fields": fields,
            "metadata": metadata,
            "allow": allow,
            "deny": deny,
            "patterns": patterns,
            "keep_regions": keep_regions,
            "min_score": min_score,
            "never_restore": never_restore,
            "k_anonymity": k_anonymity,
        }
        content = validated(_Content, given, kind="key")
        self.name = name
        self._content = content
        #: The policy's file and the lists that it names, if it was read from one.
        self.files: tuple[Path, ...] = ()
        self.patterns: Mapping[str, OwnType] = MappingProxyType(own_types(content.patterns or {}))
        #: The entity types that this policy knows.
        self.catalogue: Catalogue = extended(each.entity for each in self.patterns.values())
        self._base = base = None if content.extends is None else _preset(content.extends)
        self._own_rules = own = read_rules(content.operators or {}, self.catalogue)
        self._rules = {entity.name: self._rule_of(entity) for entity in self.catalogue.values()}
        self.fields: Mapping[str, FieldRule] = MappingProxyType(
            fields_of_patterns(self.patterns) | read_fields(content.fields or {}, self.catalogue)
        )
        self.k_anonymity: KAnonymity | None = None
        if content.k_anonymity is not None:
            with inside("k_anonymity"):
                self.k_anonymity = validated(KAnonymity, content.k_anonymity, kind="key")
        self.keep_regions: bool = (
            bool(base and base.keep_regions) if keep_regions is None else bool(content.keep_regions)
        )
        self.min_score = content.min_score or 0.0
        inherited = base.metadata if base else ()
        self.metadata: tuple[str, ...] = tuple(
            inherited if content.metadata is None else content.metadata
        )
        if UNRESOLVED in self.metadata:
            raise ConfigurationError(f"metadata: '{UNRESOLVED}' is reserved. Rename that column.")
        self.allow, self.allow_expressions = read_list(content.allow or (), "allow")
        denied = {
            known_entity(key, self.catalogue): read_list(values, f"deny.{key}")
            for key, values in (content.deny or {}).items()
        }
        self.deny: Mapping[str, frozenset[str]] = MappingProxyType(
            {key: literals for key, (literals, _) in denied.items()}
        )
        self.deny_expressions = {key: expressions for key, (_, expressions) in denied.items()}
        withheld = {
            known_entity(key, self.catalogue, LEVELS) for key in content.never_restore or ()
        }
        self.never_restore = frozenset(
            entity.name
            for entity in self.catalogue.values()
            if {entity.name, entity.level} & withheld
        )
        named = {*own, *self.deny, *self.patterns, *(f.entity_type for f in self.fields.values())}
        #: The entity types that this policy switches on.
        self.entities = tuple(entity for entity in self.catalogue if entity in named)

    def _rule_of(self, entity: Entity) -> Rule:
        own = self._own_rules
        rule = own.get(entity.name) or own.get(entity.level) or own.get("DEFAULT")
        return rule or (self._base._rule_of(entity) if self._base else _PLACEHOLDER)

    @classmethod
    def load(cls, source: "str | os.PathLike[str] | Policy") -> "Policy":
        """Read a policy.

        Args:
            source: A preset's name or a YAML file's path. A `Policy` is returned as it is.
        """
        if isinstance(source, Policy):
            return source
        if source in PRESETS:
            return cls(extends=str(source), name=str(source))
        if not isinstance(source, str | os.PathLike):
            raise ConfigurationError("A policy is a preset's name, a file's path or a Policy.")
        path = Path(source)
        if re.fullmatch(r"[\w-]*", str(source)) and not path.is_file():
            raise unknown("preset", source, PRESETS)
        return _from_file(path)

    def rule_for(self, entity_type: str) -> Rule:
        """The rule that this policy applies to a type.

        Args:
            entity_type: A name from the policy's catalogue.
        """
        return self._rules[entity_type]

    def field(self, name: str) -> FieldRule | None:
        """The entry of `fields` for a column or key, whatever its case and spacing."""
        return self.fields.get(field_key(name))

    @property
    def needs_vault(self) -> bool:
        return any(rule.needs_vault for rule in self.every_rule())

    @cached_property
    def named_fields(self) -> frozenset[str]:
        """Every column or key that the policy names anywhere, as `field_key` spells it."""
        subjects = (rule.subject_field for rule in self.every_rule() if rule.subject_field)
        quasi = self.k_anonymity.quasi if self.k_anonymity else ()
        return frozenset(map(field_key, (*self.fields, *subjects, *quasi)))

    @cached_property
    def reshapes_tables(self) -> bool:
        """Whether it has a rule that works on columns or whole rows, and not on single values."""
        return self.k_anonymity is not None or any(rule.needs_table for rule in self.every_rule())

    @property
    def needs_directory(self) -> bool:
        return bool(self.metadata) or any(rule.needs_directory for rule in self.every_rule())

    def every_rule(self) -> list[Rule]:
        return [*self._rules.values(), *(each.rule for each in self.fields.values() if each.rule)]

    @cached_property
    def fingerprint(self) -> str:
        """A SHA-256 of what the policy does, whatever its name, order or layout."""
        content = {
            "operators": {entity: rule.to_dict() for entity, rule in self._rules.items()},
            "fields": {
                name: [field.entity_type, field.rule and field.rule.to_dict()]
                for name, field in self.fields.items()
            },
            "opt_in": [entity for entity in self.entities if self.catalogue[entity].opt_in],
            "metadata": self.metadata,
            "allow": sorted(self.allow),
            "deny": {entity: sorted(values) for entity, values in self.deny.items()},
        }
        later_keys = {
            "allow_regex": sorted(each.source for each in self.allow_expressions),
            "deny_regex": sorted(
                (entity, each.source)
                for entity, expressions in self.deny_expressions.items()
                for each in expressions
            ),
            "patterns": {name: each.to_dict() for name, each in self.patterns.items()},
            "keep_regions": self.keep_regions,
            "min_score": self.min_score,
            "k_anonymity": self.k_anonymity and dict(self.k_anonymity),
        }
        # A key that is not used is left out, so that adding keys changes no policy's fingerprint.
        content |= {key: value for key, value in later_keys.items() if value}
        # Only a Python object given as an option, such as a function, needs `repr`.
        return hashlib.sha256(
            json.dumps(content, sort_keys=True, default=repr).encode()
        ).hexdigest()

    def __reduce__(self) -> tuple[Any, ...]:
        build = partial(type(self), **dict(self._content), name=self.name)
        return build, (), {"files": self.files}

    def __repr__(self) -> str:
        return f"<Policy {self.name}>"


def _preset(name: str) -> Policy:
    if name not in PRESETS:
        raise unknown("preset", name, PRESETS)
    return _from_file(_PRESET_FOLDER / f"{name}.yaml")


def _from_file(path: Path) -> Policy:
    content, files = read_policy_file(path), [path]
    with inside(f"Policy {path}"):
        if content.get("extends", "") is None:
            raise ConfigurationError("'extends' is empty. Name a preset, or remove the key.")
        if "allow" in content:
            content["allow"] = _listed(content["allow"], files)
        if isinstance(deny := content.get("deny"), dict):
            content["deny"] = {key: _listed(values, files) for key, values in deny.items()}
        elif deny is not None:
            raise ConfigurationError("'deny' lists values by entity, as in deny: {PERSON: [...]}.")
        policy = Policy(**dict(validated(_Content, content, kind="key")), name=path.stem)
    policy.files = tuple(each.absolute() for each in files)
    return policy


def _listed(values: object, files: list[Path]) -> object:
    """The values of a list. One that names a file, beside `files[0]`, adds it to `files`."""
    if isinstance(values, dict) and list(values) == ["file"]:
        files.append(files[0].parent / str(values["file"]))
        return read_values(files[-1], "list")
    return [value for value in values if value is not None] if isinstance(values, list) else values
