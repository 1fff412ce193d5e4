"""The `DeanonymizeEngine` counterparts of the restorable operators, under the same names."""

from typing import TYPE_CHECKING, Any, ClassVar

from presidio_anonymizer.operators import Operator, OperatorType

from presidio_ko._support import settings
from presidio_ko._support.validation import validated
from presidio_ko.errors import ConfigurationError
from presidio_ko.operators.base import NoOptions, as_invalid_param
from presidio_ko.operators.vault_access import vault_for
from presidio_ko.vault.restoring import Restorer

if TYPE_CHECKING:
    from presidio_ko.vault.vault import Vault


class _Restoring(Operator):
    NAME: ClassVar[str]

    def validate(self, params: dict[str, Any] | None = None) -> None:
        _permitted_vault(params or {})

    def operate(self, text: object, params: dict[str, Any] | None = None) -> str:
        restorer = Restorer(_permitted_vault(params or {}))
        return restorer.restore("" if text is None else str(text)).text

    def operator_name(self) -> str:
        return self.NAME

    def operator_type(self) -> OperatorType:
        return OperatorType.Deanonymize


class RestoreToken(_Restoring):
    NAME = "deterministic_tokenization"


class RestoreFake(_Restoring):
    NAME = "faker_rewrite"


class RestoreEmail(_Restoring):
    NAME = "fpe_email"


class RestoreEncrypted(_Restoring):
    NAME = "encryption"


def _permitted_vault(params: dict[str, Any]) -> "Vault":
    with as_invalid_param():
        others = {key: params[key] for key in params.keys() - {"vault", "entity_type", "scope"}}
        validated(NoOptions, others, kind="option")
        # Presidio's REST app has no authentication, so it would restore for every caller.
        if "vault" not in params and not settings.restoring_allowed():
            raise ConfigurationError(
                "Restoring with this process's vault is off. Pass a Vault as 'vault', or set "
                "PRESIDIO_KO_ALLOW_RESTORE=true if every caller may see the originals."
            )
        return vault_for(params)
