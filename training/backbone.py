"""Cut the multilingual backbone down to a small Korean token classifier."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors
from transformers import BertForTokenClassification, PreTrainedTokenizerFast

from training.sample import TAGS, Sample

BACKBONE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WINDOW = 192
_SPECIAL = ["<s>", "<pad>", "</s>", "<unk>"]
_LINE_BREAK = "▁\n"
_SYLLABLES = [chr(code) for code in range(ord("가"), ord("힣") + 1)]
# Which pieces stay, and how many of each sort at most, the likeliest first.
_KEPT = {
    r"▁?[가-힣]+": None,
    r"▁?[\x21-\x7e]?": None,
    r"▁?[0-9]{2,4}": None,
    r"▁?[\u1100-\u11ff]+": None,
    r"▁?(\.{2,}|!+|\?+|~+|\^+|-{2,4}|\*+)|://": None,
    r"▁?[a-z]{2,}": 5000,
    r"▁?[A-Z][A-Za-z]+": 3000,
    r"[\u4e00-\u9fff]": 1200,
    r"▁?[\u00a1-\u00ff\u2010-\u27bf\u3001-\u3015\U0001f300-\U0001faff]": 400,
}

Vocabulary = dict[str, float]


def build_backbone(samples: Sequence[Sample], layers: int, folder: Path) -> None:
    """Save the first `layers` layers, with a vocabulary that can express the samples' spans."""
    stock = json.loads(Path(hf_hub_download(BACKBONE, "tokenizer.json")).read_bytes())
    stock_scores: Vocabulary = dict(stock["model"]["vocab"])
    vocabulary = _without_straddling_pieces(_trimmed(stock_scores), samples)
    model = BertForTokenClassification.from_pretrained(
        BACKBONE,
        num_hidden_layers=layers,
        id2label=dict(enumerate(TAGS)),
        label2id={tag: index for index, tag in enumerate(TAGS)},
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
    )
    stock_vectors = dict(zip(stock_scores, model.get_input_embeddings().weight.data, strict=False))
    vectors = torch.stack([_vector(piece, stock_vectors) for piece in vocabulary])
    model.set_input_embeddings(torch.nn.Embedding.from_pretrained(vectors, freeze=False))
    model.config.update({"vocab_size": len(vocabulary), "pad_token_id": _SPECIAL.index("<pad>")})
    model.save_pretrained(folder)
    save_tokenizer(_tokenizer(vocabulary), WINDOW, folder)


def save_tokenizer(tokenizer: Tokenizer, window: int, folder: Path) -> None:
    PreTrainedTokenizerFast(
        tokenizer_object=tokenizer,
        model_max_length=window,
        pad_token="<pad>",
        model_input_names=["input_ids", "attention_mask"],
    ).save_pretrained(folder)


def _trimmed(stock: Vocabulary) -> Vocabulary:
    vocabulary = dict.fromkeys([*_SPECIAL, _LINE_BREAK], 0.0)
    for pattern, limit in _KEPT.items():
        for piece in list(filter(re.compile(pattern).fullmatch, stock))[:limit]:
            vocabulary[piece] = stock[piece]
    rarest = min(vocabulary.values())
    return vocabulary | {syllable: rarest for syllable in _SYLLABLES if syllable not in vocabulary}


def _without_straddling_pieces(vocabulary: Vocabulary, samples: Sequence[Sample]) -> Vocabulary:
    """Drop pieces such as 수가, which join the end of a name to its particle."""
    for _ in range(4):
        tokenizer, used, straddled = _tokenizer(vocabulary), Counter[str](), Counter[str]()
        for sample in samples:
            edges = {edge for *span, piece in sample.located() if piece.entity for edge in span}
            encoding = tokenizer.encode(sample.text, add_special_tokens=False)
            used.update(encoding.tokens)
            for token, (start, end) in zip(encoding.tokens, encoding.offsets, strict=True):
                straddled[token] += not edges.isdisjoint(range(start + 1, end))
        vocabulary = {
            piece: score
            for piece, score in vocabulary.items()
            if len(piece.lstrip("▁")) < 2
            or piece in _SPECIAL
            or straddled[piece] <= (0.05 if piece.startswith("▁") else 0.01) * used[piece] + 1
        }
    return vocabulary


def _vector(piece: str, stock: dict[str, torch.Tensor]) -> torch.Tensor:
    if piece in stock:
        return stock[piece]
    if piece == _LINE_BREAK:
        return (stock["."] + stock["▁-"]) / 2
    # A new syllable starts as the mean of those with its consonant and vowel, or its consonant.
    index = _SYLLABLES.index(piece)
    for size in (28, 588):
        family = _SYLLABLES[index - index % size :][:size]
        if known := [stock[syllable] for syllable in family if syllable in stock]:
            break
    return torch.stack(known).mean(0)


def _tokenizer(vocabulary: Vocabulary) -> Tokenizer:
    tokenizer = Tokenizer(models.Unigram(list(vocabulary.items()), _SPECIAL.index("<unk>"), False))
    tokenizer.normalizer = normalizers.Sequence(
        [normalizers.NFKC(), normalizers.Replace(Regex(r"[\r\n]+"), "\n")]
    )
    # A line break is a token: in a form it is often all that ends a value.
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Split(Regex(r"[^\S\n]+"), "removed"),
            pre_tokenizers.Split("\n", "isolated"),
            pre_tokenizers.Metaspace(),
        ]
    )
    tokenizer.post_processor = processors.TemplateProcessing(
        single="<s> $A </s>", special_tokens=[(t, _SPECIAL.index(t)) for t in ("<s>", "</s>")]
    )
    tokenizer.decoder = decoders.Metaspace()
    return tokenizer
