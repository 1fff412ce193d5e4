"""Request fields that several routes share, with their limits."""

from typing import Annotated, Any

from pydantic import Field

MAX_TEXTS = 1_000
MAX_FINDINGS = 100_000


def at_most(count: int) -> Any:
    """A list's limit. Checking stops at the first wrong item, so a refusal is quick."""
    return Field(max_length=count, fail_fast=True)


Texts = Annotated[list[str], at_most(MAX_TEXTS)]
Name = Annotated[str, Field(min_length=1, max_length=100)]
Score = Annotated[float, Field(ge=0, le=1)]
