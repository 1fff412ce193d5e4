"""Write a trained character network as a folder that `--model` takes."""

import json
from collections.abc import Iterable
from pathlib import Path

from presidio_ko.ner.features import Lexicon
from presidio_ko.ner.learning.architecture import CharacterNetwork
from presidio_ko.ner.learning.batches import Batch
from presidio_ko.ner.learning.onnx_graph import write_graph
from presidio_ko.ner.learning.samples import TAGS
from presidio_ko.ner.model_files import LEXICON, NETWORK_NAMES, OUR_SECTION, sha256
from presidio_ko.ner.morphemes import dictionary_version


def save_model(
    network: CharacterNetwork, lexicon: Lexicon, typical: Iterable[Batch], folder: Path
) -> None:
    """`typical` batches set the scales at which the network's activations are rounded."""
    folder.mkdir(parents=True, exist_ok=True)
    files = [folder / NETWORK_NAMES[0], folder / LEXICON]
    write_graph(network, typical, files[0])
    lexicon.write(files[1])
    ours = {"dictionary": dictionary_version(), "sha256": {f.name: sha256(f) for f in files}}
    config = {"id2label": dict(enumerate(TAGS)), OUR_SECTION: ours}
    (folder / "config.json").write_text(json.dumps(config, indent=2) + "\n")
