"""Plumbing that every layer may use: settings, limits, messages and small files."""
