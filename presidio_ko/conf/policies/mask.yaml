# For screens and reports: stars over part of each value. Needs no key.
operators:
  DEFAULT: {type: partial_masking}
