"""Presidio recognizers, one family a file."""
