"""Train the bundled model: `python -m training DATA RUN`."""

import argparse
import logging
from pathlib import Path
from random import Random

from presidio_ko.ner.convert import convert_model
from training.backbone import build_backbone
from training.corpus import Corpus
from training.fit import fit


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("data", type=Path, help="folder with train/, text/ and gazetteers/")
    parser.add_argument("run", type=Path, help="folder for the checkpoint and the ONNX model")
    parser.add_argument("--start", type=Path, help="checkpoint to continue from")
    parser.add_argument("--steps", type=int, default=9300)
    parser.add_argument("--rate", type=float, default=1.5e-4)
    parser.add_argument("--layers", type=int, default=8)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")

    corpus = Corpus(options.data)
    start = options.start
    if start is None:
        start, random = options.run / "backbone", Random(options.seed)
        build_backbone(corpus.epoch(random) + corpus.epoch(random), options.layers, start)
    checkpoint = options.run / "checkpoint"
    fit(corpus, start, checkpoint, steps=options.steps, rate=options.rate, seed=options.seed)
    print(convert_model(str(checkpoint), options.run / "model"))


if __name__ == "__main__":
    main()
