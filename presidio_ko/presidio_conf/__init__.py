"""Presidio's analyzer configuration: read the user's, add Korean, and write the result."""
