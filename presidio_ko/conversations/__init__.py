"""Conversations with a language model: hide values in a request, and restore them in the reply."""
