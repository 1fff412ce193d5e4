"""A tiny network with the label names, inputs and file layout of Veil-PII-Ko-Lite."""

import json
import pickle
import shutil

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper, save
from tokenizers import Regex, Tokenizer, models, pre_tokenizers, processors

from presidio_ko import Deidentifier, DetectionError, analyze_files, create_analyzer
from presidio_ko.ner.label_names import entity_of_label
from presidio_ko.ner.model_files import BUNDLED

VEIL = "PERSON ADDRESS ORGANIZATION DATE GENERIC_ID USER_ID SECRET SSN RRN FRN BUSINESS_ID PASSPORT DRIVER_LICENSE CI IPIN CARD_NUMBER CARD_EXPIRY CVC VIRTUAL_CARD_NUMBER ACCOUNT_NUMBER TRANSACTION_APPROVAL_ID EMAIL PHONE IPADDRESS MACADDRESS PORT URL ZIPCODE IMEI VEHICLE_PLATE SUBSCRIBER_ID DEVICE_SERIAL"
KOPII = "PERSON_NAME PHONE_NUM EMAIL ADDRESS ACCOUNT_NUM CARD_NUM RRN FOREIGNER_REG_NUM PASSPORT_NUM DRIVER_LICENSE_NUM BIZ_REG_NUM USER_ID IP_ADDRESS URL_PERSONAL PLATE_NUM DOB AGE AFFILIATION POSITION SENSITIVE_ATTR"
TAGS = ["O", *(f"{part}-{label}" for label in VEIL.split() for part in "BIES")]
TAG_OF_TOKEN = {
    **dict.fromkeys(["[UNK]", "[CLS]", "[SEP]"], "O"),
    **{"탁": "B-PERSON", "봄": "I-PERSON", "솔": "E-PERSON", "섬": "S-ADDRESS"},
    **{"1984": "B-DATE", "-": "I-DATE", "06": "I-DATE", "17": "E-DATE"},
    "꽝": None,  # makes the network give NaN
}


@pytest.fixture(scope="module")
def veil(tmp_path_factory):
    folder = tmp_path_factory.mktemp("veil")
    tokenizer = Tokenizer(models.WordLevel({t: i for i, t in enumerate(TAG_OF_TOKEN)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(r"\d+|\S"), "removed", invert=True)
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    tokenizer.enable_truncation(512)
    tokenizer.save(str(folder / "tokenizer.json"))
    table = [[9 * (tag == own) if own else np.nan for tag in TAGS] for own in TAG_OF_TOKEN.values()]
    graph = helper.make_graph(
        [
            helper.make_node("Gather", ["table", "input_ids"], ["half"]),
            helper.make_node("Cast", ["half"], ["logits"], to=TensorProto.FLOAT),
        ],
        "tiny",
        [
            helper.make_tensor_value_info(name, TensorProto.INT64, ["batch", "tokens"])
            for name in ("input_ids", "attention_mask", "token_type_ids")
        ],
        [helper.make_tensor_value_info("logits", TensorProto.FLOAT, ["batch", "tokens", 129])],
        [numpy_helper.from_array(np.array(table, np.float16), "table")],
    )
    model = helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 17)])
    save(model, folder / "model.int8.onnx")
    config = {"id2label": dict(enumerate(TAGS)), "max_position_embeddings": 512}
    (folder / "config.json").write_text(json.dumps(config))
    return folder


def test_every_published_label_has_an_entity():
    labels = f"{VEIL} {KOPII} PS LC OG DT PER LOC ORG".split()
    assert [label for label in labels if entity_of_label(label) is None] == []


def test_labels_are_read_from_the_model(veil):
    assert (
        Deidentifier(model=veil).anonymize("탁봄솔은 섬에 산다").text
        == "<PERSON>은 <LOCATION>에 산다"
    )


def test_a_saved_truncation_loses_nothing(veil):
    found = create_analyzer(model=str(veil)).analyze("가나다 섬 라마 " * 6000, language="ko")
    assert sorted(r.start for r in found) == list(range(4, 54_000, 9))


def test_context_promotes_a_date_to_a_birth_date(veil):
    result = Deidentifier(model=veil, entities="all").anonymize(
        "생년월일 1984-06-17, 계약일 1984-06-17"
    )
    assert result.text == "생년월일 <DATE_OF_BIRTH>, 계약일 <DATE_TIME>"


def test_one_failed_window_fails_the_text(veil):
    with pytest.raises(DetectionError) as raised:
        Deidentifier(model=veil).anonymize("010-2345-6789 " + "가 " * 3000 + "꽝")
    assert "2345" not in str(raised.value)


@pytest.mark.parametrize("name", ["model.int8.onnx", "tokenizer.json", "config.json"])
@pytest.mark.parametrize("damage", ["missing", "cut short"])
def test_a_damaged_model_is_an_error(veil, tmp_path, name, damage):
    file = shutil.copytree(veil, tmp_path / "model") / name
    if damage == "missing":
        file.unlink()
    else:
        file.write_bytes(file.read_bytes()[:100])
    with pytest.raises(DetectionError, match=name):
        create_analyzer(model=file.parent)


def test_one_changed_weight_is_noticed(tmp_path):
    file = shutil.copytree(BUNDLED, tmp_path / "model") / "model.int8.onnx"
    data = bytearray(file.read_bytes())
    data[len(data) // 2] ^= 1
    file.write_bytes(data)
    with pytest.raises(DetectionError, match="checksum"):
        create_analyzer(model=file.parent)


def test_a_mistyped_folder_is_not_looked_for_on_the_hub(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "models").mkdir()
    with pytest.raises(DetectionError, match="no model folder"):
        create_analyzer(model="models/veil")


def test_a_folder_stays_that_folder_in_another_working_directory(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.snapshot_download", lambda *_, **__: pytest.fail("hub"))
    (tmp_path / "models").mkdir()
    (tmp_path / "models/ours").symlink_to(BUNDLED)
    (tmp_path / "inbox").mkdir()
    (tmp_path / "inbox/a.txt").write_text("010-2345-6789")
    monkeypatch.chdir(tmp_path)
    deid = Deidentifier(model="models/ours")
    monkeypatch.chdir("inbox")
    assert analyze_files(deid, "a.txt").counts == {"PHONE_NUMBER": 1}
    assert pickle.loads(pickle.dumps(deid)).anonymize("010-2345-6789").text == "<PHONE_NUMBER>"


def test_a_name_that_is_neither_folder_nor_hub_model_is_explained_both_ways(tmp_path, monkeypatch):
    def unreachable(*_, **__):
        raise ConnectionError

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("huggingface_hub.snapshot_download", unreachable)
    with pytest.raises(DetectionError, match=r"no folder at .*models/veil, and huggingface\.co"):
        create_analyzer(model="models/veil")
