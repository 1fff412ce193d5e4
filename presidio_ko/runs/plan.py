"""The files of a run, and where each goes. No output may land on an input."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from presidio_ko.errors import ConfigurationError, InputError
from presidio_ko.formats.registry import FORMATS, Format, check_output_name, format_named, format_of

PathOrStream = str | os.PathLike[str] | IO[bytes]
_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx")
_OVER_INPUT = "The output would replace an input. Give it another name."


@dataclass(frozen=True)
class Task:
    #: As the user knows it. It may hold a personal value.
    name: str
    source: Path | IO[bytes]
    format: Format = FORMATS["text"]
    target: Path | IO[bytes] | None = None
    #: Why it cannot be read, if that is known already.
    refusal: str | None = None


@dataclass(frozen=True)
class Plan:
    tasks: list[Task]
    #: The output folder, if the input is a folder.
    folder: Path | None = None


def make_plan(source: PathOrStream, output: PathOrStream | None, format_name: str | None) -> Plan:
    forced = None if format_name is None else format_named(format_name)
    target = Path(output) if isinstance(output, str | os.PathLike) else output
    if not isinstance(source, str | os.PathLike):
        return Plan([_aimed(Task("-", source, forced or FORMATS["text"]), target)])
    path = Path(source)
    if not path.exists():
        raise InputError("There is no file or folder at the input path.")
    if path.is_dir():
        return _folder_plan(path, target, forced)
    if isinstance(target, Path) and (target.is_dir() or str(output).endswith(("/", os.sep))):
        target /= path.name
    return Plan([_aimed(_task(path.name, path, forced), target)])


def is_same_file(path: Path, other: Path | IO[bytes] | None) -> bool:
    if isinstance(other, Path):
        return path.resolve() == other.resolve() or (
            path.exists() and other.exists() and path.samefile(other)
        )
    try:
        # The shell may have connected stdin to the very file.
        return other is not None and os.path.samestat(path.stat(), os.fstat(other.fileno()))
    except OSError:
        return False


def _task(name: str, path: Path, forced: Format | None) -> Task:
    try:
        return Task(name, path, forced or format_of(path))
    except InputError as error:
        return Task(name, path, refusal=str(error))


def _aimed(task: Task, target: Path | IO[bytes] | None) -> Task:
    if isinstance(target, Path):
        if task.format.becomes_text:
            target = target.with_suffix(".txt")
        elif not task.refusal:
            check_output_name(target, task.format)
        if is_same_file(target, task.source):
            raise ConfigurationError(_OVER_INPUT)
    return replace(task, target=target)


def _folder_plan(folder: Path, output: Path | IO[bytes] | None, forced: Format | None) -> Plan:
    if output is None:
        return Plan(list(_walk(folder, None, forced)))
    if not isinstance(output, Path) or output.is_file():
        raise ConfigurationError("The input is a folder, so give a folder for the output with -o.")
    if is_same_file(output, folder):
        raise ConfigurationError(_OVER_INPUT)
    tasks = list(_walk(folder, output.resolve(), forced))
    inputs = {task.source.resolve() for task in tasks if isinstance(task.source, Path)}
    taken = {task.name.casefold() for task in tasks}
    aimed = []
    for task in tasks:
        name = task.name
        if task.format.becomes_text:
            name = Path(name).with_suffix(".txt").as_posix()
            if name.casefold() in taken:
                name = f"{task.name}.txt"
            if name.casefold() in taken:
                task = replace(task, refusal="Another file has the name that its text would get.")
            taken.add(name.casefold())
        if (output / name).resolve() in inputs:
            raise ConfigurationError(_OVER_INPUT)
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
