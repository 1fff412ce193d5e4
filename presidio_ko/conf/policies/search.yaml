# For search by team without showing it: the team goes to private metadata. Needs a directory.
operators:
  DEFAULT: {type: replace}
metadata: [team]
