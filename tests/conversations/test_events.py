import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from presidio_ko.conversations.events import EventRestorer


@pytest.fixture(scope="module")
def chat(deid):
    chat = deid.conversation()
    chat.anonymize("성명: 김민준, 연락처: 010-2345-6789")
    return chat


def restored(chat, events):
    restorer = EventRestorer(chat)
    return [each for event in events for each in restorer.feed(event)] + restorer.finish()


def chunk(index, delta, finish=None):
    return {"id": "1", "choices": [{"index": index, "delta": delta, "finish_reason": finish}]}


@settings(max_examples=50)
@given(st.data())
def test_interleaved_choices_and_calls_restore_each_by_itself(chat, data):
    left = {
        "a": "[인물1]는 인물1",
        "b": "번호 [전화번호1]",
        0: '{"a": "[인물1]"}',
        1: '{"b": "[전화번호1]"}',
    }
    events = []
    while left:
        key, length = data.draw(st.sampled_from(list(left))), data.draw(st.integers(1, 6))
        piece, left[key] = left[key][:length], left[key][length:]
        if isinstance(key, str):
            events.append(chunk("ab".index(key), {"content": piece}))
        else:
            events.append(
                chunk(2, {"tool_calls": [{"index": key, "function": {"arguments": piece}}]})
            )
        left = {key: rest for key, rest in left.items() if rest}
    texts, calls = ["", "", ""], ["", ""]
    for event in restored(chat, [*events, chunk(0, {}, "stop")]):
        [choice] = event["choices"]
        texts[choice["index"]] += choice["delta"].get("content", "")
        for call in choice["delta"].get("tool_calls", ()):
            calls[call["index"]] += call["function"]["arguments"]
    assert texts == ["김민준은 김민준", "번호 010-2345-6789", ""]
    assert list(map(json.loads, calls)) == [{"a": "김민준"}, {"b": "010-2345-6789"}]


def test_reasoning_ends_before_the_answer_and_text_before_the_finish(chat):
    events = [chunk(0, {"reasoning_content": "[인물1]"}), chunk(0, {"content": "[인물"}), chunk(0, {"content": "1]"}, "stop")]  # fmt: skip
    deltas = [event["choices"][0]["delta"] for event in restored(chat, events)]
    assert [delta for delta in deltas if any(delta.values())] == [{"reasoning_content": "김민준"}, {"content": "김민준"}]  # fmt: skip


def test_usage_and_unknown_events_pass_unchanged(chat):
    events = [{"id": "1", "choices": [], "usage": {"total_tokens": 3}}, {"type": "ping"}]
    assert restored(chat, events) == events


def test_a_stand_in_is_counted_once_though_responses_repeats_it(chat):
    at, before = {"output_index": 0, "content_index": 0}, chat.unresolved
    restored(chat, [{"type": "response.output_text.delta", "delta": "[인물9]", **at}, {"type": "response.output_text.done", "text": "[인물9]", **at}])  # fmt: skip
    assert chat.unresolved == before + 1


def test_a_field_that_arrives_whole_is_restored_too(deid):
    chat = deid.conversation()
    chat.anonymize("성명: 김민준")

    def chunk(title):
        return {"choices": [{"index": 0, "delta": {"annotations": [{"title": title}]}}]}

    assert EventRestorer(chat).feed(chunk("[인물1] 약력")) == [chunk("김민준 약력")]
