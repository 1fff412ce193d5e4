"""Retrieval-augmented answers in which neither the index nor the model sees a personal value.

pip install '.[search]' && python examples/rag.py
"""

import re
import secrets
from pathlib import Path
from tempfile import TemporaryDirectory

from presidio_ko import Deidentifier, SearchIndex, Vault
from presidio_ko.results import AnonymizedText

DOCUMENTS = {
    "minutes": "김하늘 과장이 배포 일정을 맡았습니다.\n\n박도윤 대리가 장애 보고서를 맡았습니다.",
    "notice": "다음 주 월요일에는 사내 식당을 열지 않습니다.",
    "appraisal": "김하늘 과장이 맡은 일의 평가 등급은 비공개입니다.",
}
READABLE = {"minutes", "notice"}  # in an application, what your access control says of the user
QUESTION = "김하늘 과장이 맡은 일은 무엇인가요?"


def chunks_of(document: AnonymizedText) -> list[AnonymizedText]:
    """A chunk for each paragraph. Cutting at white space never splits a token."""
    return [
        AnonymizedText(text, [], f"{document.document_id}#{number}", document.metadata)
        for number, text in enumerate(re.split(r"\n\s*\n", document.text))
    ]


def ask_the_model(question: str, passages: list[str]) -> str:
    """Call your language model here. To run offline, this one quotes the best passage."""
    print("The model is asked:", question)
    for passage in passages:
        print("The model reads:   ", passage)
    return passages[0] if passages else "관련 문서를 찾지 못했습니다."


def answer(deid: Deidentifier) -> str:
    # Anonymize before chunking: a cut could split a value, or part it from its label.
    documents = deid.anonymize_many(DOCUMENTS.values(), document_ids=DOCUMENTS)
    chunks = {document.document_id: chunks_of(document) for document in documents}
    index = SearchIndex(chunk for of_document in chunks.values() for chunk in of_document)

    # The same vault gives a name in the question the token that it has in the documents.
    question = deid.anonymize(QUESTION)
    allowed_ids = {str(chunk.document_id) for name in READABLE for chunk in chunks[name]}
    hits = index.search(question, allowed_ids=allowed_ids, k=2)

    reply = ask_the_model(question.text, [hit.text for hit in hits])
    return deid.restore(reply, fix_particles=True).text


if __name__ == "__main__":
    # An application keeps its vault and key: Vault("vault.db", key_file="master.key").
    with (
        TemporaryDirectory() as folder,
        Vault(Path(folder, "vault.db"), key=secrets.token_bytes(32)) as vault,
    ):
        print("The user reads:    ", answer(Deidentifier("rag", vault=vault)))
