"""The review page in headless Chromium, used as an officer would use it."""

import shutil

import pytest

from .officer import Officer


@pytest.fixture(scope="package")
def browser():
    sync_api = pytest.importorskip("playwright.sync_api", reason="needs the test extra")
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("needs Chromium on PATH (. .ci/chromium)")
    sync_api.expect.set_options(timeout=60_000)
    with sync_api.sync_playwright() as playwright:
        # No name resolves but the test's own, so the browser calls nobody.
        rules = "MAP rebound.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        quiet = ["--disable-background-networking", "--no-proxy-server"]
        browser = playwright.chromium.launch(
            executable_path=path, args=[f"--host-resolver-rules={rules}", *quiet]
        )
        yield browser
        browser.close()


@pytest.fixture
def visit(browser):
    """Opens a server's page with a text in it. A script error or an outside request fails."""
    pages, faults = [], []

    def visit(client, text="", **options):
        page = browser.new_page(**{"viewport": {"width": 1366, "height": 650}, **options})
        pages.append(page)
        page.set_default_timeout(60_000)
        origin = str(client.base_url)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda r: r.url.startswith((origin, "data:")) or faults.append(r.url))
        page.goto(origin)
        page.wait_for_selector("#policy option", state="attached")
        page.fill("#text", text)
        return Officer(page)

    yield visit
    for page in pages:
        page.close()
    assert not faults


@pytest.fixture(scope="session")
def api_key(bearer):
    return lambda name: bearer[name]["Authorization"].split()[1]
