"""`drop`: a field is left out."""

from presidio_ko.operators.base import Context, NoOptions, Strategy


class Drop(Strategy[NoOptions]):
    """Tables and records remove the whole column. Where a format cannot, its cells are emptied."""

    NAME = "drop"
    OPTIONS = NoOptions
    READS_EVERY_CELL = True

    def replace(self, value: str, options: NoOptions, context: Context) -> str:
        return ""
