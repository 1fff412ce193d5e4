"""The hook under real gunicorn, each half of Presidio in a venv that lacks the other."""

import json
import os
import socket
import subprocess
import sysconfig
import venv
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from importlib.metadata import distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement

import presidio_ko
from presidio_ko.ner.tagger import usable_cores
from presidio_ko.operators.registry import STRATEGIES
from presidio_ko.vault.master_key import write_key_file

pytest.importorskip("gunicorn")
pytest.importorskip("flask")

HERE = Path(__file__).parent
HOOK = "--config python:presidio_ko.gunicorn"
TEXT = "담당자 김하늘 과장의 번호는 010-2345-6789입니다."
FOUND = [
    {"entity_type": "PERSON", "start": 4, "end": 7, "score": 0.9},
    {"entity_type": "PHONE_NUMBER", "start": 16, "end": 29, "score": 0.9},
]
TOKENIZE = {"type": "deterministic_tokenization"}


def installed_for(requirements, extras=("",)):
    """The installed distributions that pip would pick for the requirements."""
    for requirement in map(Requirement, requirements):
        marker = requirement.marker
        if not marker or any(marker.evaluate({"extra": extra}) for extra in extras):
            installed = distribution(requirement.name)
            assert requirement.specifier.contains(installed.version, prereleases=True), requirement
            yield installed
            yield from installed_for(installed.requires or [], ("", *requirement.extras))


class Half:
    """A stock image with our overlay. Packages are linked from this environment, not fetched."""

    def __init__(self, name, folder):
        venv.create(folder / "venv", symlinks=True)
        self.python, self.app = folder / "venv/bin/python", folder / "app"
        site = Path(sysconfig.get_path("purelib", "venv", {"base": folder / "venv"}))
        overlay = (HERE.parents[1] / f"docker/{name}-requirements.txt").read_text().splitlines()
        stock = [*distribution(f"presidio-{name}").requires, "flask", "gunicorn"]
        wanted = [*stock, *(line for line in overlay if not line.startswith("#"))]
        for installed in {each.name: each for each in installed_for(wanted)}.values():
            for top in {file.parts[0] for file in installed.files} - {"..", "__pycache__"}:
                if not (site / top).exists():
                    (site / top).symlink_to(installed.locate_file(top))
        (site / "presidio_ko").symlink_to(Path(presidio_ko.__file__).parent)
        # The stock images hold Presidio as source, beside the app.
        self.app.mkdir()
        (self.app / "app.py").symlink_to(HERE / f"apps/{name}.py")
        package = f"presidio_{name}"
        (self.app / package).symlink_to(distribution(package).locate_file(package))

    def run(self, *arguments):
        return subprocess.run(
            [self.python, "-E", *arguments], cwd=self.app, capture_output=True, text=True
        )

    @contextmanager
    def serving(self, *options, **settings):
        log = self.app.parent / "log"
        with socket.create_server(("127.0.0.1", 0)) as listener, log.open("w") as output:
            process = subprocess.Popen(
                [
                    self.python,
                    "-m",
                    "gunicorn",
                    "-b",
                    f"fd://{listener.fileno()}",
                    "--timeout=300",
                    *options,
                    "app:create_app()",
                ],
                cwd=self.app,
                env={
                    "HOME": self.app.parent,
                    "PATH": os.defpath,
                    "GUNICORN_CMD_ARGS": HOOK,
                    **settings,
                },
                pass_fds=[listener.fileno()],
                stdout=output,
                stderr=output,
            )
            server = Server(process, listener.getsockname()[1], log)
        try:
            yield server
        finally:
            process.terminate()
            process.wait()
            print(log.read_text())  # pytest shows it on a failure


class Server:
    def __init__(self, process, port, log):
        self.process, self.port, self.log = process, port, log

    def ask(self, route, **body):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=300)) as connection:
            sent = json.dumps(body) if body else None
            connection.request(
                "POST" if body else "GET", route, sent, {"Content-Type": "application/json"}
            )
            response = connection.getresponse()
            return response.status, json.load(response)

    def anonymize(self, operator):
        return self.ask(
            "/anonymize", text=TEXT, analyzer_results=FOUND, anonymizers={"DEFAULT": operator}
        )

    def deanonymize(self, anonymized, operator):
        return self.ask(
            "/deanonymize",
            text=anonymized["text"],
            anonymizer_results=anonymized["items"],
            deanonymizers={"DEFAULT": operator},
        )


@pytest.fixture(scope="module")
def analyzer(tmp_path_factory):
    return Half("analyzer", tmp_path_factory.mktemp("analyzer"))


@pytest.fixture(scope="module")
def anonymizer(tmp_path_factory):
    for module in ("psycopg", "lxml", "openpyxl"):
        pytest.importorskip(module, reason="the overlay needs the 'postgres' and 'files' extras")
    return Half("anonymizer", tmp_path_factory.mktemp("anonymizer"))


@pytest.fixture(scope="module")
def merged(analyzer, english_nlp):
    """The variables of the overlay image, with the export run as its Dockerfile runs it."""
    conf = analyzer.app / "presidio_analyzer/conf"
    stock = {
        "ANALYZER_CONF_FILE": conf / "default_analyzer.yaml",
        "NLP_CONF_FILE": english_nlp,
        "RECOGNIZER_REGISTRY_CONF_FILE": conf / "default_recognizers.yaml",
    }
    done = analyzer.run(
        "-m", "presidio_ko", "conf", "export", "ko", *(f"--base={path}" for path in stock.values())
    )
    assert done.returncode == 0, done.stderr
    return {**stock, "ANALYZER_CONF_FILE": analyzer.app / "ko/analyzer.yaml"}


