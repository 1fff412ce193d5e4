"""Build the list of road names: `python -m training.road_names DATA`.

It holds the gazetteers' roads of three syllables or more that end in 로, less the ordinary words.
"""

import re
import sys
from pathlib import Path

from presidio_ko.korean.words import is_ordinary_word

_TARGET = Path(__file__).parents[1] / "presidio_ko" / "korean" / "road_names.txt"
_SOURCES = ("road-names.txt", "public-place-addresses.tsv")
# Famous enough to pass for ordinary words, or missing from the sample.
_WELL_KNOWN = ("종로", "대학로", "세종대로")
_ROAD = re.compile(r"(?<!\S)[가-힣]{2,12}로(?![가-힣])")


def main(data: Path) -> None:
    text = "\n".join((data / "gazetteers" / name).read_text("utf-8") for name in _SOURCES)
    roads = {name for name in _ROAD.findall(text) if not is_ordinary_word(name)}
    names = sorted(roads.union(_WELL_KNOWN))
    _TARGET.write_text("\n".join(names) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
