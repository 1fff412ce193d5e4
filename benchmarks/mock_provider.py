"""A model provider on loopback that speaks OpenAI's and Anthropic's protocols from a script."""

import json
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple, Self
from uuid import uuid4

Event = dict[str, Any]


@dataclass
class Reply:
    """What the model says. Streams send each text in pieces of `step` characters."""

    text: str = "네."
    #: The JSON arguments of a call to the tool `send`, if the model makes one.
    arguments: str | None = None
    thinking: str | None = None
    step: int = 1

    def pieces(self, text: str) -> list[str]:
        return [text[at : at + self.step] for at in range(0, len(text), self.step)]


class Received(NamedTuple):
    path: str
    headers: dict[str, str]
    body: Any


class MockProvider(ThreadingHTTPServer):
    """Use it in a `with` block. It gives the first of `replies`, and repeats the last."""

    request_queue_size = 128

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.reset()

    def reset(self) -> None:
        self.replies = [Reply()]
        self.received: list[Received] = []
        #: If set, it answers in place of the script.
        self.answer: Callable[[Handler], None] | None = None

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    server: MockProvider
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        self._note(None)
        model = {"id": "mock", "object": "model", "created": 0, "owned_by": "mock"}
        self.send_json({"object": "list", "data": [model]})

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self._note(body)
        if self.server.answer:
            self.server.answer(self)
            return
        route = self.path.partition("?")[0].rpartition("/")[2]
        if route == "embeddings":
            texts = body["input"] if isinstance(body["input"], list) else [body["input"]]
            data = [
                {"object": "embedding", "index": at, "embedding": [0.5]} for at in range(len(texts))
            ]
            self.send_json({"object": "list", "model": "mock", "data": data, "usage": _CHAT_USAGE})
            return
        replies = self.server.replies
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        whole, events = _PROTOCOLS[route]
        if not body.get("stream"):
            self.send_json(whole(reply))
            return
        self.start_events()
        for event in events(reply):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.send_chunk(f"{name}data: {json.dumps(event)}\n\n")
        if route == "completions":
            self.send_chunk("data: [DONE]\n\n")
        self.send_chunk("")

    def send_json(self, data: object, status: int = 200, **headers: str) -> None:
        body = json.dumps(data).encode()
        self.send_response(status)
        for name, value in {"content_type": "application/json", **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def start_events(self) -> None:
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.send_header("transfer-encoding", "chunked")
        self.end_headers()

    def send_chunk(self, text: str | bytes) -> None:
        data = text.encode() if isinstance(text, str) else text
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def _note(self, body: Any) -> None:
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.received.append(Received(self.path, headers, body))

    def log_message(self, *_: object) -> None:
        """Nothing is logged."""


_CHAT_USAGE = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
_CHAT = {"id": "chatcmpl-1", "created": 1, "model": "mock"}


def _chat_call(arguments: str) -> Event:
    return {
        "id": "call_1",
        "type": "function",
        "function": {"name": "send", "arguments": arguments},
    }


def _chat(reply: Reply) -> Event:
    calls = {"tool_calls": [_chat_call(reply.arguments)]} if reply.arguments else {}
    message = {"role": "assistant", "content": reply.text, **calls}
    choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if calls else "stop"}
    return {**_CHAT, "object": "chat.completion", "choices": [choice], "usage": _CHAT_USAGE}


def _chat_events(reply: Reply) -> Iterator[Event]:
    def chunk(delta: Event, finish: str | None = None) -> Event:
        choice = {"index": 0, "delta": delta, "finish_reason": finish}
        return {**_CHAT, "object": "chat.completion.chunk", "choices": [choice]}

    yield chunk({"role": "assistant", "content": ""})
    yield from (chunk({"content": piece}) for piece in reply.pieces(reply.text))
    if reply.arguments:
        yield chunk({"tool_calls": [{"index": 0, **_chat_call("")}]})
        for piece in reply.pieces(reply.arguments):
            yield chunk({"tool_calls": [{"index": 0, "function": {"arguments": piece}}]})
    yield chunk({}, "tool_calls" if reply.arguments else "stop")


