"""`presidio-ko analyze`, `anonymize` and `restore`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from presidio_ko.cli import options
from presidio_ko.errors import InputError

Source = Annotated[Path, typer.Argument(metavar="[PATH|-]", help="A text file, or - for stdin.")]
Output = Annotated[Path | None, typer.Option("-o", "--output", help="Default: stdout.")]
_STDIN = Path("-")


def analyze(
    source: Source = _STDIN,
    policy: options.Policy = None,
    model: options.Model = None,
    entities: options.Entities = None,
    threads: options.Threads = None,
) -> None:
    """Print a JSON line for each finding: its type, place and score, never its value."""
    deid = options.build_deidentifier(
        policy=policy, model=model, entities=entities, threads=threads
    )
    for span in next(deid.analyze_many([_read(source)[0]])):
        typer.echo(json.dumps(span._asdict()))


def anonymize(
    source: Source = _STDIN,
    output: Output = None,
    policy: options.Policy = None,
    vault: options.Vault = None,
    key_file: options.KeyFile = None,
    tenant: options.Tenant = None,
    model: options.Model = None,
    entities: options.Entities = None,
    threads: options.Threads = None,
) -> None:
    """Replace personal values as the policy says."""
    deid = options.build_deidentifier(
        policy=policy,
        vault=vault,
        key_file=key_file,
        tenant=tenant,
        model=model,
        entities=entities,
        threads=threads,
    )
    text, encoding = _read(source)
    _write(deid.anonymize(text).text.encode(encoding), source, output)


def restore(
    source: Source = _STDIN,
    output: Output = None,
    vault: options.Vault = None,
    key_file: options.KeyFile = None,
    tenant: options.Tenant = None,
) -> None:
    """Put the originals back in place of this vault's tokens."""
    deid = options.build_deidentifier(
        vault=vault, key_file=key_file, tenant=tenant, create_vault=False
    )
    text, encoding = _read(source)
    _write(deid.restore(text).text.encode(encoding), source, output)


def _read(source: Path) -> tuple[str, str]:
    from charset_normalizer import from_bytes

    data = sys.stdin.buffer.read() if source == _STDIN else source.read_bytes()
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp949"], threshold=100).best()
    if match is None:
        raise InputError("The input is not UTF-8, UTF-16 or CP949.")
    return str(match), match.encoding


def _write(data: bytes, source: Path, output: Path | None) -> None:
    if output is None:
        sys.stdout.buffer.write(data)
    elif output.exists() and source != _STDIN and output.samefile(source):
        raise InputError("The output would replace the input. Give -o another name.")
    else:
        output.write_bytes(data)
