"""`Conversation`: one exchange with a language model, treated as one document."""

from collections.abc import AsyncIterable, AsyncIterator, Iterable, Iterator
from typing import Any, TypeVar

from presidio_ko.conversations.findings_cache import FindingsCache
from presidio_ko.conversations.hiding import Hider
from presidio_ko.conversations.passage_reading import PassageReader
from presidio_ko.conversations.replies import is_container, with_strings_replaced
from presidio_ko.conversations.request_texts import (
    Kind,
    Passage,
    definitions_in,
    with_texts_replaced,
)
from presidio_ko.conversations.stand_ins import StandIns
from presidio_ko.conversations.text_restorer import Tally, TextRestorer
from presidio_ko.errors import InputError
from presidio_ko.pipeline.core import Pipeline
from presidio_ko.results import RestoredText

T = TypeVar("T")


class Conversation:
    """Hides the values in what is sent to a model, and puts them back in its replies.

    `Deidentifier.conversation()` makes one. It holds the conversation's values in memory and
    nowhere else. Use one for each conversation, and from one thread at a time.
    """

    def __init__(
        self, pipeline: Pipeline, *, allow_media: bool = False, cache: FindingsCache | None = None
    ) -> None:
        self._allow_media = allow_media
        self._reader = PassageReader(pipeline, cache or FindingsCache())
        self._stand_ins = StandIns(pipeline)
        self._hider = Hider(pipeline.policy, self._stand_ins)
        self._tally = Tally()
        self._sent: set[str] = set()
        self._last_text = ""

    @property
    def unresolved(self) -> int:
        """How many stand-ins all replies so far have kept, streamed replies included."""
        return self._tally.unresolved

    def anonymize(self, request: T) -> T:
        """A copy of `request` with its values hidden.

        Give the whole history each turn, or only what is new. A value keeps its stand-in either
        way, and a value that was found once is hidden wherever it stands.

        Args:
            request: A text, a message, a list of messages, or the body of a request to OpenAI's
                Chat Completions or Responses or to Anthropic's Messages. An SDK's object in it
                comes back as a dict.

        Raises:
            InputError: It holds an image, audio or a file, or something that is not JSON data.
            DetectionError: Detection failed. Nothing may be sent.
        """
        passages: list[Passage] = []

        def collect(passage: Passage) -> str:
            passages.append(passage)
            return passage.text

        with_texts_replaced(request, collect, media=self._allow_media)
        self._stand_ins.leave_words_of(definitions_in(request))
        is_continuation = bool(passages) and not self._hider.has_seen(passages[0].text)
        readings = self._reader.read(passages, self._last_text if is_continuation else "")
        edits = self._hider.edits(readings, self._sent)
        texts = list(map(self._reader.rewritten, readings, edits))
        self._sent.update(new for new, old in zip(texts, passages, strict=True) if new != old.text)
        self._last_text = next((p.text for p in reversed(passages) if p.kind is Kind.TEXT), "")
        rewritten = iter(texts)
        safe: T = with_texts_replaced(request, lambda _: next(rewritten), media=self._allow_media)
        return safe

    def restore(self, reply: T) -> RestoredText[T]:
        """A copy of `reply` with this conversation's values in place of their stand-ins.

        The particle after a value is made to fit it, and JSON inside a string stays valid. Thinking
        that a provider has signed is left as it is.

        Args:
            reply: A text, nested dicts and lists, or an SDK's reply object.
        """
        if not isinstance(reply, str) and not is_container(reply):
            raise InputError(
                f"Restoring takes a str, a dict or a list, not {type(reply).__name__}."
            )
        tally = Tally()
        restored = self._restored(reply, tally)
        self._tally.unresolved += tally.unresolved
        if isinstance(reply, str):
            self._last_text = restored
        return RestoredText(restored, dict(tally.restored), tally.unresolved)

    def restore_stream(self, chunks: Iterable[str]) -> Iterator[str]:
        """`restore` for one text that arrives in pieces. Only a possible stand-in is held back.

        Args:
            chunks: The pieces of the text, which may split anywhere.
        """
        restorer = self._text_restorer()
        yield from filter(None, map(restorer.feed, chunks))
        if rest := restorer.feed("", last=True):
            yield rest

    async def arestore_stream(self, chunks: AsyncIterable[str]) -> AsyncIterator[str]:
        """`restore_stream` for an asynchronous source.

        Args:
            chunks: The pieces of the text, which may split anywhere.
        """
        restorer = self._text_restorer()
        async for chunk in chunks:
            if piece := restorer.feed(chunk):
                yield piece
        if rest := restorer.feed("", last=True):
            yield rest

    def _text_restorer(self) -> TextRestorer:
        return TextRestorer(self._stand_ins, self._tally)

    def _restored(self, reply: Any, tally: Tally) -> Any:
        return with_strings_replaced(
            reply, lambda text: TextRestorer(self._stand_ins, tally).feed(text, last=True)
        )

    def __repr__(self) -> str:
        return "<Conversation>"
