# For a document that is released to the public. The mark tells neither a value's type nor its
# length. Needs no key.
operators:
  DEFAULT: {type: replace, new_value: ■■■}
keep_regions: true
