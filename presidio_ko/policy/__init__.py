"""Policies, which say what becomes of each entity type."""

from presidio_ko.policy.policy import PRESETS, FieldRule, Policy

__all__ = ["PRESETS", "FieldRule", "Policy"]
