"""Data synthesis, training and export of the bundled model."""
