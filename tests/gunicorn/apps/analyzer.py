"""Starts as Presidio's analyzer app does, which is in no wheel."""

import os

from flask import Flask, jsonify, request
from presidio_analyzer import AnalyzerEngineProvider, AnalyzerRequest


def create_app():
    app = Flask(__name__)
    engine = AnalyzerEngineProvider(
        analyzer_engine_conf_file=os.environ.get("ANALYZER_CONF_FILE"),
        nlp_engine_conf_file=os.environ.get("NLP_CONF_FILE"),
        recognizer_registry_conf_file=os.environ.get("RECOGNIZER_REGISTRY_CONF_FILE"),
    ).create_engine()

    @app.post("/analyze")
    def analyze():
        asked = AnalyzerRequest(request.get_json())
        found = engine.analyze(asked.text, asked.language, entities=asked.entities)
        return jsonify([result.to_dict() for result in found])

    @app.get("/threads")
    def threads():
        """Not in the stock app: how many threads this worker gives the model."""
        models = [each._model for each in engine.get_recognizers("ko") if hasattr(each, "_model")]
        return jsonify([model._threads for model in models])

    @app.errorhandler(Exception)
    def failed(error):
        return jsonify(error=str(error)), 500

    return app
