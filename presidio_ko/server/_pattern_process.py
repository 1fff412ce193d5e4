"""The program that runs a request's regular expressions: JSON on stdin, JSON on stdout."""

import json
import sys
from contextlib import suppress
from itertools import islice
from typing import Any

import regex

_CONTEXT_CHARACTERS = 40


def _limit_resources(seconds: int, memory: int) -> None:
    if sys.platform != "win32":
        import resource

        # CPU time, so that a busy machine fails no harmless pattern. With both limits equal the
        # kernel kills at once, and dumps no core with the text in it.
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        with suppress(ValueError):  # macOS refuses to lower it
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))


def _matches(job: dict[str, Any]) -> list[tuple[int, ...]] | None:
    try:
        compiled = [regex.compile(each["regex"], each["flags"]) for each in job["searches"]]
    except (regex.error, ValueError, OverflowError, RecursionError):
        return None
    found = (
        (text_index, search_index, *match.span(), _follows(search["context"], text, match.start()))
        for search_index, (search, pattern) in enumerate(
            zip(job["searches"], compiled, strict=True)
        )
        for text_index, text in enumerate(job["texts"])
        for match in pattern.finditer(text)
        if match.end() > match.start()
    )
    return list(islice(found, job["most"] + 1))


def _follows(words: list[str], text: str, start: int) -> bool:
    before = text[max(0, start - _CONTEXT_CHARACTERS) : start].lower()
    return any(word in before for word in words)


if __name__ == "__main__":
    _limit_resources(*map(int, sys.argv[1:]))
    print(json.dumps(_matches(json.load(sys.stdin))))
