"""Korean PII detection and de-identification for Presidio."""
