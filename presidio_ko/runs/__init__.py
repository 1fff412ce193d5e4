"""A run over a file or a folder: which files, where they go, and what became of each."""
