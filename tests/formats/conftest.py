import io
import os
import shutil
import subprocess
import zipfile

import pytest

from presidio_ko import Deidentifier, Policy, Vault
from presidio_ko.formats.editing import Job
from presidio_ko.formats.editors import Analyzer
from presidio_ko.formats.registry import FORMATS
from presidio_ko.runs.files import anonymize_files, restore_files


@pytest.fixture(scope="session")
def deid():
    return Deidentifier()


@pytest.fixture(scope="module")
def vault(tmp_path_factory):
    with Vault(tmp_path_factory.mktemp("vault") / "vault.db", key=bytes(range(32))) as vault:
        yield vault


@pytest.fixture(scope="module")
def encrypting(vault):
    return Deidentifier(Policy(operators={"DEFAULT": "encryption"}), vault=vault)


@pytest.fixture(scope="session")
def run(deid):
    """Anonymize bytes or text of a format. Gives the output, of the same type, and the report."""

    def run(content, format, *, using=deid, action=anonymize_files, **options):
        output = io.BytesIO()
        data = content.encode() if isinstance(content, str) else content
        [report] = action(using, io.BytesIO(data), output, format=format, **options).files
        return output.getvalue().decode() if isinstance(content, str) else output.getvalue(), report

    return run


@pytest.fixture(scope="session")
def anonymized(run):
    def anonymized(content, format, **options):
        output, report = run(content, format, **options)
        assert report.error is None
        return output

    return anonymized


@pytest.fixture(scope="session")
def refusal(run):
    def refusal(content, format, **options):
        output, report = run(content, format, **options)
        assert report.status == "failed"
        assert not output
        return report.error

    return refusal


@pytest.fixture(scope="module")
def restored(anonymized, encrypting):
    return lambda content, format: anonymized(
        content, format, using=encrypting, action=restore_files
    )


@pytest.fixture(scope="session")
def pack():
    def pack(parts):
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in parts.items():
                archive.writestr(name, content)
        return data.getvalue()

    return pack


@pytest.fixture(scope="session")
def unpack():
    def unpack(data):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return {
                name: archive.read(name).decode(errors="replace") for name in archive.namelist()
            }

    return unpack


@pytest.fixture(scope="session")
def program():
    """Run a program and give its output, or skip the test if the program is not installed."""

    def program(name, *arguments, stdin=None):
        if not shutil.which(name):
            pytest.skip(f"needs {name}")
        command, env = [name, *map(str, arguments)], {**os.environ, "OMP_THREAD_LIMIT": "1"}
        return subprocess.run(command, input=stdin, capture_output=True, check=True, env=env).stdout

    return program


@pytest.fixture(scope="session")
def seen(program):
    """What Tesseract itself reads in a picture or in its bytes, without spaces."""
    from presidio_ko.formats.pages.tesseract import is_installed

    if not is_installed():
        pytest.skip("needs tesseract with Korean")

    def seen(picture):
        if not isinstance(picture, bytes):
            picture.save(data := io.BytesIO(), "PPM")
            picture = data.getvalue()
        text = program("tesseract", "stdin", "stdout", "-l", "kor", "--psm", "6", stdin=picture)
        return "".join(text.decode().split())

    return seen


@pytest.fixture(scope="session")
def scan():
    """A picture of lines of text, or its bytes in a `kind` such as PNG."""
    pytest.importorskip("PIL", reason="needs the 'ocr' extra")
    from PIL import Image, ImageDraw, ImageFont

    def scan(*lines, kind=None, pixels=38, **options):
        try:
            font = ImageFont.truetype("NotoSansCJK-Regular.ttc", pixels, index=1)
        except OSError:
            pytest.skip("needs fonts-noto-cjk")
        image = Image.new("RGB", (pixels * 24, pixels * 2 * (len(lines) + 1)), "white")
        for number, line in enumerate(lines):
            ImageDraw.Draw(image).text((pixels, pixels * (2 * number + 1)), line, "black", font)
        if kind is None:
            return image
        image.save(data := io.BytesIO(), kind, **options)
        return data.getvalue()

    return scan


@pytest.fixture(scope="session")
def surveyed(deid):
    """The editor of a scan, after it has read bytes of a format."""

    def surveyed(content, format):
        editor = Analyzer(deid, listing=True)
        editor.surveys = True
        FORMATS[format].rewrite(Job(io.BytesIO(content), io.BytesIO(), editor))
        return editor

    return surveyed
