"""The policy key `k_anonymity`."""

from typing import Annotated

from pydantic import Field

from presidio_ko._support.validation import StrictModel


class KAnonymity(StrictModel):
    """A row stays only if at least `k` rows agree with it in all the `quasi` columns."""

    k: Annotated[int, Field(strict=True, ge=2)]
    quasi: Annotated[tuple[Annotated[str, Field(min_length=1)], ...], Field(min_length=1)]
