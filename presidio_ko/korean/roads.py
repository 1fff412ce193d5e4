"""Names of real roads, which tell 월드컵로 12 from 엑셀로 12."""

from functools import cache
from importlib.resources import files


@cache
def _road_names() -> frozenset[str]:
    return frozenset((files(__package__) / "road_names.txt").read_text("utf-8").split())


def is_listed_road(name: str) -> bool:
    return name in _road_names()
