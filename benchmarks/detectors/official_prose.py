"""Two sets made from the tenth of the rulings and regulations that training leaves out."""

import re
from pathlib import Path

from faker import Faker

from presidio_ko.evaluation.gold import LabelledText
from presidio_ko.korean.hangul import final_class
from presidio_ko.spans import Span
from training.real_lines import split

_HIDDEN_NAME = re.compile(r"(?<![가-힣○□△])[가-힣](?:○○|○[가-힣])(?![○□△])")
# These lines may hold a real name, which would have no gold span.
_MAY_NAME_SOMEBODY = re.compile(r"변호사|재판관|법무관|성\s*명|대표자|보유자")
_LINES_PER_TEXT = 10
_REGULATION_LINES = 3000


def filled_rulings(data: Path) -> list[LabelledText]:
    """Lines of rulings with Faker's names where the court hid a name. Training uses other lists."""
    faker = Faker("ko_KR")
    faker.seed_instance(0)
    documents = []
    for number, line in enumerate(split(data, "rulings")[1]):
        if _HIDDEN_NAME.search(line) and not _MAY_NAME_SOMEBODY.search(line):
            names: dict[str, str] = {}
            text, spans = line, []
            for hidden in _HIDDEN_NAME.finditer(line):
                name = names.setdefault(hidden[0], _name_like(hidden[0], faker))
                text = text[: hidden.start()] + name + text[hidden.end() :]
                spans.append(Span(*hidden.span(), "PERSON", 1.0))
            documents.append(LabelledText(f"ruling-{number}", text, spans))
    return documents


def regulations(data: Path) -> list[LabelledText]:
    """Stretches of regulations, which are taken to name nobody."""
    lines = [line for line in split(data, "regulations")[1] if not _MAY_NAME_SOMEBODY.search(line)]
    return [
        LabelledText(f"regulation-{start}", "\n".join(lines[start : start + _LINES_PER_TEXT]), [])
        for start in range(0, _REGULATION_LINES, _LINES_PER_TEXT)
    ]


def _name_like(hidden: str, faker: Faker) -> str:
    """A name of three syllables that the particle after `hidden` agrees with."""
    while True:
        name = faker.name()
        if len(name) == len(hidden) and final_class(hidden) in (None, final_class(name)):
            return name
