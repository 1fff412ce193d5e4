"""The review page in headless Chromium."""

import shutil

import pytest

from presidio_ko import Deidentifier

sync_api = pytest.importorskip("playwright.sync_api", reason="needs playwright (the test extra)")
expect = sync_api.expect

TEXT = "김하늘이 010-2345-6789로 연락했습니다."
HIDDEN = "<PERSON>이 <PHONE_NUMBER>로 연락했습니다."
BOX_OF = """(element, value) => {
  const node = [...element.childNodes].find(each => each.nodeType == 3 && each.data.includes(value));
  const range = new Range();
  range.setStart(node, node.data.indexOf(value));
  range.setEnd(node, range.startOffset + value.length);
  return range.getBoundingClientRect().toJSON();
}"""


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("needs Chromium on PATH (. .ci/chromium)")
    expect.set_options(timeout=60_000)
    with sync_api.sync_playwright() as playwright:
        # No name resolves but the test's own, so the browser calls nobody.
        rules = (
            "--host-resolver-rules=MAP rebound.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        )
        browser = playwright.chromium.launch(
            executable_path=path, args=[rules, "--no-proxy-server"]
        )
        yield browser
        browser.close()


@pytest.fixture
def visit(browser):
    """Opens a server's page with a text in it. A script error or an outside request fails."""
    page, faults = browser.new_page(), []

    def visit(client, text=""):
        page.on("pageerror", lambda error: faults.append(error))
        origin = str(client.base_url)
        page.on("request", lambda r: r.url.startswith(origin) or faults.append(r.url))
        page.goto(origin)
        page.fill("#text", text)
        return page

    yield visit
    page.close()
    assert not faults


def result(page, policy="placeholder"):
    return page.locator(f"[data-policy={policy}] .text")


def mark(page, value, entity_type):
    page.locator("#highlighted").scroll_into_view_if_needed()
    box = page.locator("#highlighted").evaluate(BOX_OF, value)
    middle = box["top"] + box["height"] / 2
    page.mouse.move(box["left"] + 1, middle)
    page.mouse.down()
    page.mouse.move(box["right"] - 1, middle, steps=3)
    page.mouse.up()
    expect(page.locator("#mark")).to_be_enabled()
    page.focus("#mark-type")
    page.select_option("#mark-type", entity_type)
    page.click("#mark")


def downloaded(page):
    page.click("#approve")
    with page.expect_download() as download:
        page.click("#download")
    return download.value.path().read_text("utf-8")


def test_findings_are_highlighted_and_the_presets_stand_side_by_side(visit, keyed):
    page = visit(keyed, TEXT)
    expect(page.locator("#highlighted mark[data-label=이름]")).to_have_text("김하늘")
    expect(result(page)).to_have_text(HIDDEN)
    expect(result(page, "mask")).to_have_text("김*늘이 010-****-6789로 연락했습니다.")
    expect(result(page, "rag")).to_contain_text("TOK:")
    expect(page.locator("#download")).to_be_disabled()
    page.check("[data-policy=mask] input")
    assert downloaded(page) == "김*늘이 010-****-6789로 연락했습니다."
    page.check("[data-policy=rag] input")
    expect(page.locator("#download")).to_be_disabled()


def test_every_example_has_findings(visit, plain):
    page = visit(plain)
    expect(page.locator("#unavailable")).to_contain_text("rag")
    expect(page.locator("#examples button")).to_have_count(3)
    for button in page.locator("#examples button").all():
        button.click()
        expect(result(page).locator("mark").first).to_be_visible()


def test_dropping_and_marking_go_through_the_pipeline(visit, keyed, vault):
    page = visit(keyed, f"🎉 {TEXT} 😊 우산을 샀고 우산이 큽니다.")
    page.get_by_role("switch").filter(has_text="010").click()
    mark(page, "우산", "USER_ID")
    edited = "🎉 <PERSON>이 010-2345-6789로 연락했습니다. 😊 <USER_ID>을 샀고 <USER_ID>이 큽니다."
    expect(result(page)).to_have_text(edited)
    assert Deidentifier(vault=vault).restore(downloaded(page)).restored == {
        "PERSON": 1,
        "USER_ID": 2,
    }

    page.get_by_role("switch").filter(has_text="010").press("Space")
    expect(page.locator("#download")).to_be_disabled()
    expect(result(page)).to_contain_text("<PHONE_NUMBER>")


def test_only_approval_stores_and_a_failed_one_blocks_the_download(visit, keyed, vault):
    page, restore = visit(keyed, "메일 unapproved@example.com"), Deidentifier(vault=vault).restore
    expect(result(page, "rag")).to_contain_text("TOK:")
    assert restore(result(page, "rag").text_content()).restored == {}
    assert restore(downloaded(page)).restored == {"EMAIL_ADDRESS": 1}

    page.check("[data-policy=llm] input")
    expect(page.locator("#approve")).to_be_enabled()
    page.route("**/page/apply", lambda route: route.fulfill(status=503))
    page.click("#approve")
    expect(result(page, "llm")).to_contain_text("적용하지 못했습니다")
    assert page.is_disabled("#download")


def test_a_mark_goes_around_an_official_number(visit, plain):
    text = "메모 주민번호 900101-1234568 끝"
    page = visit(plain, text)
    expect(result(page)).to_contain_text("<KR_RRN>")
    page.locator("#text").select_text()
    page.select_option("#mark-type", "LOCATION")
    page.click("#mark")
    expect(result(page)).to_have_text("<LOCATION><KR_RRN><LOCATION>")


def test_an_edit_withdraws_approval_detects_again_and_keeps_marks(visit, plain):
    page = visit(plain, TEXT)
    expect(result(page)).to_have_text(HIDDEN)
    mark(page, "연락", "SECRET")
    page.click("#approve")
    page.fill("#text", TEXT + " a@example.com")
    assert page.is_disabled("#download")
    assert downloaded(page) == "<PERSON>이 <PHONE_NUMBER>로 <SECRET>했습니다. <EMAIL_ADDRESS>"


def test_a_late_answer_for_an_older_text_is_ignored(visit, plain):
    page, held = visit(plain), []
    page.route("**/analyze", lambda route: held.append(route), times=1)
    with page.expect_request("**/analyze"):
        page.fill("#text", "전화 010-1111-2222")
    page.fill("#text", TEXT)
    expect(result(page)).to_have_text(HIDDEN)
    held[0].fulfill(json=[])
    assert downloaded(page) == HIDDEN


def test_failed_detection_blocks_approval(visit, plain, break_model, monkeypatch):
    page = visit(plain, TEXT)
    page.click("#approve")
    break_model()
    page.fill("#text", TEXT + " 끝")
    expect(page.locator("#status")).to_contain_text("탐지하지 못해")
    assert page.is_disabled("#approve")
    assert page.is_disabled("#download")
    expect(result(page)).to_be_empty()
    monkeypatch.undo()
    page.click("#retry")
    expect(page.locator("#approve")).to_be_enabled()


def test_text_stays_text_and_emoji_shift_nothing(visit, plain):
    text = '👨‍👩‍👧 <img src=x onerror="document.title=1"> &amp; 010-2345-6789 🎉 </div><b>a@example.com'
    page = visit(plain, text)
    expect(result(page).locator("[data-type=EMAIL_ADDRESS]")).to_have_text("<EMAIL_ADDRESS>")
    expect(page.locator("#highlighted [data-type=PHONE_NUMBER]")).to_have_text("010-2345-6789")
    assert page.text_content("#highlighted") == text
    assert page.locator("main img, main b").count() == 0


def test_a_key_unlocks_the_vaults_presets(visit, serve, vault, folder, bearer):
    page = visit(
        serve(Deidentifier(vault=vault), host="0.0.0.0", api_keys=folder / "keys.toml"), TEXT
    )
    expect(page.locator("#unavailable")).to_contain_text("API 키")
    page.fill("#key", "pko_wrong")
    expect(page.locator("#status")).to_contain_text("올바른 API 키")
    page.fill("#key", bearer["hr-indexer"]["Authorization"].split()[1])
    expect(result(page, "rag")).to_contain_text("TOK:")


def test_a_rebound_host_name_gets_no_page(browser, keyed):
    page = browser.new_page()
    assert page.goto(f"http://rebound.test:{keyed.base_url.port}/").status == 403
    page.close()
