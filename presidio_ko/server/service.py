"""The one pipeline, seen through each caller's tenant and rights."""

import copy
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated

from fastapi import Depends, HTTPException, Request

from presidio_ko.errors import ConfigurationError
from presidio_ko.pipeline import Deidentifier
from presidio_ko.policy import PRESETS
from presidio_ko.server.access import needs_key
from presidio_ko.server.api_keys import ANONYMOUS, ApiKey
from presidio_ko.spans import Span
from presidio_ko.validation import unknown


class Service:
    def __init__(self, configured: Deidentifier, *, anonymous_vault: bool) -> None:
        self.configured = configured
        self._anonymous_vault = anonymous_vault
        #: The presets that this server has the vault or directory for.
        self.presets: dict[str, Deidentifier] = {}
        for name in PRESETS:
            with suppress(ConfigurationError):
                self.presets[name] = Deidentifier(
                    name, vault=configured.vault, directory=configured.directory
                )
        # Loads the model, so that a server that listens is a server that works.
        self.detect(["준비"], None)

    def detect(
        self, texts: Sequence[str], key: ApiKey | None, entities: Sequence[str] | None = None
    ) -> list[list[Span]]:
        """Findings under the configured policy's lists, whichever policy will replace them."""
        deid = self._seen_by(key, self.configured)
        if entities is not None:
            deid.entities = tuple(entities)
        return list(deid.analyze_many(texts))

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
            if not self.may_use_vault(key):
                raise needs_key("Using the vault needs an API key.")
            self._require_vault()
        return self._seen_by(key, deid)

    def restorer(self, key: ApiKey | None) -> Deidentifier:
        if key is None:
            raise needs_key("Restoring needs an API key.")
        if not key.restore:
            raise HTTPException(403, "This API key may not restore.")
        self._require_vault()
        return self._seen_by(key, self.configured)

    def may_use_vault(self, key: ApiKey | None) -> bool:
        return key is not None or self._anonymous_vault

    def _require_vault(self) -> None:
        if self.configured.vault is None:
            raise HTTPException(422, "This server has no vault. Start it with --vault.")

    def _seen_by(self, key: ApiKey | None, deid: Deidentifier) -> Deidentifier:
        # With no right to the vault, even reading it would tell which tokens exist.
        view = copy.copy(deid)
        view.vault = None
        if deid.vault and self.may_use_vault(key):
            tenant, actor = (key.tenant, key.name) if key else (None, ANONYMOUS)
            view.vault = deid.vault.using(tenant=tenant, actor=actor)
        return view


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


TheService = Annotated[Service, Depends(_service)]
