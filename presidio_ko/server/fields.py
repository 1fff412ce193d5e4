"""Request fields that several routes share, with their limits."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

MAX_TEXTS = 1_000
MAX_FINDINGS = 100_000
MAX_KEYS = 1_000


def at_most(count: int) -> Any:
    """A list's limit. Checking stops at the first wrong item, so a refusal is quick."""
    return Field(max_length=count, fail_fast=True)


def _few_keys(data: object) -> object:
    # pydantic would first build an error for every wrong key, and hold up the event loop.
    if isinstance(data, dict) and len(data) > MAX_KEYS:
        raise ValueError(f"A JSON object has more than {MAX_KEYS:,} keys.")
    return data


class StrictRequest(BaseModel):
    """A body in which a misspelt field is an error."""

    model_config = ConfigDict(extra="forbid")

    _checked_size = model_validator(mode="before")(staticmethod(_few_keys))


Texts = Annotated[list[str], at_most(MAX_TEXTS)]
Name = Annotated[str, Field(min_length=1, max_length=100)]
Score = Annotated[float, Field(ge=0, le=1)]
Operators = Annotated[dict[Name, dict[str, Any]], BeforeValidator(_few_keys)]
