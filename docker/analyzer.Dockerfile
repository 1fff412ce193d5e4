# Presidio's stock analyzer with presidio-ko added. From the project's folder:
#   docker build -f docker/analyzer.Dockerfile -t presidio-analyzer-ko .
ARG BASE=ghcr.io/data-privacy-stack/presidio-analyzer:latest
FROM ${BASE}

USER root
# --no-deps: the image holds its half of Presidio as source, and pip would add both halves again.
RUN --mount=type=bind,target=/source \
    python3 -m pip install --no-cache-dir -r /source/docker/analyzer-requirements.txt \
    && python3 -m pip install --no-cache-dir --no-deps /source
RUN python3 -m presidio_ko conf export /etc/presidio-ko --base "$ANALYZER_CONF_FILE" \
    --base "$NLP_CONF_FILE" --base "$RECOGNIZER_REGISTRY_CONF_FILE"
ENV ANALYZER_CONF_FILE=/etc/presidio-ko/analyzer.yaml
ENV GUNICORN_CMD_ARGS="--config python:presidio_ko.gunicorn"
USER 1001
