import io
import zipfile

import pytest

from presidio_ko import Deidentifier, Policy, Vault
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
