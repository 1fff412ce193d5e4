"""`Deidentifier`: the pipeline for plain texts, with methods for other shapes of input."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from presidio_ko.conversations.conversation import Conversation
from presidio_ko.formats.records import anonymize_records
from presidio_ko.pipeline.core import Pipeline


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
        return anonymize_records(self, records)
