"""A shortcut for tables in which the header tells what every cell is.

It gives what `Anonymizer` would, but works down a column, and builds no piece, finding or edit.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from presidio_ko.formats import shapes
from presidio_ko.formats.columns import Column
from presidio_ko.formats.editors import Anonymizer
from presidio_ko.formats.piece_detection import findings_by_column
from presidio_ko.operators.base import REMOVED, Context
from presidio_ko.operators.rule import Rule
from presidio_ko.pipeline.core import Pipeline
from presidio_ko.pipeline.issued_tokens import find_issued_tokens

_REMEMBERED_CELLS = 4096


class ColumnAnonymizer(Anonymizer):
    """An `Anonymizer` that a format may also hand whole columns."""

    def __init__(self, pipeline: Pipeline) -> None:
        super().__init__(pipeline)
        self._appliers: dict[tuple[Rule, str], Callable[[str], object]] = {}

    def replace_columns(
        self, columns: Sequence[Column], cells: Sequence[Sequence[str]]
    ) -> list[Sequence[str]] | None:
        """The new cells of each of `columns`, given its `cells` in some rows.

        With None nothing was done, and the rows must be edited piece by piece. That is so if any
        cell needs a scan, since it may repeat a value of another cell.
        """
        rules = [self._rule(column) for column in columns]
        if not all(map(_needs_only_the_value, rules)):
            return None
        hits = []
        for column, texts in zip(columns, cells, strict=True):
            if (rows := self._rows_with_values(column, texts)) is None:
                return None
            hits.append(rows)
        if any(any(find_issued_tokens(texts, self._pipeline.vault)) for texts in cells):
            return None
        return list(map(self._replaced, columns, rules, cells, hits))

    def _rule(self, column: Column) -> Rule | None:
        if column.entity is None:
            return None
        return column.rule or self._pipeline.policy.rule_for(column.entity)

    def _rows_with_values(self, column: Column, texts: Sequence[str]) -> Sequence[int] | None:
        """The rows whose cell is one whole value, or None if any cell needs a closer look."""
        policy, entity = self._pipeline.policy, column.entity
        joined = "".join(texts)
        # Brackets may be JSON, a formula or a stand-in whose number is taken.
        if not column.keep and ("[" in joined or "{" in joined or "=" in joined or "@(" in joined):
            return None
        has_exceptions = policy.allow or policy.allow_expressions or policy.keep_regions
        is_sure = not (column.doubtful or column.inferred or has_exceptions)
        if entity and is_sure and shapes.are_whole_values(texts, entity):
            return range(len(texts))
        rows = []
        for row, text in enumerate(texts):
            findings = findings_by_column(self._pipeline, text, column)
            if findings is None or (findings and findings[0][:2] != (0, len(text))):
                return None
            if findings:
                rows.append(row)
        return rows

    def _replaced(
        self, column: Column, rule: Rule | None, texts: Sequence[str], rows: Sequence[int]
    ) -> Sequence[str]:
        counts, entity = self.table.of(column), column.entity
        counts.values += sum(map(bool, map(str.strip, texts)))
        if not (rule and entity and rows):
            return texts
        counts.found[entity] += len(rows)
        self.counts[entity] += len(rows)
        if rule.operator == "keep":
            return texts
        new, apply = list(texts), self._applier(rule, entity)
        for row in rows:
            value = texts[row]
            if value.removesuffix(".0").isdecimal() and not rule.reads_every_cell:
                value = shapes.with_leading_zeros(value, entity)
            result = apply(value)
            new[row] = result if isinstance(result, str) else REMOVED
        counts.removed += new.count(REMOVED)
        return new

    def _applier(self, rule: Rule, entity: str) -> Callable[[str], object]:
        """Applies `rule` to a cell. Ages and amounts repeat, so their results are remembered."""
        if (rule, entity) not in self._appliers:
            context = Context(entity, self._scope, None, catalogue=self._pipeline.policy.catalogue)
            apply = partial(rule.apply, context=context)
            remembers = rule.reads_every_cell
            self._appliers[rule, entity] = (
                lru_cache(_REMEMBERED_CELLS)(apply) if remembers else apply
            )
        return self._appliers[rule, entity]


def _needs_only_the_value(rule: Rule | None) -> bool:
    """Tokens are stored a batch at a time, and pseudonyms are numbered in reading order."""
    if rule is None:
        return True
    return not (rule.needs_vault or rule.needs_directory or rule.operator == "pseudonym")
