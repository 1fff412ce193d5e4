"""Train the bundled model from nothing: `python -m training DATA RUN`."""

import argparse
import json
import logging
import time
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np
import torch

from presidio_ko.ner.features import FEATURE_SIZES, Lexicon
from presidio_ko.ner.learning.architecture import CharacterNetwork
from presidio_ko.ner.learning.batches import batches
from presidio_ko.ner.learning.optimizing import Learner, label_loss
from presidio_ko.ner.learning.samples import TAGS, Sample
from presidio_ko.ner.learning.saving import save_model
from presidio_ko.ner.learning.tuning import REHEARSAL
from training.corpus import Corpus
from training.word_vectors import word_vectors

logger = logging.getLogger(__name__)
_BATCHES_PER_STEP = 2
_REPORT_EVERY = 200


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("data", type=Path, help="folder with train/, text/ and gazetteers/")
    parser.add_argument("run", type=Path, help="folder for the checkpoint and the model")
    parser.add_argument("--steps", type=int, default=3600)
    parser.add_argument("--rate", type=float, default=3e-3)
    parser.add_argument("--width", type=int, default=192)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    torch.manual_seed(options.seed)
    random = Random(options.seed)
    options.run.mkdir(parents=True, exist_ok=True)

    texts = sorted((options.data / "text").glob("*.txt"))
    words, vectors = word_vectors(
        line for path in texts for line in path.read_text(encoding="utf-8").split("\n")
    )
    corpus = Corpus(options.data, words, vectors)
    lexicon = Lexicon(_characters(corpus.epoch(random)), words, corpus.values.given_names_by_rank())
    network = CharacterNetwork(vectors, options.width, len(TAGS))
    learner = Learner(network, options.rate, from_nothing=True)
    held_out = list(batches(corpus.held_out(), lexicon, None))
    stream = batches(_endless(corpus, random), lexicon, np.random.default_rng(options.seed))
    began, losses = time.monotonic(), []
    for step in range(1, options.steps + 1):
        of_step = (label_loss(network, batch) for batch in islice(stream, _BATCHES_PER_STEP))
        losses.append(learner.step(of_step, step / (options.steps + 1)))
        if step % _REPORT_EVERY == 0:
            with torch.no_grad():
                held_out_loss = np.mean([label_loss(network.eval(), batch) for batch in held_out])
            report = (step, np.mean(losses[-_REPORT_EVERY:]), held_out_loss)
            logger.info("step %d: loss %.4f, held out %.4f", *report)
            torch.save(network.train().state_dict(), options.run / "checkpoint.pt")
    model = options.run / "model"
    save_model(network, lexicon, islice(stream, 8), model)
    rehearsal = json.dumps(corpus.rehearsal(random), ensure_ascii=False, indent=0)
    (model / REHEARSAL).write_text(rehearsal + "\n", encoding="utf-8")
    logger.info("Wrote %s after %.0f minutes of training", model, (time.monotonic() - began) / 60)


def _characters(samples: list[Sample]) -> str:
    """The characters that get a vector of their own. Others are known by their parts or kind."""
    counts = Counter(c for sample in samples for c in sample.text if c < "\uffff" and c.strip())
    return "".join(
        c for c, count in counts.most_common(FEATURE_SIZES["character"] - 1) if count > 1
    )


def _endless(corpus: Corpus, random: Random) -> Iterator[Sample]:
    while True:
        yield from corpus.epoch(random)


if __name__ == "__main__":
    main()
