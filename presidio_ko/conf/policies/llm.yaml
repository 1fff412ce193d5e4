# For a round trip through a language model: readable stand-ins that restore.
operators:
  EMAIL_ADDRESS: {type: fpe_email}
  KR_RRN: {type: replace}
  KR_FRN: {type: replace}
  SECRET: {type: replace}
  DEFAULT: {type: faker_rewrite}
