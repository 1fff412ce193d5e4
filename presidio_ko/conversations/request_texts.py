"""Where the texts are in a request to OpenAI's Chat Completions or Responses, or to Anthropic.

The three protocols are read by one walk, since they share most names. Only what is listed here is
left alone. Any other field is read, so a field that a provider adds later does not leak.
"""

import json
import re
from collections.abc import Callable, Mapping
from datetime import date
from decimal import Decimal
from enum import Enum, auto
from pathlib import PurePath
from typing import Any, NamedTuple
from uuid import UUID

from pydantic import BaseModel

from presidio_ko._support.limits import check_nesting, too_deep
from presidio_ko.errors import InputError
from presidio_ko.korean.field_names import entity_of_field


class Kind(Enum):
    TEXT = auto()
    #: A JSON text, in which each key says what its value is.
    JSON = auto()
    #: The application's own name for a user or a cache. It may still be an e-mail address.
    IDENTIFIER = auto()


class Passage(NamedTuple):
    """One text of a request."""

    text: str
    kind: Kind
    #: Whether the model wrote it, so that it may hold values that were restored.
    by_model: bool


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


# The order in which a model reads a request, which is the order of first mention.
_PROMPT_FIELDS = ("system", "instructions", "prompt", "messages", "input")
_SETTINGS = _names(
    """model tools functions tool_choice function_call response_format text output_config
    output_format mcp_servers audio modalities logit_bias seed stream_options include reasoning
    thinking reasoning_effort verbosity service_tier truncation encoding_format moderation
    prompt_cache_options prompt_cache_retention context_management previous_response_id
    conversation container cache_control user_profile_id workspace_id inference_geo speed betas"""
)
# These are settings as an object or an id. Anything else under so common a name is content.
_SETTINGS_BY_SHAPE = _names("text audio reasoning thinking conversation container")
_DEFINITIONS = ("tools", "functions", "response_format", "text", "output_config", "output_format")
_USER_IDENTIFIERS = _names("user safety_identifier prompt_cache_key user_id")

# In a message or a content part: what a program reads, and what the provider has signed.
_STRUCTURE = _names(
    """role type status phase id call_id tool_call_id tool_use_id approval_request_id caller
    namespace server_label server_name tool_name toolset_name tools media_type cache_control
    prompt_cache_breakpoint logprobs version signature thought_signature thought_signatures
    fingerprint encrypted_content encrypted_index encrypted_stdout"""
)
# These hold text, or further messages and parts.
_CONTAINERS = _names(
    """content text refusal output summary source data citations annotations results action
    operation tool_calls thinking thinking_blocks reasoning reasoning_content reasoning_details
    arguments input prediction stop stop_sequences"""
)
_TOOL_ITEMS = tuple(
    _names("function custom tool_reference _call_output _request _response _result _tools")
)
_CALLS = _names("function function_call custom")
# Where a provider's own fields, signatures among them, are kept in another's protocol.
_EXTENSIONS = _names("extras extra_content google provider_specific_fields")
_THINKING = _names("thinking redacted_thinking reasoning.text reasoning.encrypted")
_MEDIA = _names(
    """image image_url input_image audio audio_url input_audio video video_url input_video file
    input_file computer_screenshot image_generation_call container_upload base64"""
)
_MEDIA_FIELDS = _MEDIA | {"images", "inline_data", "file_data"}
_DATA_URL = re.compile(r"data:[\w.+/-]{0,100};base64,[A-Za-z0-9+/]{16}")
_ISSUED = re.compile(r"[a-z]+(?:_[A-Za-z0-9_-]+)?|[A-Za-z0-9+/_-]{32,}+=*")
# Token limits and positions of citations are below this. A longer number may be an account.
_LARGEST_SETTING = 1_000_000


def is_thinking(part: Mapping[str, Any]) -> bool:
    """Whether `part` is reasoning that a provider signs, and wants back unchanged."""
    # LangChain's own block for reasoning keeps the signature under "extras".
    extras = part.get("extras") if _type_of(part) == "reasoning" else None
    return _type_of(part) in _THINKING or (isinstance(extras, Mapping) and "signature" in extras)


