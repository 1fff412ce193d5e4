"""The gateway's own errors, in a shape that the SDKs of OpenAI and Anthropic both read."""

from typing import Any

from fastapi import Request

from presidio_ko.server.responses import Json, describe_error


async def error_response(request: Request, error: Exception) -> Json:
    """The answer to `request` that tells of `error`, without any of the request's text."""
    status, message, headers = describe_error(request, error)
    if status == 404:
        message = "The gateway does not know this route, so nothing was sent."
    status = 400 if status == 422 else status  # as the providers answer a wrong request
    return Json(error_body(status, message), status, headers)


def error_body(status: int, message: str) -> dict[str, Any]:
    """The JSON of an error. Its `code` tells it from one of the provider's."""
    kind = "invalid_request_error" if status < 500 else "api_error"
    return {"type": "error", "error": {"type": kind, "message": message, "code": "presidio_ko"}}
