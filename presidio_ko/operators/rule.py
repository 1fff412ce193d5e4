"""A rule: one operator, ours or Presidio's, with its options checked once."""

from collections.abc import Mapping
from typing import Any

from presidio_anonymizer.entities import InvalidParamError
from presidio_anonymizer.operators import Operator, OperatorsFactory

from presidio_ko._support.validation import unknown
from presidio_ko.directory.resolving import Resolver
from presidio_ko.errors import ConfigurationError, PresidioKoError
from presidio_ko.operators.base import Context, Strategy
from presidio_ko.operators.registry import FIELD_STRATEGIES, STRATEGIES
from presidio_ko.vault.tokens import TokenRequest

# Presidio ignores an option that it does not know, so a misspelling would pass unseen.
PRESIDIO_OPTIONS = {
    "custom": ["lambda"],
    "encrypt": ["key"],
    "hash": ["hash_type", "salt"],
    "keep": [],
    "mask": ["masking_char", "chars_to_mask", "from_end"],
    "redact": [],
    "replace": ["new_value"],
}


class Rule:
    """An operator by name, with its options."""

    def __init__(self, operator: str, /, *, search_token: bool = False, **options: Any) -> None:
        known: dict[str, type[Operator]] = {
            **OperatorsFactory().get_anonymizers(),  # type: ignore[no-untyped-call]
            **{strategy.NAME: strategy for strategy in (*STRATEGIES, *FIELD_STRATEGIES)},
        }
        if not isinstance(operator, str) or operator not in known:
            raise unknown("operator", operator, known)
        if not isinstance(search_token, bool):
            raise ConfigurationError("'search_token' must be true or false.")
        self.operator = operator
        self.search_token = search_token
        self.needs_vault = search_token
        self._params = options
        self._instance = known[operator]()
        self._strategy = self._instance if isinstance(self._instance, Strategy) else None
        self.needs_directory = bool(self._strategy and self._strategy.NEEDS_DIRECTORY)
        self.needs_table = isinstance(self._instance, FIELD_STRATEGIES)
        self.reads_every_cell = bool(self._strategy and self._strategy.READS_EVERY_CELL)
        if search_token and self.reads_every_cell:
            raise ConfigurationError("A search token would give away what this operator hides.")
        self.why_removed = self._strategy.WHY_REMOVED if self._strategy else None
        self.subject_field: str | None = None
        self.keeps_type = False
        if self._strategy:
            self._options = self._strategy.read_options(options)
            self.subject_field = self._strategy.subject_field(self._options)
            self.keeps_type = self._strategy.keeps_type(self._options)
            self.needs_vault |= self._strategy.NEEDS_VAULT
        else:
            self._check_presidio_options()

    @classmethod
    def from_dict(cls, rule: object) -> "Rule":
        """A rule in the shape of Presidio's REST `anonymizers`: `type` and the options."""
        if not isinstance(rule, Mapping) or "type" not in rule:
            raise ConfigurationError("A rule needs a 'type', as in {type: suppression}.")
        return cls(rule["type"], **{key: value for key, value in rule.items() if key != "type"})

    def to_dict(self) -> dict[str, Any]:
        search_token = {"search_token": True} if self.search_token else {}
        return {"type": self.operator, **self._params, **search_token}

    @property
    def public_options(self) -> dict[str, Any]:
        """The options that a report may show. Those of other operators may hold a key or a salt."""
        return self._options.model_dump(mode="json", exclude_none=True) if self._strategy else {}

    def check_directory(self, resolver: Resolver) -> None:
        if self._strategy:
            self._strategy.check_directory(self._options, resolver)

    def apply(self, value: str, context: Context) -> str | TokenRequest | None:
        """Replace `value` in `context`. The result means the same as that of `Strategy.replace`."""
        try:
            if self._strategy:
                return self._strategy.replace(value, self._options, context)
            params = {**self._params, "entity_type": context.entity_type, "scope": context.scope}
            return self._instance.operate(text=value, params=params)
        except PresidioKoError:
            raise
        except Exception as error:
            cause = type(error).__name__
        # Raised outside the handler, so that the operator's own error is not attached to it.
        # That error's message may quote the value.
        raise PresidioKoError(f"The operator '{self.operator}' failed ({cause}).")

    def _check_presidio_options(self) -> None:
        valid = PRESIDIO_OPTIONS.get(self.operator, list(self._params))
        for key in self._params:
            if key not in valid:
                raise unknown("option", key, [*valid, "search_token"])
        try:
            self._instance.validate(params=dict(self._params))
            if self.operator == "hash":  # it checks its salt only when it runs
                self._instance.operate(text="", params=dict(self._params))
        except InvalidParamError as error:
            raise ConfigurationError(f"Wrong options for '{self.operator}': {error}") from None
        except ImportError:
            raise ConfigurationError(
                f"The operator '{self.operator}' needs a package that is not installed."
            ) from None

    def __repr__(self) -> str:
        return f"<Rule {self.operator}>"  # the options may hold a key or a salt
