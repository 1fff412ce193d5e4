"""`department`: a name becomes the unit that the directory has for it."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field, StrictInt, field_validator

from presidio_ko._support.validation import StrictModel
from presidio_ko.directory.headers import NAME, header_key, spellings
from presidio_ko.directory.resolving import Resolver
from presidio_ko.entities import ENTITIES
from presidio_ko.errors import ConfigurationError
from presidio_ko.korean.field_names import kind_of_field
from presidio_ko.operators.base import Context, Strategy
from presidio_ko.operators.pseudonym import mark, pseudonym

_PERSONAL_TYPES = ENTITIES.keys() - {"ORGANIZATION", "POSITION"}
_LEVELS_FOR_ANYONE = {*spellings("team"), *spellings("division")}


class DepartmentOptions(StrictModel):
    level: Annotated[tuple[str, ...], Field(min_length=1)] = ("team",)
    min_group_size: Annotated[StrictInt, Field(ge=1)] = 1
    fallback: Literal["pseudonym", "mark"] = "pseudonym"

    @field_validator("level", mode="before")
    @classmethod
    def _one_or_several(cls, level: object) -> object:
        return [level] if isinstance(level, str) else level

    @field_validator("level")
    @classmethod
    def _groups_only(cls, level: tuple[str, ...]) -> tuple[str, ...]:
        # An HR export also holds phones and salaries, which must never be written as a unit.
        for key in map(header_key, level):
            if key in spellings(NAME) or kind_of_field(key) in _PERSONAL_TYPES:
                raise ValueError("that column holds a person's own details, not a unit")
        return level


class Department(Strategy[DepartmentOptions]):
    NAME = "department"
    NEEDS_DIRECTORY = True
    OPTIONS = DepartmentOptions

    def replace(self, value: str, options: DepartmentOptions, context: Context) -> str:
        if context.entity_type == "PERSON":
            for column in options.level:
                unit, reason = context.resolver.resolve(value, column, options.min_group_size)
                if reason is None:
                    return f"[이름:{unit} 보호]"
                context.unresolved.append((column, reason))
        if options.fallback == "mark":
            return mark(context.entity)
        return pseudonym(value, context)

    def check_directory(self, options: DepartmentOptions, resolver: Resolver) -> None:
        resolver.check(options.level, options.min_group_size)

    def _engine_options(self, params: Mapping[str, Any]) -> DepartmentOptions:
        options = super()._engine_options(params)
        # Without a directory of their own the params may be a REST request, which would read
        # appraisals or union membership from the process's directory, name by name.
        if "directory" not in params and {*map(header_key, options.level)} - _LEVELS_FOR_ANYONE:
            raise ConfigurationError(
                "With PRESIDIO_KO_DIRECTORY, 'level' is team or division. For another column, "
                "give 'directory' as a pathlib.Path."
            )
        return options
