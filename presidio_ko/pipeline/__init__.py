"""Detection, a policy, a vault and a directory, joined into one way for plain texts."""
