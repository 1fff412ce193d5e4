# Every value becomes its type, such as <PERSON>. Needs no key.
operators:
  DEFAULT: {type: replace}
