"""`suppression`: the value is removed, and a mark shows where."""

from presidio_ko.operators.base import REMOVED, Context, NoOptions, Strategy


class Suppression(Strategy[NoOptions]):
    NAME = "suppression"
    OPTIONS = NoOptions

    def replace(self, value: str, options: NoOptions, context: Context) -> str:
        return REMOVED
