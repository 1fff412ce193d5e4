"""Real servers on loopback ports: uvicorn in a thread, or the command in a process."""

import io
import re
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec

import pytest

from presidio_ko import Deidentifier, Vault
from presidio_ko.ner.network import Network
from presidio_ko.server.api_keys import add_api_key
from presidio_ko.vault.master_key import write_key_file


def _require_server_extra():
    for module in ("fastapi", "uvicorn", "prometheus_client", "httpx"):
        if find_spec(module) is None:
            pytest.skip(f"needs the server and test extras ({module} missing)")


def _client(url):
    import httpx

    return httpx.Client(base_url=url, timeout=120, trust_env=False)


@contextmanager
def _serving(deid, *, host="127.0.0.1", port=0, api_keys=None, allow_anonymous=False, **limits):
    """`host` is what the app is told. The socket is always on loopback."""
    _require_server_extra()
    import uvicorn

    from presidio_ko.server.app import UVICORN_OPTIONS, create_app
    from presidio_ko.server.gate import Limits

    limits = Limits(**{"max_body_bytes": 10_000_000, "max_queue": 128, **limits})
    app = create_app(
        deid, host=host, api_keys=api_keys, allow_anonymous=allow_anonymous, limits=limits
    )
    server = uvicorn.Server(uvicorn.Config(app, **UVICORN_OPTIONS))
    with socket.create_server(("127.0.0.1", port)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            with _client(f"http://127.0.0.1:{listener.getsockname()[1]}") as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="session")
def serving():
    """For a test that stops a server itself: `with serving(deid, port=...) as client`."""
    return _serving


@pytest.fixture
def serve():
    """Starts a server of this test's own, and gives its client."""
    with ExitStack() as stack:
        yield lambda deid=None, **options: stack.enter_context(
            _serving(deid or Deidentifier(), **options)
        )


@pytest.fixture(scope="session")
def plain():
    """A server with no vault and no keys."""
    with _serving(Deidentifier()) as client:
        yield client


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    write_key_file(folder / "master.key")
    return folder


@pytest.fixture(scope="session")
def vault(folder):
    with Vault(folder / "vault.db", key_file=folder / "master.key") as vault:
        yield vault


@pytest.fixture(scope="session")
def bearer(folder):
    """Headers by key name. The keys are in `folder / "keys.toml"`."""
    keys = {"hr-admin": ("hr", True), "hr-indexer": ("hr", False), "sales-admin": ("sales", True)}
    return {
        name: {
            "Authorization": "Bearer "
            + add_api_key(folder / "keys.toml", name=name, tenant=tenant, restore=restore)
        }
        for name, (tenant, restore) in keys.items()
    }


@pytest.fixture(scope="session")
def keyed(folder, vault, bearer):
    """A loopback server with the `rag` policy, a vault and keys."""
    with _serving(Deidentifier("rag", vault=vault), api_keys=folder / "keys.toml") as client:
        yield client


@pytest.fixture(scope="session")
def pdf():
    """A PDF of 300 by 200 points, with a line of ASCII at the top of each page."""
    pytest.importorskip("pypdfium2", reason="needs the 'files' extra")

    def pdf(*lines):
        kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(lines)))
        objects = [
            "<</Type/Catalog/Pages 2 0 R>>",
            f"<</Type/Pages/Kids[{kids}]/Count {len(lines)}>>",
            "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        ]
        for line in lines:
            content = f"BT /F 14 Tf 20 170 Td ({line}) Tj ET"
            objects += [
                "<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]/Resources<</Font<</F 3 0 R>>>>"
                f"/Contents {len(objects) + 2} 0 R>>",
                f"<</Length {len(content)}>>stream\n{content}\nendstream",
            ]
        body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
        return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()

    return pdf


@pytest.fixture(scope="session")
def workbook():
    """An XLSX with the given rows."""
    openpyxl = pytest.importorskip("openpyxl", reason="needs the 'files' extra")

    def workbook(*rows):
        book, data = openpyxl.Workbook(), io.BytesIO()
        book.properties.creator = None
        for row in rows:
            book.active.append(row)
        book.save(data)
        return data.getvalue()

    return workbook


@pytest.fixture
def break_model(monkeypatch):
    """Makes the network fail from then on, with a message that quotes the text."""

    def fail(*_):
        raise RuntimeError("cannot read 김하늘")

    return lambda: monkeypatch.setattr(Network, "run", fail)


@pytest.fixture
def serve_command(tmp_path):
    """Runs `presidio-ko serve`, and gives its client and a function that stops it for its log."""
    _require_server_extra()
    log = tmp_path / "server.log"
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "presidio_ko", "serve", "--port", "0", *arguments]
            output = stack.enter_context(log.open("w"))
            process = stack.enter_context(subprocess.Popen(command, stdout=output, stderr=output))
            stack.callback(process.kill)
            while not (url := re.search(r"http://127.0.0.1:\d+", log.read_text())):
                assert process.poll() is None, log.read_text()
                time.sleep(0.1)

            def stop():
                process.terminate()
                process.wait()
                return log.read_text()

            return stack.enter_context(_client(url[0])), stop

        yield start
