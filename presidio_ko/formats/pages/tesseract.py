"""Running the Tesseract program. Pictures reach it through a pipe, never through a file."""

import io
import os
import re
import shutil
import subprocess
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from presidio_ko._support import limits
from presidio_ko._support.extras import require_extra
from presidio_ko.errors import ConfigurationError, InputError

if TYPE_CHECKING:
    from PIL.Image import Image

_LANGUAGES = {"kor", "eng"}
_HOW_TO_INSTALL = (
    "OCR needs Tesseract with Korean and English. On Debian or Ubuntu, run: "
    "apt-get install tesseract-ocr tesseract-ocr-kor. "
    "On macOS: brew install tesseract tesseract-lang"
)
# A row of the TSV output: its level, five counters, left, top, width, height, confidence, text.
_ROW = re.compile(r"^5\t\d+\t(\d+\t\d+\t\d+)\t\d+\t(\d+)\t(\d+)\t(\d+)\t(\d+)\t(\S+)\t(.+)$", re.M)


class Token(NamedTuple):
    """What Tesseract calls a word. In Korean it is often one syllable, and its edges are rough."""

    text: str
    edges: tuple[int, int, int, int]
    #: From 0 to 100.
    confidence: float
    #: Equal for the tokens of one line.
    line: str
    starts_word: bool


def is_installed() -> bool:
    """Whether Tesseract is on the PATH, with the languages that are needed."""
    program = shutil.which("tesseract")
    return program is not None and _languages(program) >= _LANGUAGES


def require_tesseract() -> None:
    """Fail, with the commands that install it, unless OCR can run."""
    require_extra("ocr", "PIL")
    if not is_installed():
        raise ConfigurationError(_HOW_TO_INSTALL)


def recognize(image: "Image", language: str) -> list[Token]:
    """The tokens of a grey `image` in reading order, read as `language`: `kor` or `eng`."""
    pixels = io.BytesIO()
    image.save(pixels, "PPM")
    # Mode 6 reads row by row, which keeps a form's label beside its value. Only the plain text
    # tells where Korean has spaces, so it is asked for beside the table of tokens.
    options = "--psm 6 --dpi 300 -c preserve_interword_spaces=1 txt tsv"
    try:
        output = subprocess.run(
            ["tesseract", "stdin", "stdout", "-l", language, *options.split()],
            input=pixels.getvalue(),
            capture_output=True,
            check=True,
            timeout=limits.MAX_OCR_SECONDS,
            # Its threads spin while they wait, which is slower than one thread on a busy host.
            env={"OMP_THREAD_LIMIT": "1", **os.environ},
        ).stdout.decode()
    except subprocess.TimeoutExpired:
        raise InputError(
            f"OCR of a page is past the limit of {limits.MAX_OCR_SECONDS} seconds."
        ) from None
    except subprocess.CalledProcessError as error:
        raise InputError(f"Tesseract failed, with exit code {error.returncode}.") from None
    if "level\tpage_num" not in output:
        raise ConfigurationError(f"Tesseract's 'tsv' configuration is missing. {_HOW_TO_INSTALL}")
    return _tokens(output.replace("\r\n", "\n"))


@cache
def _languages(program: str) -> set[str]:
    listed = subprocess.run([program, "--list-langs"], capture_output=True, check=False)
    return set(listed.stdout.decode(errors="replace").split())


def _tokens(output: str) -> list[Token]:
    plain = "\n".join(line for line in output.split("\n") if "\t" not in line)
    tokens, position = [], 0
    for line, *numbers, confidence, padded in _ROW.findall(output):
        if text := padded.strip():
            left, top, width, height = map(int, numbers)
            start = plain.find(text, position)
            edges = (left, top, left + width, top + height)
            tokens.append(Token(text, edges, float(confidence), line, start != position))
            position = max(position, start + len(text))
    return tokens
