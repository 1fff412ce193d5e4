"""Presidio operators, one strategy a file."""
