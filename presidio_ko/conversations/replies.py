"""Walking a model's reply, whether it is JSON data or an SDK's object."""

import dataclasses
from collections.abc import Callable, Mapping
from enum import Enum
from typing import Any

from pydantic import BaseModel

from presidio_ko._support.limits import check_nesting
from presidio_ko.conversations.request_texts import is_thinking
from presidio_ko.errors import InputError


def is_container(value: object) -> bool:
    """Whether `value` is nested data, a pydantic model or a dataclass, which may hold strings."""
    is_instance = dataclasses.is_dataclass(value) and not isinstance(value, type)
    return is_instance or isinstance(value, Mapping | list | tuple | BaseModel)


def with_strings_replaced(reply: Any, replace: Callable[[str], str], depth: int = 0) -> Any:
    """A copy of `reply` in which each string, keys included, is what `replace` makes of it.

    Thinking blocks stay as they are: their signature would no longer fit.
    """
    if isinstance(reply, str):
        return reply if isinstance(reply, Enum) else replace(reply)
    if not is_container(reply):
        return reply
    check_nesting(depth)

    def replaced(value: Any) -> Any:
        return with_strings_replaced(value, replace, depth + 1)

    if isinstance(reply, list | tuple):
        items = [replaced(item) for item in reply]
        return items if isinstance(reply, list) else tuple(items)
    if dataclasses.is_dataclass(reply) and not isinstance(reply, type):
        given = (field.name for field in dataclasses.fields(reply) if field.init)
        return dataclasses.replace(
            reply, **{name: replaced(getattr(reply, name)) for name in given}
        )
    fields = dict(iter(reply)) if isinstance(reply, BaseModel) else dict(reply)
    if is_thinking(fields):
        return reply
    if isinstance(reply, BaseModel):
        # Only changed fields are set, since an SDK sends back just the fields that were set.
        new = {name: replaced(value) for name, value in fields.items()}
        return reply.model_copy(update={k: v for k, v in new.items() if v != fields[k]})
    copy = {replaced(key): replaced(value) for key, value in fields.items()}
    if len(copy) < len(fields):
        raise InputError("Two keys of one mapping restore to the same value, so one would be lost.")
    return copy
