"""A new model's folder, which appears whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from presidio_ko._support.outputs import atomic_file, clear_partials
from presidio_ko.errors import ConfigurationError


@contextmanager
def new_model_folder(target: Path, *, private: bool = False) -> Iterator[Path]:
    """A scratch folder whose files are copied to `target` once the block has ended well.

    Args:
        target: A new or empty folder, so that the model replaces nothing. It is checked before
            the block, which takes minutes.
        private: Let only their owner read the files.
    """
    clear_partials(target)
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise ConfigurationError(f"{target} already exists; name a new or empty folder.")
    nearest = next(each for each in (target, *target.absolute().parents) if os.path.lexists(each))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise ConfigurationError(f"Cannot write {target}: {nearest} is read-only or no folder.")
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as on_failure:
        yield Path(scratch)
        for file in Path(scratch).iterdir():
            with file.open("rb") as made, atomic_file(target / file.name, private=private) as copy:
                shutil.copyfileobj(made, copy)
            on_failure.callback((target / file.name).unlink)  # it would block the next try
        on_failure.pop_all()
