"""The character network in torch. `onnx_graph` writes the same computation for inference."""

from itertools import accumulate

import torch
from torch import Tensor, nn
from torch.nn import functional

from presidio_ko.ner.features import FEATURE_SIZES

# A block with this step reads the strongest cues of the characters on each side, such as 동아리
# some words away. A block with any other step is a convolution of kernel 3 with that dilation.
POOLING = 0
POOLED_CHARACTERS = 32
STEPS = (1, 1, 2, POOLING, 1, 4, 2, POOLING, 1)
# Where each feature's rows begin in the one table that holds them all.
FEATURE_STARTS = list(accumulate(FEATURE_SIZES.values(), initial=0))[:-1]
_CUES = 64
_INPUT_DROPOUT = 0.1


class Block(nn.Module):
    def __init__(self, width: int, step: int) -> None:
        super().__init__()
        self.step = step
        side_width = width
        if step == POOLING:
            self.cues, side_width = nn.Linear(width, _CUES), _CUES
        self.mix = nn.Linear(width + 2 * side_width, width)
        self.out = nn.Linear(width, width)
        nn.init.zeros_(self.out.weight)

    def forward(self, states: Tensor, room: Tensor) -> Tensor:
        here = _normalized(states)
        if self.step == POOLING:
            left = right = functional.relu(self.cues(here))
            for step in (2**power for power in range(POOLED_CHARACTERS.bit_length() - 1)):
                # This is the larger of the two, and faster to differentiate than torch.maximum.
                left = left + functional.relu(_from_left(left, step, room) - left)
                right = right + functional.relu(_from_right(right, step, room) - right)
        else:
            left, right = _from_left(here, self.step, room), _from_right(here, self.step, room)
        return states + self.out(functional.relu(self.mix(torch.cat([left, here, right], 1))))


class CharacterNetwork(nn.Module):
    """Tags each character from the rows that `Lexicon.encode` gives."""

    def __init__(self, word_vectors: Tensor, width: int, tag_count: int) -> None:
        super().__init__()
        # The word vectors stay as they are, so a word that training never met still fits in.
        self.register_buffer("word_vectors", word_vectors)
        self.features = nn.EmbeddingBag(sum(FEATURE_SIZES.values()), width, mode="sum")
        nn.init.normal_(self.features.weight, std=0.1)
        self.words = nn.Linear(2 * word_vectors.shape[1], width)
        self.blocks = nn.ModuleList(Block(width, step) for step in STEPS)
        self.tags = nn.Linear(width, tag_count)

    def forward(self, features: Tensor, words: Tensor, room: Tensor) -> Tensor:
        from_words = self.words(self.word_vectors[words].flatten(1))
        from_features = self.features(features + torch.tensor(FEATURE_STARTS))
        states = from_words + from_features.to(from_words.dtype)
        states = functional.dropout(states, _INPUT_DROPOUT, self.training)
        for block in self.blocks:
            states = block(states, room)
        return self.tags(_normalized(states)).float()


def _normalized(states: Tensor) -> Tensor:
    return functional.layer_norm(states, states.shape[1:])


def _from_left(states: Tensor, step: int, room: Tensor) -> Tensor:
    """Each character's neighbour `step` to the left, or zeros if its text does not reach there."""
    return states.roll(step, 0) * (room[:, :1] >= step).to(states.dtype)


def _from_right(states: Tensor, step: int, room: Tensor) -> Tensor:
    return states.roll(-step, 0) * (room[:, 1:] >= step).to(states.dtype)
