"""The base of our operators. It checks options, and hides a value that cannot be parsed."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from presidio_anonymizer.entities import InvalidParamError
from presidio_anonymizer.operators import Operator, OperatorType

from presidio_ko._support.validation import StrictModel, validated
from presidio_ko.directory.resolving import HOW_TO_GIVE_A_DIRECTORY, Reason, Resolver
from presidio_ko.entities import ENTITIES, Catalogue, Entity, describe
from presidio_ko.errors import ConfigurationError
from presidio_ko.korean.canonical import split_names
from presidio_ko.operators.directory_access import directory_for
from presidio_ko.operators.vault_access import vault_for
from presidio_ko.vault.tokens import TokenRequest

if TYPE_CHECKING:
    from presidio_ko.vault.tenant_keys import TenantKeys

REMOVED = "[REMOVED]"
# An engine or the caller adds these to the params. They are not options of the operator.
_SURROUNDINGS = ("entity_type", "vault", "directory", "scope", "search_token")


class NoOptions(StrictModel):
    pass


OptionsT = TypeVar("OptionsT", bound=StrictModel)


@dataclass(slots=True)
class Context:
    """What an operator may know besides the value."""

    entity_type: str
    #: State that lives as long as one document. None in an engine that was given no `scope`.
    scope: dict[Any, Any] | None = field(repr=False)
    tenant_keys: "TenantKeys | None"
    directory_resolver: Resolver | None = None
    #: For the private metadata: each directory column that gave no value, and why.
    unresolved: list[tuple[str, Reason]] = field(default_factory=list)
    catalogue: Catalogue = field(default_factory=lambda: ENTITIES, repr=False)
    #: For a rule that names a `subject` field: that field's value in the same row.
    subject: str = field(default="", repr=False)

    @property
    def entity(self) -> Entity:
        """The declaration of the value's type."""
        return describe(self.entity_type, self.catalogue)

    @property
    def keys(self) -> "TenantKeys":
        if self.tenant_keys is None:
            raise ConfigurationError("This operator needs a vault.")
        return self.tenant_keys

    @property
    def resolver(self) -> Resolver:
        if self.directory_resolver is None:
            raise ConfigurationError(f"This operator needs a directory. {HOW_TO_GIVE_A_DIRECTORY}")
        return self.directory_resolver


@contextmanager
def as_invalid_param() -> Iterator[None]:
    """Report wrong configuration as Presidio does, which its REST app answers with 422."""
    try:
        yield
    except ConfigurationError as error:
        raise InvalidParamError(str(error)) from None


class Strategy(Operator, Generic[OptionsT]):
    """An anonymizer. `Deidentifier` calls `replace`; Presidio's engines call `operate`."""

    NAME: ClassVar[str]
    NEEDS_VAULT: ClassVar[bool] = False
    NEEDS_DIRECTORY: ClassVar[bool] = False
    #: As a field's rule, it also gets cells that are otherwise left alone, such as `0` or `N/A`.
    READS_EVERY_CELL: ClassVar[bool] = False
    #: Completes a warning that values of a column were removed because `replace` gave None.
    WHY_REMOVED: ClassVar[str | None] = None
    OPTIONS: type[OptionsT]

    @abstractmethod
    def replace(self, value: str, options: OptionsT, context: Context) -> str | TokenRequest | None:
        """Return the text that takes the place of `value`.

        An operator that stores originals returns a `TokenRequest` instead. One that cannot handle
        the value returns None, and the value is removed.

        Args:
            value: The text of one finding.
            options: What `read_options` made of the rule's options.
            context: The value's type, and the keys and directory if there are any.
        """

    def read_options(self, params: Mapping[str, Any]) -> OptionsT:
        """Check the options in `params`. Raises `ConfigurationError` for a wrong one."""
        return validated(self.OPTIONS, params, kind="option")

    def check_directory(self, options: OptionsT, resolver: Resolver) -> None:
        """Raise `ConfigurationError` if the directory cannot serve these options."""

    def subject_field(self, options: OptionsT) -> str | None:
        """The field whose value `replace` needs as `Context.subject`, if it needs one."""
        return None

    def keeps_type(self, options: OptionsT) -> bool:
        """Whether a date stays a date and a number a number, in a table that has types."""
        return False

    def validate(self, params: dict[str, Any] | None = None) -> None:
        with as_invalid_param():
            options = self._engine_options(params or {})
            if self.NEEDS_DIRECTORY:
                self.check_directory(options, Resolver(directory_for(params or {})))
            if self.NEEDS_VAULT:
                vault_for(params or {})

    def operate(self, text: object, params: dict[str, Any] | None = None) -> str:
        # presidio-structured skips `validate`, names no entity and passes cells of any type.
        params = params or {}
        with as_invalid_param():
            options = self._engine_options(params)
            store = vault_for(params).token_store() if self.NEEDS_VAULT else None
            resolver = Resolver(directory_for(params)) if self.NEEDS_DIRECTORY else None
        entity_type = str(params.get("entity_type") or "GENERIC_ID")
        context = Context(entity_type, params.get("scope"), store.keys if store else None, resolver)
        value = "" if text is None else str(text)
        if not value:
            return value
        # Presidio's engine merges neighbouring names into one value, so it is split again.
        # `parts` then holds names and the spaces between them in turn.
        parts = split_names(value) if entity_type == "PERSON" else [value]
        replaced = [self.replace(part, options, context) for part in parts[::2]]
        requests = [each for each in replaced if isinstance(each, TokenRequest)]
        issued = iter(store.issue(requests) if store else ())
        parts[::2] = [
            next(issued) if isinstance(each, TokenRequest) else REMOVED if each is None else each
            for each in replaced
        ]
        return "".join(parts)

    def _engine_options(self, params: Mapping[str, Any]) -> OptionsT:
        if not isinstance(params.get("scope"), dict | None):
            raise ConfigurationError("'scope' must be a dict, fresh for each document.")
        return self.read_options({k: v for k, v in params.items() if k not in _SURROUNDINGS})

    def operator_name(self) -> str:
        return self.NAME

    def operator_type(self) -> OperatorType:
        return OperatorType.Anonymize
