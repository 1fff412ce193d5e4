"""`pseudonym`: `[인물1]`, `[인물2]`, by first mention in a document."""

from presidio_ko.entities import Entity
from presidio_ko.korean.canonical import canonical
from presidio_ko.operators.base import Context, NoOptions, Strategy


class Pseudonym(Strategy[NoOptions]):
    NAME = "pseudonym"
    OPTIONS = NoOptions

    def replace(self, value: str, options: NoOptions, context: Context) -> str:
        return pseudonym(value, context)


def pseudonym(value: str, context: Context) -> str:
    """The value's number in its document, or the mark where there is no document."""
    if context.scope is None:
        return mark(context.entity)
    label = "인물" if context.entity_type == "PERSON" else context.entity.korean_label
    # A tuple, so that no key of a scope that came as JSON can be it.
    numbers = context.scope.setdefault((Pseudonym.NAME, label), {})
    number = numbers.setdefault(canonical(context.entity_type, value), len(numbers) + 1)
    return f"[{label}{number}]"


def mark(entity: Entity) -> str:
    """A stand-in that names the type alone, such as `[이름 보호]`."""
    return f"[{entity.korean_label} 보호]"
