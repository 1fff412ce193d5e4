"""The training loop."""

import logging
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

import torch
from tokenizers import Tokenizer
from transformers import AutoModelForTokenClassification, AutoTokenizer, PreTrainedModel

from training.batches import MORPHEME_TAGS, NO_MORPHEME_TAG, TOKENS_PER_BATCH, Batch, pack
from training.corpus import Corpus

logger = logging.getLogger(__name__)
_CHECKPOINT_EVERY = 250
_WARM_UP_STEPS = 60
_MORPHEME_WEIGHT = 0.15
_HAS_BF16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def fit(corpus: Corpus, start: Path, end: Path, *, steps: int, rate: float, seed: int) -> None:
    """Train the checkpoint in `start` for `steps` batches, saving to `end` on the way."""
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)
    model = AutoModelForTokenClassification.from_pretrained(start).train()
    AutoTokenizer.from_pretrained(start).save_pretrained(end)
    tokenizer = Tokenizer.from_file(str(start / "tokenizer.json"))
    # Telling parts of speech teaches the network words; this head is not saved.
    side_head = torch.nn.Linear(model.config.hidden_size, MORPHEME_TAGS)
    groups = [*_parameter_groups(model, rate), {"params": side_head.parameters(), "lr": 10 * rate}]
    optimizer = torch.optim.AdamW(groups, weight_decay=0.01, fused=True)
    # Level for the first 40% of the steps, then straight down to nothing.
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / _WARM_UP_STEPS, 1, (steps - step) / (0.6 * steps))
    )
    held_out = list(pack(corpus.held_out(), tokenizer))
    began, losses = time.monotonic(), []
    for step, batch in enumerate(islice(_endless(corpus, tokenizer, Random(seed)), steps), 1):
        loss, side_loss = _losses(model, side_head, batch)
        (loss + _MORPHEME_WEIGHT * side_loss).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        losses.append(loss.item())
        if step % 50 == 0:
            speed = step * TOKENS_PER_BATCH / (time.monotonic() - began)
            logger.info("step %d: loss %.4f, %.0f tokens/s", step, sum(losses[-50:]) / 50, speed)
        if step % _CHECKPOINT_EVERY == 0 or step == steps:
            with torch.no_grad():
                total = sum(_losses(model, side_head, batch)[0].item() for batch in held_out)
            logger.info("step %d: held-out loss %.4f", step, total / len(held_out))
            model.save_pretrained(end)


def _parameter_groups(model: PreTrainedModel, rate: float) -> list[dict[str, object]]:
    """The head is new and a word's vector is seldom touched, so both learn faster."""
    return [
        {
            "params": [parameter],
            "lr": rate * (5 if "classifier" in name else 2 if "word_embeddings" in name else 1),
        }
        for name, parameter in model.named_parameters()
    ]


def _endless(corpus: Corpus, tokenizer: Tokenizer, random: Random) -> Iterator[Batch]:
    while True:
        yield from pack(corpus.epoch(random), tokenizer)


def _losses(
    model: PreTrainedModel, side_head: torch.nn.Module, batch: Batch
) -> tuple[torch.Tensor, torch.Tensor]:
    """Cross-entropy of each token's set of allowed tags, and of its part of speech."""
    with torch.autocast("cpu", enabled=_HAS_BF16):
        states = model.base_model(**batch.inputs).last_hidden_state.float()
    logits = model.classifier(states)
    allowed = logits.masked_fill(~batch.allowed_tags, -torch.inf)
    side_loss = torch.nn.functional.cross_entropy(
        side_head(states).flatten(0, 1), batch.morpheme_tags.flatten(), ignore_index=NO_MORPHEME_TAG
    )
    return (logits.logsumexp(-1) - allowed.logsumexp(-1)).mean(), side_loss
