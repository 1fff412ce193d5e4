"""The files of a run, and where each goes."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from presidio_ko.errors import ConfigurationError, InputError
from presidio_ko.formats.registry import (
    FORMATS,
    PICTURE_AS_TEXT,
    Format,
    check_output_name,
    format_named,
    format_of,
)

PathOrStream = str | os.PathLike[str] | IO[bytes]
_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx")


@dataclass(frozen=True)
class Task:
    #: The path below the input folder. It may hold a personal value, so messages mask it.
    name: str
    source: Path | IO[bytes]
    format: Format = FORMATS["text"]
    target: Path | IO[bytes] | None = None
    #: Why it cannot be read, if that is known already.
    refusal: str | None = None
    #: A PDF or HWP is to be written as such.
    same_format: bool = False

    @property
    def becomes_text(self) -> bool:
        """Whether text is written in place of its own format."""
        return self.format.becomes_text and not self.same_format

    @property
    def new_suffix(self) -> str | None:
        """The suffix of the output, if it is written in another format than it has."""
        return ".txt" if self.becomes_text else self.format.new_suffix


@dataclass(frozen=True)
class Plan:
    tasks: list[Task]
    #: The output folder, if the input is a folder.
    folder: Path | None = None


def make_plan(
    source: PathOrStream,
    output: PathOrStream | None,
    format_name: str | None,
    same_format: bool = False,
) -> Plan:
    forced = None if format_name is None else format_named(format_name)
    target = Path(output) if isinstance(output, str | os.PathLike) else output
    if not isinstance(source, str | os.PathLike):
        task = Task("-", source, forced or FORMATS["text"], same_format=same_format)
        return Plan([_aimed(_as_named(task, target), target)])
    path = Path(source)
    if not path.exists():
        raise InputError("There is no file or folder at the input path.")
    if path.is_dir():
        return _folder_plan(path, target, forced, same_format)
    task = replace(_task(path.name, path, forced), same_format=same_format)
    if isinstance(target, Path) and (target.is_dir() or str(output).endswith(("/", os.sep))):
        name = path.with_suffix(task.new_suffix or path.suffix).name
        return Plan([_aimed(task, target / name)])
    return Plan([_aimed(_as_named(task, target), target)])


def _task(name: str, path: Path, forced: Format | None) -> Task:
    try:
        return Task(name, path, forced or format_of(path))
    except InputError as error:
        return Task(name, path, refusal=str(error))


def _as_named(task: Task, target: Path | IO[bytes] | None) -> Task:
    """The output's own name decides between text and a PDF, an HWP or a picture."""
    if not isinstance(target, Path):
        return task
    if task.format.is_picture and PICTURE_AS_TEXT.is_named_by(target) and not task.same_format:
        return replace(task, format=PICTURE_AS_TEXT)
    keeps_format = task.format.becomes_text and task.format.is_named_by(target)
    return replace(task, same_format=task.same_format or keeps_format)


def _aimed(task: Task, target: Path | IO[bytes] | None) -> Task:
    if isinstance(target, Path):
        if task.becomes_text:
            target = target.with_suffix(".txt")
        elif not task.refusal:
            check_output_name(target, task.format)
    return replace(task, target=target)


def _folder_plan(
    folder: Path, output: Path | IO[bytes] | None, forced: Format | None, same_format: bool
) -> Plan:
    skipped = output.resolve() if isinstance(output, Path) else None
    found = (replace(task, same_format=same_format) for task in _walk(folder, skipped, forced))
    if output is None:
        return Plan(list(found))
    if not isinstance(output, Path) or output.is_file():
        raise ConfigurationError("The input is a folder, so give a folder for the output with -o.")
    if output.exists() and output.samefile(folder):
        raise ConfigurationError("The output would replace an input. Give it another name.")
    tasks = list(found)
    taken = {task.name.casefold() for task in tasks}
    aimed = []
    for task in tasks:
        name = task.name
        if task.new_suffix:
            name = Path(name).with_suffix(task.new_suffix).as_posix()
            if name.casefold() in taken:
                name = task.name + task.new_suffix
            if name.casefold() in taken:
                task = replace(task, refusal="Another file has the name that its result would get.")
            taken.add(name.casefold())
        aimed.append(replace(task, target=output / name))
    return Plan(aimed, output)


def _walk(top: Path, output: Path | None, forced: Format | None) -> Iterator[Task]:
    waiting = [top]
    while waiting:
        folder = waiting.pop()
        try:
            paths = sorted(folder.iterdir())
        except OSError as error:
            yield Task(folder.relative_to(top).as_posix(), folder, refusal=f"{error.strerror}.")
            continue
        folders = []
        for path in paths:
            name = path.relative_to(top).as_posix()
            # Hidden files, and what Office leaves beside an open document, are no documents.
            if path.name.startswith((".", "~$")) or path.name.lower() in _SYSTEM_FILES:
                continue
            if path.is_file():
                yield _task(name, path, forced)
            elif path.is_symlink() or not path.is_dir():
                yield Task(name, path, refusal="It is a link to a folder, or no ordinary file.")
            elif path.resolve() != output:
                folders.append(path)
        waiting += reversed(folders)


@contextmanager
def opened(source: Path | IO[bytes]) -> Iterator[IO[bytes]]:
    """The source as a file that can seek. A pipe is copied to a nameless one first."""
    with ExitStack() as stack:
        stream = stack.enter_context(source.open("rb")) if isinstance(source, Path) else source
        if not (isinstance(source, Path) and source.is_file()):
            pipe, stream = stream, stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(pipe, stream)
            stream.seek(0)
        yield stream
