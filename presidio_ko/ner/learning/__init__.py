"""Train the character network. Everything here needs the `train` extra."""
