"""Losses, and the updates that lower them."""

from collections.abc import Iterable

import torch

from presidio_ko.ner.learning.architecture import CharacterNetwork
from presidio_ko.ner.learning.batches import Batch

_HAS_BF16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
_WARM_UP = 0.02
_WEIGHT_DECAY = 0.05
_TEMPERATURE = 3


class Learner:
    """Updates a network, at a rate that is level for 30% of a run and then falls to nothing."""

    def __init__(self, network: CharacterNetwork, rate: float, *, from_nothing: bool) -> None:
        """A new network's matrices are moved by Muon, which learns faster than AdamW at first."""
        torch.set_flush_denormal(True)
        self._network, self._rate = network, rate
        matrices = [p for p in network.blocks.parameters() if p.ndim == 2 and from_nothing]
        others = [p for p in network.parameters() if not any(p is m for m in matrices)]
        decay = _WEIGHT_DECAY if from_nothing else 0
        self._optimizers = [
            torch.optim.AdamW(others, betas=(0.9, 0.99), weight_decay=decay, fused=True)
        ]
        if matrices:
            muon = torch.optim.Muon(matrices, weight_decay=decay, adjust_lr_fn="match_rms_adamw")
            self._optimizers.append(muon)

    def step(self, losses: Iterable[torch.Tensor], progress: float) -> float:
        """Lower the sum of `losses`, `progress` (0 to 1) into the run. Returns their mean."""
        values = []
        for loss in losses:
            loss.backward()
            values.append(loss.item())
        torch.nn.utils.clip_grad_norm_(self._network.parameters(), 1.0)
        rate = self._rate * min(progress / _WARM_UP, 1, (1 - progress) / 0.7)
        for optimizer in self._optimizers:
            for group in optimizer.param_groups:
                group["lr"] = rate
            optimizer.step()
            optimizer.zero_grad()
        return sum(values) / len(values)


def logits_of(network: CharacterNetwork, batch: Batch) -> torch.Tensor:
    with torch.autocast("cpu", enabled=_HAS_BF16):
        return network(batch.features, batch.words, batch.room)


def label_loss(network: CharacterNetwork, batch: Batch) -> torch.Tensor:
    """The cross-entropy of each character's set of allowed tags."""
    logits = logits_of(network, batch)
    allowed = logits.masked_fill(~batch.allowed_tags, -1e4)
    return (logits.logsumexp(-1) - allowed.logsumexp(-1)).mean()


def imitation_loss(network: CharacterNetwork, batch: Batch, logits: torch.Tensor) -> torch.Tensor:
    """The cross-entropy against another network's `logits`, with both sides softened.

    Unsoftened, a sure answer could drift a long way before the loss noticed it.
    """
    chances = (logits / _TEMPERATURE).softmax(-1)
    softened = logits_of(network, batch) / _TEMPERATURE
    return _TEMPERATURE**2 * torch.nn.functional.cross_entropy(softened, chances)
