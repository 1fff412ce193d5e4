# For indexes and joins: a value is the same token in every document and query.
operators:
  PHONE_NUMBER: {type: partial_masking, search_token: true}
  CREDIT_CARD: {type: partial_masking, search_token: true}
  KR_RRN: {type: hmac_sha256}
  KR_FRN: {type: hmac_sha256}
  KR_BANK_ACCOUNT: {type: encryption}
  LOCATION: {type: generalization, level: 1}
  DATE_OF_BIRTH: {type: range_generalization}
  SECRET: {type: suppression}
  CARD_CVC: {type: suppression}
  CARD_EXPIRY: {type: suppression}
  DEFAULT: {type: deterministic_tokenization}
