"""Messages for wrong configuration that name the place and the fix, and quote no value."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from presidio_ko.errors import ConfigurationError

_IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_ -]{0,39}")


class StrictModel(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)


ModelT = TypeVar("ModelT", bound=StrictModel)


def unknown(kind: str, name: object, valid: Iterable[str]) -> ConfigurationError:
    """The error for a misspelt `name`, with the nearest valid one."""
    # Anything but an identifier may be a personal value that slipped into the wrong place.
    shown = f" '{name}'" if isinstance(name, str) and _IDENTIFIER.fullmatch(name) else ""
    by_lower_case = {each.lower(): each for each in valid}
    written = str(name)[:80].lower()
    # `tokenization` is short for `deterministic_tokenization`, though nearer to `generalization`.
    longer = [each for each in by_lower_case if written in each.split("_")]
    nearest = get_close_matches(written, longer or by_lower_case, n=1, cutoff=0)
    hint = f" Did you mean '{by_lower_case[nearest[0]]}'?" if nearest else ""
    return ConfigurationError(f"Unknown {kind}{shown}.{hint}")


def validated(model: type[ModelT], data: Mapping[str, Any], *, kind: str) -> ModelT:
    """`data` as a `model`. `kind` is what a key is called in the message, such as "option"."""
    for key in data:
        if key not in model.model_fields:
            raise unknown(kind, key, model.model_fields)
    try:
        return model.model_validate(data)
    except ValidationError as error:
        first = error.errors(include_input=False, include_url=False)[0]
    # Raised out here: pydantic's error, which holds the input, must not be attached.
    reason = first["msg"].removeprefix("Value error, ")
    raise ConfigurationError(f"Wrong {kind} '{first['loc'][0]}': {reason}.")
