"""Who belongs where: staff lists, and what may be said of a name."""
