import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="needs the 'train' extra")

from presidio_ko.ner.features import Lexicon  # noqa: E402
from presidio_ko.ner.learning.batches import BATCH_CHARACTERS, batches  # noqa: E402
from presidio_ko.ner.learning.onnx_graph import read_graph  # noqa: E402
from presidio_ko.ner.learning.samples import TAGS, Piece, Sample  # noqa: E402
from presidio_ko.ner.model_files import BUNDLED, read_model_files  # noqa: E402
from presidio_ko.ner.network import Network  # noqa: E402

FILES = read_model_files(BUNDLED)
LEXICON = Lexicon.read(FILES.vocabulary)


def test_torch_and_onnx_compute_the_same():
    texts = ["네", "어제 박서준 씨가 목포에서 전화했습니다. " * 5, "성명\t부서\n오다인\t재무팀"]
    characters = LEXICON.encode(texts)
    onnx_logits = Network(FILES.network, len(TAGS)).run(
        characters._asdict(), characters.offsets.shape
    )
    (batch,) = batches([Sample([Piece(text)]) for text in texts], LEXICON, None)
    with torch.no_grad():
        logits = read_graph(FILES.network).eval()(*batch[:3])[: len(onnx_logits)]
    assert (logits.softmax(-1) - torch.tensor(onnx_logits).softmax(-1)).abs().max() < 0.1
    assert (logits - torch.tensor(onnx_logits)).abs().mean() < 0.2


def test_a_long_sample_loses_no_label():
    pieces = [Piece("가나다 " * 900), Piece("김 하늘", "PERSON")] * 4
    rows = [b.allowed_tags for b in batches([Sample(pieces)], LEXICON, np.random.default_rng(0))]
    assert {len(each) for each in rows} == {BATCH_CHARACTERS}
    labelled = [TAGS[row.int().argmax()] for row in torch.cat(rows) if row.sum() == 1]
    assert [tag for tag in labelled if tag != "O"] == ["B-PERSON", "I-PERSON", "E-PERSON"] * 4
    assert labelled.count("O") == 4 * 2700
