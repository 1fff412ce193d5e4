"""Pure functions on Korean text. Nothing here knows of Presidio."""
