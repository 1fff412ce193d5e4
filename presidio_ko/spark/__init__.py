"""Anonymize a Spark DataFrame: one column of texts, or whole rows."""

from presidio_ko.spark.text_column import anonymize_column
from presidio_ko.spark.whole_rows import anonymize_rows

__all__ = ["anonymize_column", "anonymize_rows"]
