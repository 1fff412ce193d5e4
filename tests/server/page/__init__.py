"""A package, so that one browser serves all of these tests and stops when they end."""
