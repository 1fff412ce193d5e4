"""Continue from a trained character network on a user's labelled text."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from random import Random

import numpy as np
import torch

from presidio_ko.korean.hangul import final_class
from presidio_ko.ner.features import Lexicon
from presidio_ko.ner.learning.architecture import CharacterNetwork
from presidio_ko.ner.learning.batches import BATCH_CHARACTERS, Batch, batches
from presidio_ko.ner.learning.onnx_graph import read_graph
from presidio_ko.ner.learning.optimizing import Learner, imitation_loss, label_loss, logits_of
from presidio_ko.ner.learning.samples import Piece, Sample
from presidio_ko.ner.learning.saving import save_model
from presidio_ko.ner.model_files import BUNDLED, read_model_files

# General text on which the tuned network must go on answering as the bundled one does.
REHEARSAL = "rehearsal.json"
_RATE = 6e-4
_PASSES = 40
_LEAST_STEPS, _MOST_STEPS = 150, 1500
_REHEARSALS_PER_STEP = 2
# The user's text moves the network by this much, beside each batch of general text.
_WEIGHT_OF_NEW_TEXT = 0.7
_SWAPPED_VALUES = 0.4


def steps_for(samples: Sequence[Sample]) -> int:
    """Enough steps to go through `samples` many times, within bounds."""
    characters = sum(len(sample.text) for sample in samples)
    return min(max(_PASSES * characters // BATCH_CHARACTERS, _LEAST_STEPS), _MOST_STEPS)


def tune(samples: Sequence[Sample], folder: Path, steps: int, on_step: Callable[[], None]) -> None:
    """Train the bundled model further on `samples`, and write the result to `folder`."""
    torch.manual_seed(0)
    files = read_model_files(BUNDLED)
    lexicon = Lexicon.read(files.vocabulary)
    network, original = read_graph(files.network), read_graph(files.network)
    general = [Sample([Piece(text)]) for text in json.loads((BUNDLED / REHEARSAL).read_bytes())]
    rehearsals = cycle(_with_answers(batches(general, lexicon, None), original))
    new = batches(_endless(samples, Random(0)), lexicon, np.random.default_rng(0))

    def losses() -> Iterator[torch.Tensor]:
        yield _WEIGHT_OF_NEW_TEXT * label_loss(network, next(new))
        for batch, logits in islice(rehearsals, _REHEARSALS_PER_STEP):
            yield imitation_loss(network, batch, logits)

    # Dropout stays off: the network is to answer the general text exactly as it did.
    learner = Learner(network.eval(), _RATE, from_nothing=False)
    for step in range(steps):
        learner.step(losses(), (step + 1) / (steps + 1))
        on_step()
    typical = [next(new), *(batch for batch, _ in islice(rehearsals, 4))]
    save_model(network, lexicon, typical, folder)


def _with_answers(
    general: Iterator[Batch], network: CharacterNetwork
) -> Iterator[tuple[Batch, torch.Tensor]]:
    for batch in general:
        with torch.no_grad():
            logits = logits_of(network.eval(), batch)
        yield batch, logits


def _endless(samples: Sequence[Sample], random: Random) -> Iterator[Sample]:
    """The samples again and again, with values exchanged so that context is learnt too."""
    alike = defaultdict(list)
    for piece in (piece for sample in samples for piece in sample.pieces if piece.entity):
        alike[piece.entity, final_class(piece.text)].append(piece)
    while True:
        for sample in random.sample(samples, len(samples)):
            yield Sample(
                [
                    random.choice(alike[piece.entity, final_class(piece.text)])
                    if piece.entity and random.random() < _SWAPPED_VALUES
                    else piece
                    for piece in sample.pieces
                ]
            )