def definitions_in(request: object) -> str:
    """The tools and schemas of `request` as one text. A model copies their words into replies."""
    body = request if isinstance(request, Mapping) else {}
    return " ".join(str(body[key]) for key in _DEFINITIONS if key in body)


def with_texts_replaced(request: Any, replace: Callable[[Passage], str], *, media: bool) -> Any:
    """A copy of `request` in which each passage is what `replace` makes of it.

    Args:
        request: A text, a message, a list of messages, or a whole request body.
        replace: Called for each passage, in the order in which the model reads them.
        media: Whether images, audio and files pass unread. If not, they are an `InputError`.
    """
    walk = _Walk(replace, media)
    request = _plain(request)
    if isinstance(request, Mapping) and not _is_part(request):
        return walk.body(request)
    if not isinstance(request, str | Mapping | list | tuple):
        raise InputError(
            f"Give a text, a list of messages or a request body, not {type(request).__name__}."
        )
    return walk.content(request, by_model=False, depth=0)


class _Walk:
    def __init__(self, replace: Callable[[Passage], str], media: bool) -> None:
        self._replace, self._media = replace, media

    def body(self, body: Mapping[str, Any]) -> dict[str, Any]:
        copy = dict(body)
        for key in dict.fromkeys([*(key for key in _PROMPT_FIELDS if key in body), *body]):
            value = body[key]
            if key in _SETTINGS and not _is_content(key, value):
                continue
            if key == "prompt" and isinstance(value, Mapping):
                copy[key] = self._part(value, by_model=False, depth=1)
            elif key in _PROMPT_FIELDS or key in _CONTAINERS:
                copy[key] = self.content(value, by_model=False, depth=1)
            else:
                copy[key] = self._field(key, value, by_model=False)
        return copy

    def content(self, value: Any, *, by_model: bool, depth: int) -> Any:
        """A text, a message or a part, or a list of them."""
        check_nesting(depth)
        value = _plain(value)
        if isinstance(value, str):
            return self._passage(value, Kind.JSON if _is_json(value) else Kind.TEXT, by_model)
        if isinstance(value, list | tuple):
            items = [self.content(each, by_model=by_model, depth=depth + 1) for each in value]
            return items if isinstance(value, list) else tuple(items)
        if isinstance(value, Mapping) and (_is_part(value) or _CALLS.intersection(value)):
            return self._part(value, by_model=by_model, depth=depth + 1)
        return self._data(value, by_model)

    def _part(
        self, part: Mapping[str, Any], *, by_model: bool, depth: int, is_call: bool = False
    ) -> dict[str, Any]:
        check_nesting(depth)
        kind, role = _type_of(part), part["role"] if _is_issued(part.get("role")) else None
        if _is_media(part):
            self._check_media()
            return dict(part)
        if is_thinking(part) and any(map(part.get, ("signature", "data", "extras"))):
            return dict(part)
        is_call = is_call or kind.endswith(("_call", "tool_use"))
        by_model = by_model or is_call or role == "assistant"
        names_a_tool = is_call or role in ("tool", "function") or kind.endswith(_TOOL_ITEMS)
        copy = dict(part)
        for key, value in part.items():
            value = _plain(value)
            # A tool's result may be a record with a type, whose id is a resident number.
            may_be_data = (
                key in _STRUCTURE
                and key != "type"
                and isinstance(value, str | int)
                and not (role or names_a_tool or _is_issued(value))
            )
            if (key in _STRUCTURE and not may_be_data) or (key == "name" and names_a_tool):
                continue
            if (may_be_data or (key == "name" and role)) and isinstance(value, str):
                copy[key] = self._passage(value, Kind.IDENTIFIER, by_model)
            elif key in _CALLS and isinstance(value, Mapping):
                copy[key] = self._part(value, by_model=True, depth=depth + 1, is_call=True)
            elif key in _EXTENSIONS and isinstance(value, Mapping):
                copy[key] = self._part(value, by_model=by_model, depth=depth + 1)
            elif key in ("input", "arguments") and not isinstance(value, str):
                copy[key] = self._data(value, by_model)  # a tool's own keys, whatever their names
            elif key in _CONTAINERS:
                copy[key] = self.content(value, by_model=by_model, depth=depth + 1)
            else:
                copy[key] = self._field(key, value, by_model)
        return copy

    def _field(self, key: str, value: Any, by_model: bool, nested: bool = False) -> Any:
        """A field that is not listed. Its name is the label of its value."""
        if (key in _MEDIA_FIELDS and value) or (isinstance(value, Mapping) and _is_media(value)):
            self._check_media()
            return value
        if key in ("metadata", "variables") and isinstance(value, Mapping) and not nested:
            return {name: self._field(name, each, by_model, True) for name, each in value.items()}
        if key in _USER_IDENTIFIERS and isinstance(value, str):
            return self._passage(value, Kind.IDENTIFIER, by_model)
        if value is None or _is_setting(key, value):
            return value
        return next(iter(self._data({key: value}, by_model).values()), None)

    def _data(self, value: Any, by_model: bool) -> Any:
        if value is None or isinstance(value, bool):
            return value
        try:
            text = json.dumps(value, ensure_ascii=False, default=_dumped)
        except RecursionError:
            raise too_deep() from None
        except (TypeError, ValueError):
            raise InputError("A message holds something that is not JSON data.") from None
        replaced = self._passage(text, Kind.JSON, by_model)
        return value if replaced == text else json.loads(replaced)

    def _passage(self, text: str, kind: Kind, by_model: bool) -> str:
        if ";base64," in text and _DATA_URL.search(text):
            self._check_media()
        return self._replace(Passage(text, kind, by_model))

    def _check_media(self) -> None:
        if not self._media:
            raise InputError(
                "The request holds an image, audio or a file, which cannot be read for personal "
                "data. Remove it, or let it through unread with allow_media (--allow-media)."
            )


