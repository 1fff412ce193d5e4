"""Our own text: reading the markup of `text/README.md`, and filling its slots."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from random import Random

from presidio_ko.korean.folding import fold
from presidio_ko.ner.learning.samples import Piece, Sample
from training.shapes import SHAPED_KINDS, shaped_value
from training.values import Values

TEXT = Path(__file__).parent / "text"
ENTITY_OF_KIND = {
    **dict.fromkeys(["name", "given", "surname", "nick", "foreign", "roman", "hanja"], "PERSON"),
    **dict.fromkeys(["address", "abroad", "place", "shop"], "LOCATION"),
    **dict.fromkeys(["company", "agency", "team", "school", "club", "unit"], "ORGANIZATION"),
    **dict.fromkeys(["userid", "login"], "USER_ID"),
    "position": "POSITION",
    "birth": "DATE_OF_BIRTH",
    "age": "AGE",
    "salary": "SALARY",
    "sensitive": "SENSITIVE_ATTRIBUTE",
    "secret": "SECRET",
}
_SLOT = re.compile(r"\{([a-z]+)(?::([^{}\n]+))?\}")
_HELD_OUT_ONE_IN = 30
_KEEP_WRITTEN_VALUE = 0.3


def read_templates(*, held_out: bool = False) -> tuple[list[str], list[str]]:
    """The lines and the documents of the training split, or of the split kept out of it."""

    def read(pattern: str, separator: str) -> list[str]:
        parts = (
            part.strip()
            for path in sorted(TEXT.glob(pattern))
            for part in fold(path.read_text(encoding="utf-8")).split(separator)
        )
        return [
            part
            for part in dict.fromkeys(parts)
            if part and (zlib.crc32(part.encode()) % _HELD_OUT_ONE_IN == 0) == held_out
        ]

    return read("*.lines.txt", "\n"), read("*.docs.txt", "\n====\n")


def written_values(templates: Iterable[str]) -> dict[str, list[str]]:
    values = defaultdict(list)
    for template in templates:
        for kind, value in _SLOT.findall(template):
            if value and not (kind == "name" and " " in value):
                values[kind].append(value)
    return values


def fill(template: str, values: Values, random: Random, *, fresh: bool = True) -> Sample:
    """The template as a sample; with `fresh`, most of its values are drawn anew."""
    slots = [s for s in _SLOT.finditer(template) if s[1] in ENTITY_OF_KIND or s[1] in SHAPED_KINDS]
    chosen = _choose([(s[1], s[2]) for s in slots if s[2]], values, random) if fresh else {}
    pieces, position = [], 0
    for slot in slots:
        kind, value = slot.groups()
        if kind in SHAPED_KINDS:
            value = value or shaped_value(kind, values.draw("userid", random), random)
        elif value:
            value = chosen.get(value, value)
        else:
            value = values.whole_address(random) if kind == "address" else values.draw(kind, random)
        pieces += [Piece(template[position : slot.start()]), Piece(value, ENTITY_OF_KIND.get(kind))]
        position = slot.end()
    return Sample([*pieces, Piece(template[position:])])


def _choose(slots: list[tuple[str, str]], values: Values, random: Random) -> dict[str, str]:
    chosen: dict[str, str] = {}
    for kind, value in sorted(slots, key=lambda slot: slot[0] != "name"):
        if value in chosen or kind in SHAPED_KINDS:
            continue
        full = next((name for k, name in slots if k == "name" and value in name), None)
        if kind == "given" and full and " " not in full:
            chosen[value] = value if chosen[full] == full else chosen[full][-2:]
        elif kind == "surname" and full:
            chosen[value] = value if chosen[full] == full else chosen[full][0]
        elif random.random() < _KEEP_WRITTEN_VALUE:
            chosen[value] = value
        else:
            chosen[value] = values.replace(kind, value, random)
    return chosen
