import secrets

import pytest

from presidio_ko import Deidentifier, InputError, Vault

core = pytest.importorskip("llama_index.core", reason="run scripts/test-integrations")

from llama_index.core.ingestion import IngestionCache, IngestionPipeline  # noqa: E402
from llama_index.core.llms import MockLLM  # noqa: E402
from llama_index.core.node_parser import SentenceSplitter  # noqa: E402
from llama_index.core.schema import ImageNode, NodeWithScore, TextNode  # noqa: E402

from presidio_ko.integrations import llama_index  # noqa: E402


def documents():
    return [
        core.Document(
            text="성명: 김민준, 연락처: 010-2345-6789", metadata={"file_name": "김민준.txt"}
        ),
        core.Document(text="성명: 이서연, 연락처: 010-3456-7890"),
    ]


@pytest.mark.parametrize("order", [1, -1], ids=["before the splitter", "after it"])
def test_ingestion_leaves_no_value_in_a_node(tmp_path, order):
    with Vault(tmp_path / "v.db", key=secrets.token_bytes(32)) as vault:
        deid = Deidentifier("rag", vault=vault)
        steps = [llama_index.AnonymizingTransform(deid), SentenceSplitter()][::order]
        first, _ = IngestionPipeline(transformations=steps).run(documents=documents())
        token = deid.anonymize("김민준", known_values=True).text
    assert first.text == f"성명: {token}, 연락처: 010-****-6789"
    assert first.metadata == first.source_node.metadata == {"file_name": f"{token}.txt"}


def test_a_shared_cache_tells_policies_apart():
    cache = IngestionCache()
    texts = {
        IngestionPipeline(transformations=[llama_index.AnonymizingTransform(Deidentifier(preset))], cache=cache)
        .run(documents=documents())[0].text
        for preset in ("mask", "placeholder")
    }  # fmt: skip
    assert len(texts) == 2


def test_the_prompt_holds_no_value_and_the_index_keeps_its_own():
    index = core.VectorStoreIndex.from_documents(
        documents(), embed_model=core.MockEmbedding(embed_dim=4)
    )
    chat = Deidentifier("chat").conversation()
    engine = index.as_query_engine(MockLLM(), node_postprocessors=[llama_index.AnonymizingPostprocessor(chat)])  # fmt: skip
    prompt = str(engine.query("김민준 연락처"))
    assert not any(value in prompt for value in ("김민준", "이서연", "010-"))
    assert all(each in prompt for each in ("[인물1]", "[인물2]", "[전화번호2]"))
    assert "성명: 이서연, 연락처: 010-3456-7890" in chat.restore(prompt).text
    assert "김민준" in str(index.as_query_engine(MockLLM()).query("연락처"))


def test_an_image_is_refused():
    with pytest.raises(InputError, match="image"):
        llama_index.AnonymizingTransform(Deidentifier())([ImageNode(image="aGk=")])


def test_the_example(run_example):
    assert "[인물1] 고객의 연락처는 [전화번호1]" in run_example("llama_index_rag.py")


def test_a_value_in_a_later_nodes_metadata_is_hidden_in_an_earlier_node():
    nodes = [TextNode(text="tiger77 확인"), TextNode(text="안내", metadata={"아이디": "tiger77"})]
    postprocessor = llama_index.AnonymizingPostprocessor(Deidentifier("chat").without_model())
    first, _ = postprocessor.postprocess_nodes([NodeWithScore(node=each) for each in nodes])
    assert first.node.get_content() == "[아이디1] 확인"
