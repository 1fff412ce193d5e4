"""Build the list of ordinary words: `python -m training.ordinary_words DATA`.

It holds the stems of two to four syllables that public text often uses with a particle, less the
names of people.
"""

import re
import sys
from collections import Counter
from pathlib import Path

from training.klue import entity_forms

_TARGET = Path(__file__).parents[1] / "presidio_ko" / "korean" / "ordinary_words.txt"
_WORD = re.compile(
    r"(?<![가-힣])([가-힣]{2,4}?)(?:은|는|이|가|을|를|의|에|에서|도|으로|로|과|와|한|하게|하고|)(?![가-힣])"
)
_LEAST_COUNT = 6


def main(data: Path) -> None:
    counts = Counter[str]()
    for path in sorted((data / "text").glob("*.txt")):
        # Film reviews are full of actors' names.
        if path.stem != "nsmc":
            counts.update(_WORD.findall(path.read_text(encoding="utf-8")))
    people = {form for form in entity_forms(data, "PS_NAME") if form[2:]}
    words = sorted(w for w, count in counts.items() if count >= _LEAST_COUNT and w not in people)
    _TARGET.write_text("\n".join(words) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
