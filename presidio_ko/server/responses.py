"""JSON answers, and errors in Presidio's shape that never quote the request."""

import json
import logging
from collections.abc import Mapping
from typing import Any

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from presidio_anonymizer.entities import InvalidParamError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from presidio_ko.errors import InputError, PresidioKoError
from presidio_ko.vault.errors import VaultError

logger = logging.getLogger(__name__)


class Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        # Half an emoji, as JavaScript's slice() leaves, has no UTF-8 form but has a JSON escape.
        text = json.dumps(content, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
        return text.encode(errors="backslashreplace")


class Error(BaseModel):
    error: str


async def error_response(request: Request, error: Exception) -> Json:
    status, message, headers = describe_error(request, error)
    return Json({"error": message}, status, headers)


def describe_error(request: Request, error: Exception) -> tuple[int, str, Mapping[str, str] | None]:
    """The status, the message and the headers with which a caller is told of `error`."""
    headers: Mapping[str, str] | None = None
    match error:
        case HTTPException(__cause__=UnicodeDecodeError()):
            status, message = 400, "The body is not UTF-8. Send it as UTF-8."
        case HTTPException():
            status, message, headers = error.status_code, error.detail, error.headers
        case RequestValidationError():
            status, message = _refusal_of_body(request.scope["route"].path, error)
        case InvalidParamError() | InputError():
            status, message = 422, str(error)
        case VaultError():
            # The message may hold the vault's path, so only the log gets it.
            logger.error("%s", error)
            status, message = 503, "The vault is not available. See the server's log."
        case PresidioKoError():
            logger.error("%s", error)
            status, message = 500, str(error)
        case _:
            # A library's message or a traceback may quote the text.
            logger.error("Unexpected %s; its message is withheld.", type(error).__name__)
            status, message = 500, "Internal server error"
    return status, message, headers


def _refusal_of_body(route: str, error: RequestValidationError) -> tuple[int, str]:
    """The status and message for a wrong body. Statuses follow Presidio's apps, even their 500."""
    # A field that takes a text or a list fails as both, and "too long" says more than "no text".
    first = max(error.errors()[:2], key=lambda each: each["type"] == "too_long")
    if first["type"] == "value_error":
        reason = first["msg"].removeprefix("Value error, ")
    elif first["type"] == "json_invalid" or len(first["loc"]) == 1:
        if route.startswith("/v1/"):
            return 400, "Send a JSON object, with 'Content-Type: application/json'."
        return 500 if route == "/analyze" else 400, "Invalid request json"
    elif first["type"] == "extra_forbidden":
        reason = "The request has an unknown field. See /openapi.json."
    else:
        # Only the top field is named, since a deeper name can be a key that the caller wrote.
        reason = f"Wrong '{first['loc'][1]}': {first['msg']}."
    return 400 if route == "/analyze" else 422, reason
