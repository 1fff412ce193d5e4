"""`presidio-ko gateway`."""

from typing import Annotated

from typer import Option

from presidio_ko._support.extras import require_extra
from presidio_ko.cli import options, serve


def gateway(
    upstream: Annotated[
        str, Option(help="The provider, such as https://api.openai.com. Paths are appended to it.")
    ],
    host: serve.Host = "127.0.0.1",
    port: serve.Port = 3000,
    policy: Annotated[str | None, Option(help="A preset or a YAML file. Default: chat.")] = None,
    vault: options.Vault = None,
    key_file: options.KeyFile = None,
    tenant: options.Tenant = None,
    directory: options.Directory = None,
    model: options.Model = None,
    entities: options.Entities = None,
    threads: options.Threads = None,
    allow_media: Annotated[
        bool, Option("--allow-media", help="Let images, audio and files through unread.")
    ] = False,
    allow_anonymous: serve.AllowAnonymous = False,
    max_body_bytes: serve.MaxBodyBytes = serve.MAX_BODY_BYTES,
    max_queue: serve.MaxQueue = serve.MAX_QUEUE,
) -> None:
    """Hide personal data on the way to an OpenAI or Anthropic API, and restore the replies."""
    serve.check_can_listen(host)
    require_extra("server", "httpx2")
    from presidio_ko.gateway.routes import create_gateway
    from presidio_ko.gateway.upstream import Upstream
    from presidio_ko.server.app import run
    from presidio_ko.server.gate import Limits

    provider = Upstream(upstream)
    deid = options.build_deidentifier(
        policy=options.given_or_set(policy, "POLICY") or "chat",
        vault=vault,
        key_file=key_file,
        tenant=tenant,
        directory=directory,
        model=model,
        entities=entities,
        threads=threads,
    )
    app = create_gateway(
        deid,
        provider,
        host=host,
        allow_media=allow_media,
        allow_anonymous=allow_anonymous,
        limits=Limits(max_body_bytes, max_queue),
    )
    run(app, host=host, port=port)
