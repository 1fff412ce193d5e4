"""What the gateway adds to the time to the first token, and the cost of a hidden log line.

python -m benchmarks.gateway [--requests 40]
"""

import argparse
import logging
import re
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from statistics import median

import httpx2

from benchmarks.mock_provider import MockProvider, Reply
from presidio_ko.integrations.logging import AnonymizingFormatter

STREAMS = 32
LOG_LINES = 2_000
ANSWER = "확인했습니다. [전화번호1] 번호로 안내를 보내 드리겠습니다."
_numbers = count()

Messages = list[dict[str, str]]


def new_message() -> dict[str, str]:
    """200 characters that no cache has seen."""
    number = next(_numbers)
    text = (
        f"김민준 고객의 연락처는 010-2{number // 10_000:03}-{number % 10_000:04}입니다. "
        + "지난달 가입한 적금의 만기일과 중도 해지 이율을 확인하고 안내문을 써 주세요. " * 5
    )
    return {"role": "user", "content": text[:200]}


def history_of(turns: int) -> Messages:
    answer = {"role": "assistant", "content": "확인했습니다. 곧 안내를 보내 드리겠습니다."}
    return [message for _ in range(turns) for message in (new_message(), answer)]


def ask(client: httpx2.Client, url: str, messages: Messages) -> tuple[float, str]:
    """The seconds to the first token of a streamed answer, and the whole answer."""
    body = {"model": "mock", "stream": True, "messages": messages}
    started, first, answer = time.perf_counter(), 0.0, ""
    with client.stream("POST", f"{url}/v1/chat/completions", json=body) as response:
        for event in httpx2.EventSource(response.raise_for_status()):
            if event.data != "[DONE]":
                answer += event.json()["choices"][0]["delta"].get("content", "")
            if answer and not first:
                first = time.perf_counter() - started
    return first, answer


@contextmanager
def running_gateway(upstream: str) -> Iterator[str]:
    command = [sys.executable, "-m", "presidio_ko", "gateway", "--port=0", f"--upstream={upstream}"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = next(m[0] for line in process.stderr if (m := re.search(r"http://127\S+", line)))
            threading.Thread(target=process.stderr.read, daemon=True).start()
            yield url
        finally:
            process.terminate()


def first_token_row(client: httpx2.Client, urls: list[str], turn: int, requests: int) -> str:
    history = history_of(turn - 1)
    ask(client, urls[1], [*history, new_message()])  # the earlier turns were sent before
    seconds = [
        [ask(client, url, [*history, new_message()])[0] for url in urls] for _ in range(requests)
    ]
    direct, through = (1000 * median(each) for each in zip(*seconds, strict=True))
    return f"| {turn} | {direct:.1f} ms | {through:.1f} ms | {through - direct:.1f} ms |"


def wrong_streams(client: httpx2.Client, url: str, requests: int) -> int:
    """How many of `requests` streams, `STREAMS` at a time, failed or restored another's value."""

    def is_wrong(message: dict[str, str]) -> bool:
        phone = re.search("010-[0-9-]+", message["content"])[0]
        try:
            return ask(client, url, [message])[1] != ANSWER.replace("[전화번호1]", phone)
        except (httpx2.HTTPError, KeyError):
            return True

    with ThreadPoolExecutor(STREAMS) as threads:
        return sum(threads.map(is_wrong, [new_message() for _ in range(requests)]))


def microseconds_a_line(formatter: logging.Formatter, lines: int) -> float:
    template = "POST /orders/%d 200 12ms phone=010-2345-%04d 주문 확인 문자를 보냈습니다"
    records = [logging.makeLogRecord({"msg": template, "args": (at, at)}) for at in range(lines)]
    started = time.perf_counter()
    for record in records:
        formatter.format(record)
    return 1e6 * (time.perf_counter() - started) / lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=40, help="requests for each median")
    requests = parser.parse_args().requests
    with (
        MockProvider() as provider,
        running_gateway(provider.url) as url,
        httpx2.Client(trust_env=False, timeout=120) as client,
    ):
        provider.replies = [Reply(ANSWER, step=2)]
        print("| Turn | Direct | Through the gateway | Added |\n|--:|--:|--:|--:|")
        for turn in (2, 50):
            print(first_token_row(client, [provider.url, url], turn, requests))
        wrong = wrong_streams(client, url, 8 * requests)
        print(f"\n{wrong} of {8 * requests} streams, {STREAMS} at a time, were wrong or failed.")
    layout = "%(asctime)s %(levelname)s %(message)s"
    plain, hidden = (
        microseconds_a_line(kind(layout), LOG_LINES)
        for kind in (logging.Formatter, AnonymizingFormatter)
    )
    print(f"A log line takes {hidden:.0f} µs hidden, and {plain:.0f} µs plain.")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
