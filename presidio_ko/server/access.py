"""Who is calling, and whether a browser was tricked into calling."""

import logging
from ipaddress import ip_address
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPBearer

from presidio_ko.errors import ConfigurationError
from presidio_ko.server.api_keys import ApiKey, ApiKeyFile

logger = logging.getLogger(__name__)


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def needs_key(message: str) -> HTTPException:
    return HTTPException(401, message, headers={"WWW-Authenticate": "Bearer"})


class Access:
    def __init__(self, keys: ApiKeyFile | None, *, loopback: bool) -> None:
        self._keys, self._loopback = keys, loopback

    def identify(self, request: Request) -> ApiKey | None:
        """The caller's key, None for an anonymous caller, or a refusal."""
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        # Basic credentials are meant for a proxy in front of the page.
        if scheme.lower() in ("", "basic"):
            self.refuse_other_sites(request)
            return None
        # A wrong key must not pass as no key: its tokens would be another tenant's.
        key = self._find(secret.strip()) if scheme.lower() == "bearer" else None
        if key is None:
            raise needs_key("Unknown API key. Send one as 'Authorization: Bearer KEY'.")
        return key

    def _find(self, secret: str) -> ApiKey | None:
        try:
            return self._keys.find(secret) if self._keys else None
        except ConfigurationError as error:
            logger.error("%s", error)
        raise HTTPException(503, "The API key file cannot be read. See the server's log.")

    def refuse_other_sites(self, request: Request) -> None:
        """Refuse a request that a page of another site made a browser send."""
        host = request.headers.get("host", "")
        # A site can point its own name at 127.0.0.1, and is then the same origin to a browser.
        if self._loopback and not is_loopback(_host_name(host)):
            raise HTTPException(403, "Without an API key, call this server as localhost.")
        if request.method in ("GET", "HEAD"):
            return
        if site := request.headers.get("sec-fetch-site"):
            foreign = site not in ("same-origin", "none")
        else:
            origin = request.headers.get("origin")
            foreign = origin is not None and origin.partition("://")[2] != host
        if foreign:
            raise HTTPException(403, "A page from another origin needs an API key.")


def _host_name(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


async def _identified(
    request: Request, _described: Annotated[object, Depends(HTTPBearer(auto_error=False))]
) -> ApiKey | None:
    key: ApiKey | None = request.state.key
    return key


#: A route's parameter for the key that `Gate` found, which also tells OpenAPI about bearer keys.
Caller = Annotated[ApiKey | None, Depends(_identified)]
