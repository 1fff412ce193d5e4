"""The one place that probes for optional dependencies."""

from importlib.util import find_spec

from presidio_ko.errors import ConfigurationError


def require_extra(extra: str, *modules: str) -> None:
    """Fail with the install command unless every one of the top-level `modules` is there."""
    missing = [module for module in modules if find_spec(module) is None]
    if missing:
        raise ConfigurationError(
            f"This needs the '{extra}' extra ({', '.join(missing)} missing). "
            f"In the project's folder, run: pip install '.[{extra}]'"
        )
