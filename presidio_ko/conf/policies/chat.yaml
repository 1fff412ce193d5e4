# For a conversation with a language model: numbered stand-ins such as [인물1]. Needs no key.
operators:
  DEFAULT: {type: pseudonym}
keep_regions: true
