"""The server's pipeline, copied for each caller with that caller's tenant and rights."""

import copy
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated

from fastapi import Depends, HTTPException, Request

from presidio_ko._support.validation import unknown
from presidio_ko.deidentifier import Deidentifier
from presidio_ko.errors import ConfigurationError
from presidio_ko.policy import PRESETS, Policy
from presidio_ko.server.access import needs_key
from presidio_ko.server.api_keys import ANONYMOUS, ApiKey
from presidio_ko.spans import Span


class Service:
    def __init__(self, configured: Deidentifier, *, trust_anonymous: bool) -> None:
        self.configured = configured
        self._trust_anonymous = trust_anonymous
        #: The presets that this server has the vault or directory for.
        self.presets: dict[str, Deidentifier] = {}
        for name in PRESETS:
            with suppress(ConfigurationError):
                self.presets[name] = Deidentifier(
                    _preset(name, configured.policy),
                    vault=configured.vault,
                    directory=configured.directory,
                )
        # Loads the model now, so that a broken one stops the server before it listens.
        list(self._seen_by(None, configured).analyze_many(["준비"]))

    def detect(
        self,
        texts: Sequence[str],
        key: ApiKey | None,
        entities: Sequence[str] | None = None,
        *,
        keep_regions: bool = False,
    ) -> list[list[Span]]:
        """Findings under the configured policy's lists, whichever policy will replace them."""
        deid = self.detector(key)
        if entities is not None:
            deid.entities = tuple(entities)
        if keep_regions:
            deid.screening = deid.screening.keeping_regions()
        return list(deid.analyze_many(texts))

    def detector(self, key: ApiKey | None) -> Deidentifier:
        """The configured pipeline for detection alone, if the caller with `key` may use it."""
        # Findings tell who is listed, and leaving the list out would quietly miss names.
        if self.configured.directory is not None:
            self._require_trust(key, "directory")
        return self._seen_by(key, self.configured)

    def anonymizer(
        self, key: ApiKey | None, preset: str | None = None, *, needs_vault: bool = False
    ) -> Deidentifier:
        """The configured policy or a preset, if the caller may use what it needs."""
        if preset is not None and preset not in self.presets:
            if preset not in PRESETS:
                raise HTTPException(422, str(unknown("preset", preset, PRESETS)))
            raise HTTPException(
                422, f"The preset '{preset}' needs a vault or directory that this server lacks."
            )
        deid = self.configured if preset is None else self.presets[preset]
        if needs_vault or deid.policy.needs_vault:
            self._require_trust(key, "vault")
            self._require_vault()
        if deid.policy.needs_directory:
            self._require_trust(key, "directory")
        return self._seen_by(key, deid)

    def restorer(self, key: ApiKey | None) -> Deidentifier:
        if key is None:
            raise needs_key("Restoring needs an API key.")
        if not key.restore:
            raise HTTPException(403, "This API key may not restore.")
        self._require_vault()
        return self._seen_by(key, self.configured)

    def trusts(self, key: ApiKey | None) -> bool:
        """Whether the caller may use the vault and the directory."""
        return key is not None or self._trust_anonymous

    def _require_trust(self, key: ApiKey | None, resource: str) -> None:
        if not self.trusts(key):
            raise needs_key(f"Using the {resource} needs an API key.")

    def _require_vault(self) -> None:
        if self.configured.vault is None:
            raise HTTPException(422, "This server has no vault. Start it with --vault.")

    def _seen_by(self, key: ApiKey | None, deid: Deidentifier) -> Deidentifier:
        # With no right to the vault, even reading it would tell which tokens exist.
        view = copy.copy(deid)
        view.vault = None
        if deid.vault and self.trusts(key):
            tenant, actor = (key.tenant, key.name) if key else (None, ANONYMOUS)
            view.vault = deid.vault.using(tenant=tenant, actor=actor)
        return view


def _preset(name: str, own: Policy) -> Policy:
    """The preset, with the types that the server's policy adds, since those are always found."""
    patterns = {entity: each.to_dict() for entity, each in own.patterns.items()}
    # Where the server's policy chooses a level or a group size, no request gets a finer unit.
    rule = own.rule_for("PERSON")
    operators = {"PERSON": rule.to_dict()} if name == rule.operator == "department" else None
    return Policy(extends=name, operators=operators, patterns=patterns, name=name)


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


TheService = Annotated[Service, Depends(_service)]
