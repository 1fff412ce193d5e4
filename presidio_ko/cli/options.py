"""Options that several commands share. Each falls back on its PRESIDIO_KO_* variable."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from presidio_ko._support import settings
from presidio_ko.cli.existing_vault import command_line_actor
from presidio_ko.vault.opening import open_vault

if TYPE_CHECKING:
    from presidio_ko.deidentifier import Deidentifier

Model = Annotated[
    str | None, Option("--model", help="A model folder or hub id. Default: the bundled model.")
]
Entities = Annotated[
    str | None,
    Option("--entities", help="Types to find, as A,B or 'all'. Default: all but the opt-in types."),
]
Threads = Annotated[
    int | None, Option("--threads", min=1, help="Threads for the model. Default: every core.")
]
Policy = Annotated[
    str | None, Option("--policy", help="A preset or a YAML file. Default: placeholder.")
]
Vault = Annotated[str | None, Option("--vault", help="An SQLite file or an SQLAlchemy URL.")]
KeyFile = Annotated[Path | None, Option("--key-file", help="The vault's master key file.")]
Tenant = Annotated[str | None, Option("--tenant", help="Whose keys and tokens to use.")]
Directory = Annotated[
    str | None, Option("--directory", help="A staff list (CSV or XLSX) with a name column.")
]


def build_deidentifier(
    *,
    policy: str | None = None,
    vault: str | None = None,
    key_file: Path | None = None,
    tenant: str | None = None,
    directory: str | None = None,
    model: str | None = None,
    entities: str | None = None,
    threads: int | None = None,
    create_vault: bool = True,
) -> "Deidentifier":
    from presidio_ko.deidentifier import Deidentifier

    return Deidentifier(
        given_or_set(policy, "POLICY") or "placeholder",
        vault=open_vault(
            vault, key_file=key_file, tenant=tenant, actor=command_line_actor(), create=create_vault
        ),
        directory=given_or_set(directory, "DIRECTORY"),
        model=given_or_set(model, "MODEL"),
        entities=given_or_set(entities, "ENTITIES"),
        threads=threads,
    )


def given_or_set(given: str | None, variable: settings.Name) -> str | None:
    return settings.read(variable) if given is None else given
