"""LlamaIndex with values hidden at ingestion, or between retrieval and the model.

pip install '.[llama-index]' && python examples/llama_index_rag.py
"""

from llama_index.core import Document, MockEmbedding, VectorStoreIndex
from llama_index.core.ingestion import IngestionPipeline
from llama_index.core.llms import MockLLM
from llama_index.core.node_parser import SentenceSplitter

from presidio_ko import Deidentifier
from presidio_ko.integrations.llama_index import AnonymizingPostprocessor, AnonymizingTransform

DOCUMENTS = [Document(text="김민준 고객의 연락처는 010-2345-6789입니다.")]

if __name__ == "__main__":
    # Before the splitter: a cut could split a value, or part it from its label.
    steps = [AnonymizingTransform(Deidentifier("mask")), SentenceSplitter()]
    [node] = IngestionPipeline(transformations=steps).run(documents=DOCUMENTS)
    print("A protected index holds:", node.get_content())

    # An index of the originals, on your own hosts. Give your own models in place of the mocks.
    index = VectorStoreIndex.from_documents(DOCUMENTS, embed_model=MockEmbedding(embed_dim=8))
    chat = Deidentifier("chat").conversation()
    engine = index.as_query_engine(MockLLM(), node_postprocessors=[AnonymizingPostprocessor(chat)])
    answer = str(engine.query("김민준 고객의 연락처는?"))  # the mock repeats its prompt
    print(f"The model reads:\n{answer}\n\nRestored:\n{chat.restore(answer).text}")
