"""A conversation in which the model sees no personal value. It needs no key and no network.

python examples/chat.py
"""

from presidio_ko import Deidentifier

QUESTIONS = ["김민준 고객의 연락처는 010-2345-6789입니다.", "민준 씨에게 보낼 안내문을 써 줘."]


def ask_the_model(messages: list[dict[str, str]]) -> str:
    """Call your language model here. To run offline, this one always says the same."""
    print("The model reads:", messages[-1]["content"])
    return "[인물1]는 [전화번호1]으로 안내를 받습니다."


if __name__ == "__main__":
    chat, history = Deidentifier("chat").conversation(), []
    for question in QUESTIONS:
        history.append({"role": "user", "content": question})
        answer = chat.restore(ask_the_model(chat.anonymize(history))).text
        history.append({"role": "assistant", "content": answer})
        print("The user reads: ", answer)
