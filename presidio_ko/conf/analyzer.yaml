# Presidio's analyzer for Korean alone. Call presidio_ko.register() before loading it, or start
# gunicorn with GUNICORN_CMD_ARGS="--config python:presidio_ko.gunicorn".
supported_languages: [ko]
default_score_threshold: 0

# The recognizer reads the text itself, so spaCy has nothing to do.
nlp_configuration:
  nlp_engine_name: no_op
  models:
    - {lang_code: ko, model_name: none}

recognizer_registry:
  supported_languages: [ko]
  global_regex_flags: 26
  recognizers:
    # PRESIDIO_KO_MODEL and PRESIDIO_KO_ENTITIES choose its model and types.
    - name: ConfiguredKoreanRecognizer
      type: predefined
      supported_languages: [ko]
