"""A value that is made on first use, and made again after pickling."""

from collections.abc import Callable
from functools import cache
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Lazy(Generic[T]):
    """Gives what `make` returned on the first call. A pickle holds only `make`."""

    def __init__(self, make: Callable[[], T]) -> None:
        self._make, self._made = make, cache(make)

    def __call__(self) -> T:
        return self._made()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._make,)
