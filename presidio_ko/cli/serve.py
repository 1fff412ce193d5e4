"""`presidio-ko serve` and `presidio-ko api-keys new`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from presidio_ko._support.extras import require_extra
from presidio_ko.cli import options
from presidio_ko.errors import ConfigurationError

api_keys_app = typer.Typer(no_args_is_help=True, help="Make API keys for the server.")

ApiKeys = Annotated[
    str | None, Option("--api-keys", help="The API key file. Default: PRESIDIO_KO_API_KEYS.")
]
Host = Annotated[str, Option(help="The address to listen on.")]
Port = Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")]
AllowAnonymous = Annotated[
    bool, Option("--allow-anonymous", help="Let keyless callers use the vault and directory.")
]
MaxBodyBytes = Annotated[int, Option(min=1, help="A larger body gets 413.")]
MaxQueue = Annotated[int, Option(min=1, help="Requests to hold at once. One more gets 503.")]
MAX_BODY_BYTES, MAX_QUEUE = 10_000_000, 128


def serve(
    host: Host = "127.0.0.1",
    port: Port = 3000,
    policy: options.Policy = None,
    vault: options.Vault = None,
    key_file: options.KeyFile = None,
    tenant: options.Tenant = None,
    directory: options.Directory = None,
    model: options.Model = None,
    entities: options.Entities = None,
    threads: options.Threads = None,
    api_keys: ApiKeys = None,
    allow_anonymous: AllowAnonymous = False,
    max_body_bytes: MaxBodyBytes = MAX_BODY_BYTES,
    max_queue: MaxQueue = MAX_QUEUE,
) -> None:
    """Serve Presidio's REST API, /v1/anonymize, /v1/restore and the review page."""
    check_can_listen(host)
    from presidio_ko.server.app import create_app, run
    from presidio_ko.server.gate import Limits

    deid = options.build_deidentifier(
        policy=policy,
        vault=vault,
        key_file=key_file,
        tenant=tenant,
        directory=directory,
        model=model,
        entities=entities,
        threads=threads,
    )
    app = create_app(
        deid,
        host=host,
        api_keys=_api_key_file(api_keys),
        allow_anonymous=allow_anonymous,
        limits=Limits(max_body_bytes, max_queue),
    )
    run(app, host=host, port=port)


@api_keys_app.command()
def new(
    name: Annotated[str, typer.Argument(help="Whom the audit log will name.")],
    api_keys: ApiKeys = None,
    tenant: options.Tenant = None,
    restore: Annotated[bool, Option("--restore", help="Let this key see originals.")] = False,
) -> None:
    """Print a new API key, once, and add its SHA-256 to the API key file."""
    from presidio_ko.server.api_keys import add_api_key
    from presidio_ko.vault.vault import DEFAULT_TENANT

    path = _api_key_file(api_keys)
    if path is None:
        raise ConfigurationError("Name the file with --api-keys or PRESIDIO_KO_API_KEYS.")
    tenant = options.given_or_set(tenant, "TENANT")
    tenant = DEFAULT_TENANT if tenant is None else tenant
    typer.echo(add_api_key(path, name=name, tenant=tenant, restore=restore))
    typer.echo(f"Added to {path}. The key itself is not stored: keep it now.", err=True)


def check_can_listen(host: str) -> None:
    """Fail unless the server's libraries are installed and `host` names an address."""
    require_extra("server", "fastapi", "uvicorn", "prometheus_client")
    if not host.strip():  # to a socket, that would mean every address
        raise ConfigurationError("--host is empty. Give an address, such as 127.0.0.1.")


def _api_key_file(given: str | None) -> Path | None:
    path = options.given_or_set(given, "API_KEYS")
    return None if path is None else Path(path)