def _response(reply: Reply) -> Event:
    part = {"type": "output_text", "text": reply.text, "annotations": []}
    done = {"status": "completed"}
    output = [{"type": "message", "id": "msg_1", "role": "assistant", "content": [part], **done}]
    if reply.arguments:
        call = {"id": "fc_1", "call_id": "call_1", "name": "send", "arguments": reply.arguments}
        output.append({"type": "function_call", **call, **done})
    return {
        **{
            "id": f"resp_{uuid4().hex}",
            "object": "response",
            "created_at": 1,
            "model": "mock",
            **done,
        },
        **{"output": output, "parallel_tool_calls": True, "tool_choice": "auto", "tools": []},
    }


def _response_events(reply: Reply) -> Iterator[Event]:
    response = _response(reply)
    events = [("created", {"response": {**response, "status": "in_progress", "output": []}})]
    for index, item in enumerate(response["output"]):
        at = {"output_index": index, "item_id": item["id"]}
        if item["type"] == "message":
            part, at = item["content"][0], {**at, "content_index": 0, "logprobs": []}
            events.append(("output_item.added", {**at, "item": {**item, "content": []}}))
            events.append(("content_part.added", {**at, "part": {**part, "text": ""}}))
            events += [("output_text.delta", {**at, "delta": p}) for p in reply.pieces(reply.text)]
            events.append(("output_text.done", {**at, "text": reply.text}))
            events.append(("content_part.done", {**at, "part": part}))
        else:
            pieces = reply.pieces(item["arguments"])
            events.append(("output_item.added", {**at, "item": {**item, "arguments": ""}}))
            events += [("function_call_arguments.delta", {**at, "delta": p}) for p in pieces]
            events.append(("function_call_arguments.done", {**at, "arguments": item["arguments"]}))
        events.append(("output_item.done", {"output_index": index, "item": item}))
    events.append(("completed", {"response": response}))
    for number, (kind, fields) in enumerate(events):
        yield {"type": f"response.{kind}", "sequence_number": number, **fields}


def _message(reply: Reply) -> Event:
    content: list[Event] = [{"type": "text", "text": reply.text}]
    if reply.thinking:
        content.insert(0, {"type": "thinking", "thinking": reply.thinking, "signature": "c2ln"})
    if reply.arguments:
        call = {"id": "toolu_1", "name": "send", "input": json.loads(reply.arguments)}
        content.append({"type": "tool_use", **call})
    return {
        **{"id": "msg_1", "type": "message", "role": "assistant", "model": "mock"},
        **{"content": content, "stop_reason": "tool_use" if reply.arguments else "end_turn"},
        "usage": {"input_tokens": 1, "output_tokens": 1},
    }


def _message_events(reply: Reply) -> Iterator[Event]:
    message = _message(reply)
    yield {"type": "message_start", "message": {**message, "content": [], "stop_reason": None}}
    for index, block in enumerate(message["content"]):
        empty, kind, name, text = {
            "text": ({"text": ""}, "text_delta", "text", reply.text),
            "thinking": (
                {"thinking": "", "signature": ""},
                "thinking_delta",
                "thinking",
                reply.thinking,
            ),
            "tool_use": ({"input": {}}, "input_json_delta", "partial_json", reply.arguments),
        }[block["type"]]
        deltas = [{"type": kind, name: piece} for piece in reply.pieces(text or "")]
        if "signature" in block:
            deltas.append({"type": "signature_delta", "signature": block["signature"]})
        yield {"type": "content_block_start", "index": index, "content_block": {**block, **empty}}
        yield from ({"type": "content_block_delta", "index": index, "delta": d} for d in deltas)
        yield {"type": "content_block_stop", "index": index}
    delta = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    yield {"type": "message_delta", "delta": delta, "usage": {"output_tokens": 1}}
    yield {"type": "message_stop"}


_PROTOCOLS = {
    "completions": (_chat, _chat_events),
    "responses": (_response, _response_events),
    "messages": (_message, _message_events),
}
