"""Starts as Presidio's anonymizer app does, which is in no wheel."""

from flask import Flask, jsonify, request
from presidio_anonymizer import AnonymizerEngine, DeanonymizeEngine
from presidio_anonymizer.entities import InvalidParamError
from presidio_anonymizer.services.app_entities_convertor import AppEntitiesConvertor as Convertor


def create_app():
    app = Flask(__name__)
    anonymizer, deanonymizer = AnonymizerEngine(), DeanonymizeEngine()

    @app.post("/anonymize")
    def anonymize():
        body = request.get_json()
        found = Convertor.analyzer_results_from_json(body["analyzer_results"])
        operators = Convertor.operators_config_from_json(body.get("anonymizers"))
        return anonymizer.anonymize(body["text"], found, operators).to_json()

    @app.post("/deanonymize")
    def deanonymize():
        body = request.get_json()
        items = Convertor.deanonymize_entities_from_json(body)
        operators = Convertor.operators_config_from_json(body.get("deanonymizers"))
        return deanonymizer.deanonymize(body["text"], items, operators).to_json()

    @app.get("/anonymizers")
    def anonymizers():
        return jsonify(anonymizer.get_anonymizers())

    @app.errorhandler(InvalidParamError)
    def invalid(error):
        return jsonify(error=error.err_msg), 422

    return app
