import asyncio
import datetime
import json

import pytest
from pydantic import BaseModel

from benchmarks.mock_provider import Reply
from presidio_ko import Deidentifier, InputError

ChatOpenAI = pytest.importorskip(
    "langchain_openai", reason="run scripts/test-integrations"
).ChatOpenAI

from langchain.agents import create_agent  # noqa: E402
from langchain.agents.structured_output import ProviderStrategy  # noqa: E402
from langchain_core.documents import Document  # noqa: E402

from presidio_ko.integrations import langchain  # noqa: E402

ASKED = "성명: 김민준, 연락처: 010-2345-6789"


@pytest.fixture(scope="module")
def runner():
    """One event loop for all tests, since LangChain shares its HTTP client between models."""
    with asyncio.Runner() as runner:
        yield runner


def agent_for(provider, *, responses=False, streaming=False, **options):
    model = ChatOpenAI(model="mock", base_url=f"{provider.url}/v1", api_key="none", use_responses_api=responses, streaming=streaming)  # fmt: skip
    return create_agent(model, middleware=[langchain.AnonymizingMiddleware()], **options)


@pytest.mark.parametrize("responses", [False, True])
@pytest.mark.parametrize("asynchronous", [False, True])
def test_tools_and_the_user_get_values_and_the_model_never_does(
    provider, runner, responses, asynchronous
):
    calls = []

    def send(to: str) -> dict:
        """Send a text message."""
        calls.append(to)
        return {"sent": to, "account_no": 1002345678901}

    provider.replies = [
        Reply("[인물1]님께", '{"to": "[전화번호1]"}'),
        Reply("[인물1]는 [계좌번호1]"),
    ]
    agent = agent_for(provider, responses=responses, streaming=asynchronous, tools=[send], system_prompt="담당 a@example.com")  # fmt: skip
    question = {"messages": [ASKED]}
    state = runner.run(agent.ainvoke(question)) if asynchronous else agent.invoke(question)
    assert calls == ["010-2345-6789"]
    assert (state["messages"][0].text, state["messages"][-1].text) == (
        ASKED,
        "김민준은 1002345678901",
    )
    agent.invoke({"messages": [*state["messages"], "고마워"]})
    sent = json.dumps([each.body for each in provider.received], ensure_ascii=False)
    assert len(provider.received) == 3
    assert not any(value in sent for value in ("김민준", "2345", "example.com"))


def test_a_structured_response_is_restored(provider):
    class Contact(BaseModel):
        name: str

    provider.replies = [Reply('{"name": "[인물1]"}')]
    state = agent_for(provider, response_format=ProviderStrategy(Contact)).invoke(
        {"messages": [ASKED]}
    )
    assert state["structured_response"] == Contact(name="김민준")


def test_an_image_stops_the_call(provider):
    message = {"role": "user", "content": [{"type": "image", "url": "https://example.com/a.png"}]}
    with pytest.raises(InputError, match="allow_media"):
        agent_for(provider).invoke({"messages": [message]})
    assert provider.received == []


def test_text_and_metadata_are_one_document():
    metadata = {"source": "상담/김민준_1차.txt", "page": 3, "type": "memo", "id": "010-2345-6789"}
    dated = {"at": datetime.date(2024, 1, 2)}
    documents = [Document(ASKED, metadata=metadata, id="d1"), Document("공지", metadata=dated)]
    first, second = langchain.AnonymizingTransformer(Deidentifier("chat")).transform_documents(
        documents
    )
    assert (first.id, first.page_content) == ("d1", "성명: [인물1], 연락처: [전화번호1]")
    assert first.metadata == {"source": "상담/[인물1]_1차.txt", "page": 3, "type": "memo", "id": "[전화번호1]"}  # fmt: skip
    assert (second, documents[0].page_content) == (documents[1], ASKED)


def test_the_example(run_example):
    assert "김민준님께 010-2345-6789로" in run_example("langchain_agent.py")
