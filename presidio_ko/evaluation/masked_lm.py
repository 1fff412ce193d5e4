"""How hard a masked language model finds it to recover values from the anonymized text."""

from collections.abc import Sequence
from math import log
from typing import Any

from presidio_ko._support.extras import require_extra
from presidio_ko.errors import ModelError
from presidio_ko.results import AnonymizedText, Item

#: The most findings that are scored, as each costs a pass through the model. More are sampled.
MAX_FINDINGS = 200
# Together these keep an input within 512 tokens.
_CONTEXT_CHARACTERS = 48
_MAX_PART_TOKENS = 64

#: A result, one of its items, and the value that the item replaced.
Case = tuple[AnonymizedText, Item, str]


class MaskedLanguageModel:
    def __init__(self, source: str) -> None:
        require_extra("convert", "torch", "transformers")
        from transformers import AutoModelForMaskedLM, AutoTokenizer

        self.name = source
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
            self._model, report = AutoModelForMaskedLM.from_pretrained(
                source, trust_remote_code=False, output_loading_info=True
            )
        except Exception as error:
            raise ModelError(
                f"'{source}' did not load as a masked language model ({type(error).__name__})."
            ) from error
        # transformers fills a missing head with random weights, and only logs it.
        if report["missing_keys"] or self._tokenizer.mask_token_id is None:
            raise ModelError(f"'{source}' has no trained head for masked tokens.")

    def loss(self, cases: Sequence[Case]) -> float | None:
        """The cross-entropy of the original values, in bits a token. None if none is scored."""
        size = min(len(cases), MAX_FINDINGS)
        sample = (cases[step * len(cases) // size] for step in range(size))
        bits = [each for case in sample for each in self._bits(*case)]
        return sum(bits) / len(bits) if bits else None

    def _bits(self, result: AnonymizedText, item: Item, original: str) -> list[float]:
        import torch

        wanted = self._ids(original)
        if not wanted:
            return []
        before = self._ids(result.text[max(0, item.start - _CONTEXT_CHARACTERS) : item.start])
        after = self._ids(result.text[item.end : item.end + _CONTEXT_CHARACTERS])
        # The model reads the passage twice: first with the replacement, as a clue, then with masks.
        start, end = self._tokenizer.cls_token_id, self._tokenizer.sep_token_id
        lead = [start, *before, *self._ids(item.text), *after, end, *before]
        ids = [*lead, *[self._tokenizer.mask_token_id] * len(wanted), *after, end]

        def only_masks(_layer: object, inputs: tuple[Any, ...]) -> Any:
            return inputs[0][:, len(lead) : len(lead) + len(wanted)]

        # Scoring the whole vocabulary at every position would be most of the work.
        head = self._model.get_output_embeddings()
        with torch.inference_mode(), head.register_forward_pre_hook(only_masks):
            logits = self._model(input_ids=torch.tensor([ids])).logits[0]
            if len(logits) > len(wanted):  # some heads use the layer's weights without calling it
                logits = logits[len(lead) : len(lead) + len(wanted)]
            nats = -logits.log_softmax(-1)[range(len(wanted)), wanted]
        # An unknown token is easy to guess and says nothing of the value.
        known = (each != self._tokenizer.unk_token_id for each in wanted)
        return [n / log(2) for n, is_known in zip(nats.tolist(), known, strict=True) if is_known]

    def _ids(self, text: str) -> list[int]:
        readable = text.encode(errors="replace").decode()  # a tokenizer refuses lone surrogates
        ids: list[int] = self._tokenizer.encode(
            readable, add_special_tokens=False, truncation=True, max_length=_MAX_PART_TOKENS
        )
        return ids
