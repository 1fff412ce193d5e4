"""Readers and writers. Each cuts a file into pieces of text and puts an editor's edits back."""