def _plain(value: Any) -> Any:
    """Applications append an SDK's reply object to their history, and the SDKs accept that."""
    return _dumped(value) if isinstance(value, BaseModel) else value


def _dumped(value: object) -> Any:
    if isinstance(value, date | Decimal | UUID | PurePath):
        return str(value)
    if not isinstance(value, BaseModel):
        raise TypeError
    # The SDKs leave out what their helpers added to a reply, such as parsed arguments.
    added = getattr(value, "__api_exclude__", None)
    return value.model_dump(
        mode="json", by_alias=True, exclude_unset=True, exclude=added, warnings=False
    )


def _type_of(part: Mapping[str, Any]) -> str:
    kind = part.get("type")
    return kind if isinstance(kind, str) else ""


def _is_part(value: Mapping[str, Any]) -> bool:
    return bool(_type_of(value)) or isinstance(value.get("role"), str)


def _is_media(part: Mapping[str, Any]) -> bool:
    if _type_of(part) == "document":
        source = part.get("source")
        return not (isinstance(source, Mapping) and _type_of(source) in ("text", "content"))
    return _type_of(part) in _MEDIA


def _is_issued(value: object) -> bool:
    """Whether `value` is a protocol's word, an id such as `rs_68a1`, or a signature."""
    return isinstance(value, str) and _ISSUED.fullmatch(value) is not None


def _is_content(key: str, value: object) -> bool:
    """Whether `value`, which stands under the name of a setting, cannot be that setting."""
    if key not in _SETTINGS_BY_SHAPE:
        return False
    if isinstance(value, str):
        return key == "text" or not _is_issued(value)
    return isinstance(value, list | tuple)


def _is_setting(key: str, value: object) -> bool:
    """A flag, a count or a position. A number under a name such as `pin` is read."""
    if not isinstance(value, int | float):
        return False
    return isinstance(value, bool) or (
        abs(value) < _LARGEST_SETTING and not entity_of_field(str(key))
    )


def _is_json(text: str) -> bool:
    if not text.lstrip().startswith(("{", "[")):
        return False
    try:
        json.loads(text, parse_int=len)  # a number of any length is valid
    except RecursionError:
        raise too_deep() from None
    except ValueError:
        return False
    return True
