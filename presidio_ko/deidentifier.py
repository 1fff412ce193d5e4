"""`Deidentifier`: the pipeline for plain texts, with methods for other shapes of input."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from presidio_ko._support.extras import require_extra
from presidio_ko.conversations.conversation import Conversation
from presidio_ko.formats.editors import Anonymizer
from presidio_ko.formats.records import edit_records
from presidio_ko.pipeline.core import Pipeline

if TYPE_CHECKING:
    from pandas import DataFrame


class Deidentifier(Pipeline):
    """Finds personal values and replaces them as a policy says.

    It is safe to share between threads, and reads no environment variable.

    Args:
        policy: A preset's name, a YAML file's path or a `Policy`.
        vault: Holds the keys and originals. Policies that issue tokens need it, and so does
            restoring.
        directory: A staff list's path, or a `Directory`.
        model: A model's folder or hub id, or None for the bundled model.
        entities: The types to find: names, a comma-separated string of them, `"all"`, or
            `"default,AGE"` to add an opt-in type. None means all but the opt-in types. Types that
            the policy names are found as well.
        threads: How many threads the model may use. None means every usable core.
    """

    def conversation(self, *, allow_media: bool = False) -> Conversation:
        """Start a conversation with a language model, whose replies can be restored.

        Args:
            allow_media: Let images, audio and files through unread. By default they are refused.
        """
        return Conversation(self, allow_media=allow_media)

    def anonymize_records(self, records: Iterable[Mapping[str, Any]]) -> Iterator[dict[str, Any]]:
        """Yield an anonymized copy of each record, lazily and in order.

        Args:
            records: Dicts, which may nest. A field's name helps to tell what its value is.
        """
        editor = Anonymizer(self)
        yield from edit_records(editor, records)
        editor.log_warnings()

    def anonymize_frame(self, frame: "DataFrame") -> "DataFrame":
        """Return an anonymized copy of a pandas DataFrame. It needs the `tables` extra.

        Args:
            frame: Its cells, index and column labels are read. Nulls stay null, and a column in
                which nothing is replaced keeps its dtype.
        """
        require_extra("tables", "pandas")
        from presidio_ko.formats.tabular.frames import edit_frame

        editor = Anonymizer(self)
        edited = edit_frame(editor, frame)
        editor.log_warnings()
        return edited
