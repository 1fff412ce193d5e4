"""`generalization`: an address becomes its district or its province."""

from typing import Literal

from presidio_ko._support.validation import StrictModel
from presidio_ko.korean.addresses import is_country, region_of
from presidio_ko.korean.canonical import plain
from presidio_ko.operators.base import Context, Strategy


class GeneralizationOptions(StrictModel):
    level: Literal[1, 2] = 1


class Generalization(Strategy[GeneralizationOptions]):
    NAME = "generalization"
    OPTIONS = GeneralizationOptions

    def replace(self, value: str, options: GeneralizationOptions, context: Context) -> str | None:
        address = plain(value)
        if is_country(address):
            return value
        region = region_of(address)
        if region is None:
            return None
        kept = region.end if options.level == 1 else region.province_end
        # An address that is already this coarse stays as written, unless it has a postal code.
        if kept == len(address) and not any(map(str.isdigit, address)):
            return value
        names = [region.province, region.district] if options.level == 1 else [region.province]
        return " ".join(filter(None, names)) or None
