"""Measure detection and policies."""
