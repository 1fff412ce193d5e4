"""Names that load on first use, so that importing an integration needs none of its library."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any

from presidio_ko._support.extras import require_extra


def lazy_names(
    package: str, module_of: Mapping[str, str], extra: str, library: str
) -> Callable[[str], Any]:
    """A `__getattr__` for `package`.

    Args:
        package: The package's `__name__`.
        module_of: For each public name, the module in the package that defines it.
        extra: The extra that installs the library.
        library: The library's top-level module.
    """

    def load(name: str) -> Any:
        if name not in module_of:
            raise AttributeError(f"module '{package}' has no attribute '{name}'")
        require_extra(extra, library)
        return getattr(import_module(f"{package}.{module_of[name]}"), name)

    return load
