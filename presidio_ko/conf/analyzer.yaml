# Presidio's analyzer for Korean alone. Call presidio_ko.register() before loading it, or start
# gunicorn with GUNICORN_CMD_ARGS="--config python:presidio_ko.gunicorn".
supported_languages: [ko]
default_score_threshold: 0

# This pipeline only cuts words, so that the context words of your own recognizers count.
nlp_configuration:
  nlp_engine_name: spacy
  models:
    - {lang_code: ko, model_name: presidio_ko}

recognizer_registry:
  supported_languages: [ko]
  global_regex_flags: 26
  recognizers:
    # PRESIDIO_KO_MODEL and PRESIDIO_KO_ENTITIES choose its model and types.
    - name: ConfiguredKoreanRecognizer
      type: predefined
      supported_languages: [ko]
    # It finds nothing. Left out, Presidio would add one that switches on the opt-in types.
    - name: SpacyRecognizer
      type: predefined
      supported_languages: [ko]
      supported_entities: [PERSON]
