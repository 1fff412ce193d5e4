# Presidio's stock anonymizer with presidio-ko added. From the project's folder:
#   docker build -f docker/anonymizer.Dockerfile -t presidio-anonymizer-ko .
ARG BASE=ghcr.io/data-privacy-stack/presidio-anonymizer:latest
FROM ${BASE}

USER root
# --no-deps: the image holds its half of Presidio as source, and pip would add both halves again.
RUN --mount=type=bind,target=/source \
    python3 -m pip install --no-cache-dir -r /source/docker/anonymizer-requirements.txt \
    && python3 -m pip install --no-cache-dir --no-deps /source
ENV GUNICORN_CMD_ARGS="--config python:presidio_ko.gunicorn"
USER 1001
