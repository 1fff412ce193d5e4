"""A vault for previews, which must store nothing that the reviewer has not approved."""

from collections.abc import Sequence

from presidio_ko.vault.store import TokenStore
from presidio_ko.vault.tokens import TOKEN_PREFIX, TokenRequest
from presidio_ko.vault.vault import Vault


class PreviewVault(Vault):
    """The handle's tenant and keys, so that a preview shows the tokens that approval will store."""

    def __init__(self, handle: Vault) -> None:
        vars(self).update(vars(handle))

    def token_store(self, *, create: bool = True) -> TokenStore:
        return _UnwrittenStore(self._keyring, tenant=self._tenant, actor=self._actor, create=create)


class _UnwrittenStore(TokenStore):
    def issue(self, requests: Sequence[TokenRequest]) -> list[str]:
        return [next(iter(each.draw()), TOKEN_PREFIX + each.token) for each in requests]
