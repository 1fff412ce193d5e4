"""A LangChain agent whose model sees stand-ins, and documents that are hidden before indexing.

pip install '.[langchain]' && python examples/langchain_agent.py
"""

from langchain.agents import create_agent
from langchain_core.documents import Document
from langchain_core.language_models import FakeListChatModel

from presidio_ko import Deidentifier
from presidio_ko.integrations.langchain import AnonymizingMiddleware, AnonymizingTransformer

TEXT = "김민준 고객의 연락처는 010-2345-6789입니다."

if __name__ == "__main__":
    # Give your own model here. To run offline, this one always says the same.
    model = FakeListChatModel(responses=["[인물1]님께 [전화번호1]으로 연락하겠습니다."])
    agent = create_agent(model, middleware=[AnonymizingMiddleware()])
    print("The user reads: ", agent.invoke({"messages": [TEXT]})["messages"][-1].content)

    transformer = AnonymizingTransformer(Deidentifier("mask"))
    [document] = transformer.transform_documents([Document(TEXT, metadata={"고객명": "김민준"})])
    print("The index holds:", document.page_content, document.metadata)
