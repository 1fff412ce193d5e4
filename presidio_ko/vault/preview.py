"""A vault for previews, which must store nothing that the reviewer has not approved."""

from collections.abc import Sequence

from presidio_ko.vault.store import TokenStore
from presidio_ko.vault.tokens import TOKEN_PREFIX, TokenRequest
from presidio_ko.vault.vault import Vault


class PreviewVault(Vault):
    """The handle's tenant and keys, so that a preview shows the tokens that approval will store."""

    def __init__(self, handle: Vault) -> None:
        vars(self).update(vars(handle))
        self._shown: dict[tuple[str, str | None], str] = {}

    def token_store(self, *, create: bool = True) -> TokenStore:
        store = _UnwrittenStore(
            self._keyring, tenant=self._tenant, actor=self._actor, create=create
        )
        store.shown = self._shown
        return store


class _UnwrittenStore(TokenStore):
    #: What the preview has given for each token and kind. As in a vault, a value keeps the alias
    #: that is stored for it, or else the one drawn for its first spelling.
    shown: dict[tuple[str, str | None], str]

    def issue(self, requests: Sequence[TokenRequest]) -> list[str]:
        wanted = {(each.token, each.kind): each for each in reversed(requests)}
        with self._database.reading() as connection:
            self.shown |= self._issued(connection, wanted.keys() - self.shown.keys())
        for key in wanted.keys() - self.shown.keys():
            self.shown[key] = next(iter(wanted[key].draw()), TOKEN_PREFIX + wanted[key].token)
        return [self.shown[each.token, each.kind] for each in requests]
