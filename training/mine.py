"""List unlabelled sentences in which a model finds something, to be checked and labelled.

`python -m training.mine DATA MODEL SOURCE:COUNT...` prints a JSON line for each.
"""

import json
import sys
from pathlib import Path
from random import Random

from presidio_ko.ner.tagger import load_tagger
from training.real_lines import read_labels, sentences


def main(data: Path, model: Path, draws: list[str]) -> None:
    tagger, labelled = load_tagger(model), read_labels()
    for source, count in (draw.split(":") for draw in draws):
        positions = [
            position
            for position in sentences(data, source)
            if position not in labelled and 5 <= position.end - position.start <= 110
        ]
        positions = Random(len(labelled)).sample(positions, min(int(count), len(positions)))
        texts = [position.read(data) for position in positions]
        for position, text, spans in zip(positions, texts, tagger.tag(texts), strict=True):
            if spans:
                row = {"position": position, "text": text, "spans": spans}
                print(json.dumps(row, ensure_ascii=False))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