@pytest.fixture
def vault_settings(tmp_path, key_file):
    return {
        "PRESIDIO_KO_VAULT": tmp_path / "vault.db",
        "PRESIDIO_KO_KEY_FILE": key_file,
        "PRESIDIO_KO_TENANT": "hr",
    }


def test_each_half_lacks_the_other(analyzer, anonymizer):
    for half, module in (
        (analyzer, "presidio_anonymizer"),
        (anonymizer, "presidio_analyzer"),
        (anonymizer, "spacy"),
    ):
        assert f"No module named '{module}'" in half.run("-c", f"import {module}").stderr


@pytest.mark.parametrize("options", [["-w2"], ["-w2", "--preload"]], ids=["forked", "preloaded"])
def test_the_analyzer_serves_korean_beside_english(analyzer, merged, options):
    def found(text, language):
        status, results = server.ask("/analyze", text=text, language=language)
        assert status == 200, results
        return {(each["entity_type"], text[each["start"] : each["end"]]) for each in results}

    with analyzer.serving(*options, **merged) as server:
        assert found(TEXT, "ko") == {("PERSON", "김하늘"), ("PHONE_NUMBER", "010-2345-6789")}
        assert found("Ask Alice Moore.", "en") == {("PERSON", "Alice Moore")}
        assert server.ask("/threads") == (200, [max(1, usable_cores() // 2)])
    assert "김하늘" not in server.log.read_text()


def test_the_analyzer_does_not_start_without_its_model(analyzer, merged, tmp_path):
    with analyzer.serving(**merged, PRESIDIO_KO_MODEL=tmp_path / "missing") as server:
        assert server.process.wait(120) != 0
    assert "no model folder" in server.log.read_text()


def test_the_anonymizer_runs_keyless_operators_with_no_settings(anonymizer):
    with anonymizer.serving() as server:
        assert {strategy.NAME for strategy in STRATEGIES} | {"replace"} <= set(
            server.ask("/anonymizers")[1]
        )
        assert (
            server.anonymize({"type": "partial_masking"})[1]["text"]
            == "담당자 김*늘 과장의 번호는 010-****-6789입니다."
        )
        status, body = server.anonymize(TOKENIZE)
    assert status == 422
    assert "needs a vault" in body["error"]


def test_requests_choose_no_vault_or_tenant_and_cannot_restore(
    anonymizer, vault_settings, tmp_path, key_file
):
    other = str(tmp_path / "other.db")
    with anonymizer.serving(**vault_settings) as server:
        _, tokens = server.anonymize(TOKENIZE)
        for option in ("vault", "key_file", "tenant"):
            assert server.anonymize({**TOKENIZE, option: other})[0] == 422
            assert server.deanonymize(tokens, {**TOKENIZE, option: other})[0] == 422
        status, body = server.deanonymize(tokens, TOKENIZE)
    assert status == 422
    assert "PRESIDIO_KO_ALLOW_RESTORE" in body["error"]
    assert not Path(other).exists()
    assert "김하늘" not in tokens["text"] + server.log.read_text()
    vault = presidio_ko.Vault(tmp_path / "vault.db", key_file=key_file, tenant="hr")
    assert presidio_ko.Deidentifier(vault=vault).restore(tokens["text"]).text == TEXT


def test_a_setting_turns_restoring_on(anonymizer, vault_settings):
    with anonymizer.serving("-w2", **vault_settings, PRESIDIO_KO_ALLOW_RESTORE="true") as server:
        for name in ("deterministic_tokenization", "faker_rewrite", "encryption"):
            _, hidden = server.anonymize({"type": name})
            assert "김하늘" not in hidden["text"]
            assert server.deanonymize(hidden, {"type": name})[1]["text"] == TEXT


def test_the_anonymizer_does_not_start_with_the_wrong_key(anonymizer, vault_settings, tmp_path):
    write_key_file(tmp_path / "first.key")
    presidio_ko.Vault(tmp_path / "vault.db", key_file=tmp_path / "first.key").close()
    with anonymizer.serving(**vault_settings) as server:
        assert server.process.wait(120) != 0
    assert "does not open the vault" in server.log.read_text()


def test_the_hook_works_from_the_users_own_gunicorn_file(anonymizer, tmp_path):
    own = tmp_path / "gunicorn.conf.py"
    own.write_text("from presidio_ko.gunicorn import *\nkeepalive = 5\n")
    with anonymizer.serving(GUNICORN_CMD_ARGS=f"--config {own}") as server:
        assert "suppression" in server.ask("/anonymizers")[1]


def test_the_directory_comes_from_the_settings(anonymizer, tmp_path):
    from openpyxl import Workbook

    staff = Workbook()
    staff.active.append(["name", "team"])
    staff.active.append(["김하늘", "플랫폼개발팀"])
    staff.save(tmp_path / "staff.xlsx")
    with anonymizer.serving(PRESIDIO_KO_DIRECTORY=tmp_path / "staff.xlsx") as server:
        assert (
            "[이름:플랫폼개발팀 보호] 과장" in server.anonymize({"type": "department"})[1]["text"]
        )
        assert "[이름 보호] 과장" in server.anonymize({"type": "pseudonym"})[1]["text"]
        assert server.anonymize({"type": "department", "directory": "other.csv"})[0] == 422
