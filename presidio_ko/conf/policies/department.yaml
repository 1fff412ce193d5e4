# For shared documents: a name becomes its team. Needs a directory.
operators:
  PERSON: {type: department, level: team}
  DEFAULT: {type: replace}
