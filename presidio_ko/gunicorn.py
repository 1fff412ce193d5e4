"""A gunicorn configuration that puts presidio-ko into Presidio's stock analyzer or anonymizer.

    GUNICORN_CMD_ARGS="--config python:presidio_ko.gunicorn"

gunicorn imports this before it forks, and reads any name here that is one of its settings.
"""

from importlib.util import find_spec

from presidio_ko._support import settings
from presidio_ko.engines import register

register()


def nworkers_changed(_server: object, workers: int, _before: int | None) -> None:
    """Give each worker its share of the cores. No other hook runs before `--preload` does."""
    if find_spec("presidio_analyzer"):
        from presidio_ko.recognizers.configured import share_cores

        share_cores(workers)


def post_worker_init(_worker: object) -> None:
    """Stop the start-up on a wrong key or setting, which `/health` would not show."""
    if find_spec("presidio_anonymizer"):
        from presidio_ko.operators.directory_access import directory_for
        from presidio_ko.operators.vault_access import vault_for

        if settings.restoring_allowed() or settings.read("VAULT") or settings.read("KEY_FILE"):
            vault_for({})
        if settings.read("DIRECTORY"):
            directory_for({})
