"""The version of the package, low enough for every layer to read."""

__version__ = "0.2.0"
