"""Keyword search over anonymized texts."""

from presidio_ko.search.index import Hit, SearchIndex

__all__ = ["Hit", "SearchIndex"]
