"""Approval, keys and restoring, with a server that may fail, hang or restart."""

import re

from presidio_ko import Deidentifier, Policy
from presidio_ko.policy import PRESETS

from .officer import HIDDEN, TEXT, expect

CORRECTED = "<PERSON> 고객님이 010-2345-6789로 연락했습니다."


def test_a_stopped_server_gives_a_visible_retry_that_keeps_corrections(visit, serving):
    with serving(Deidentifier()) as client:
        officer = visit(client, TEXT, viewport={"width": 360, "height": 600})
        officer.leave_visible("010")
        expect(officer.result).to_have_text(CORRECTED)
    officer.approve()
    expect(officer["failure"]).to_contain_text("서버에 연결할 수 없습니다")
    expect(officer["retry"]).to_be_in_viewport()
    assert officer["download"].is_disabled()
    with serving(Deidentifier(), port=client.base_url.port):
        officer["retry"].click()
        assert officer.download()[1].decode() == CORRECTED


def test_a_hung_request_times_out_or_is_cancelled(visit, plain):
    officer, held = visit(plain, TEXT), []
    officer.wait()
    officer.page.clock.install()
    officer.page.route("**/write", lambda route: held.append(route), times=2)
    with officer.page.expect_request("**/write"):
        officer.approve()
    officer.page.clock.run_for(31_000)
    expect(officer["failure"]).to_contain_text("응답하지 않습니다")
    with officer.page.expect_request("**/write"):
        officer["retry"].click()
    officer["cancel"].click()
    expect(officer["failure"]).to_contain_text("취소했습니다")
    officer["retry"].click()
    assert officer.download()[1].decode() == HIDDEN


def test_after_a_restart_with_another_policy_the_new_result_needs_approval(visit, serving):
    with serving(Deidentifier()) as client:
        officer = visit(client, TEXT)
        officer.leave_visible("010")
        expect(officer.result).to_have_text(CORRECTED)
    with serving(Deidentifier("mask"), port=client.base_url.port):
        officer.approve()
        masked = "김*늘 고객님이 010-2345-6789로 연락했습니다."
        expect(officer.result).to_have_text(masked)
        expect(officer["notice"]).to_contain_text("다시 확인하고 승인하세요")
        assert officer["download"].is_disabled()
        assert officer.approved_text() == masked


def test_failed_detection_blocks_approval(visit, plain, break_model, monkeypatch):
    officer = visit(plain, TEXT)
    officer.approve()
    break_model()
    officer["text"].fill(TEXT + " 끝")
    expect(officer["failure"]).to_contain_text("검사하지 못해")
    assert officer["approve"].is_disabled()
    assert officer["download"].is_disabled()
    expect(officer["result"]).to_be_empty()
    monkeypatch.undo()
    officer["retry"].click()
    assert officer.approved_text() == HIDDEN + " 끝"


def test_an_answer_that_breaks_off_is_no_result(visit, plain):
    officer = visit(plain)
    officer.page.route("**/read", lambda route: route.fulfill(body='{"step":"characters"}\n'))
    officer["text"].fill(TEXT)
    expect(officer["failure"]).to_contain_text("검사하지 못해")


def test_a_late_answer_for_an_older_text_is_ignored(visit, plain):
    officer, held = visit(plain), []
    officer.page.route("**/read", lambda route: held.append(route), times=1)
    with officer.page.expect_request("**/read"):
        officer["text"].fill("전화 010-1111-2222")
    officer["text"].fill(TEXT)
    expect(officer.result).to_have_text(HIDDEN)
    held[0].fulfill(body='{"result":{"pieces":[],"findings":[]}}\n')
    assert officer.approved_text() == HIDDEN


def test_the_key_is_named_its_absence_is_warned_of_and_it_restores(visit, keyed, api_key):
    officer = visit(keyed, TEXT + " 주민등록번호 900101-1234568")
    officer["policy"].select_option("llm")
    expect(officer["caller"]).to_contain_text("키 없음")
    officer["approve"].click()
    expect(officer["question"]).to_contain_text("다른 구역의 키로는 되돌릴 수 없습니다")
    officer["question-no"].click()

    officer["key"].fill("pko_wrong")
    expect(officer["failure"]).to_contain_text("올바른 API 키")
    assert officer["approve"].is_disabled()
    officer["key"].fill(api_key("hr-admin"))
    expect(officer["caller"]).to_have_text("hr-admin · 보관 구역 hr · 되돌리기 가능")
    officer.wait()
    expect(officer["notes"]).to_contain_text("영영 되돌릴 수 없는 값: 주민등록번호")
    expect(officer["notes"]).to_contain_text("되돌릴 수 있는 값: 이름, 전화번호")
    shown = officer.result.text_content()
    assert officer.approved_text() == shown
    assert "김하늘" not in shown

    officer["to-restore"].click()
    officer["restore-text"].fill(shown)
    officer["restore-go"].click()
    expect(officer["restored"]).to_have_text(TEXT + " 주민등록번호 <KR_RRN>")
    officer.drop({"답.csv": f"메모\n{shown}\n".encode()})
    name, data = officer.download("restore-download")
    assert (name, data.decode()) == ("되돌림_답.csv", f"메모\n{TEXT} 주민등록번호 <KR_RRN>\n")

    officer["key"].fill(api_key("hr-indexer"))
    expect(officer["restore-status"]).to_contain_text("권한이 없습니다")
    assert officer["restore-download"].is_disabled()
    officer["key"].fill(api_key("sales-admin"))
    officer["restore-go"].click()
    expect(officer["restore-status"]).to_contain_text("2곳은 되돌리지 못했습니다")


def test_a_key_unlocks_the_policies_that_store(visit, serve, vault, folder, api_key):
    client = serve(Deidentifier(vault=vault), host="0.0.0.0", api_keys=folder / "keys.toml")
    officer = visit(client, TEXT)
    expect(officer["policy"].locator("[value=rag]")).to_contain_text("API 키 필요")
    officer["key"].fill(api_key("hr-indexer"))
    officer["policy"].select_option("rag")
    expect(officer.result).to_contain_text("TOK:")


def test_every_preset_is_named_by_its_purpose(visit, plain):
    officer = visit(plain)
    titles = officer["policy"].locator("option").all_text_contents()
    assert len(set(titles)) == len(PRESETS)
    assert not re.search("[a-z]|볼트|기관에서 정한", " ".join(titles))


def test_what_the_policy_itself_leaves_is_listed(visit, serve):
    officer = visit(serve(Deidentifier(Policy(operators={"PHONE_NUMBER": "keep"}))), TEXT)
    officer["approve"].click()
    expect(officer["question"]).to_contain_text("이 방식이 남기는 값010-2345-6789")


def test_a_rebound_host_name_gets_no_page(browser, keyed):
    page = browser.new_page()
    assert page.goto(f"http://rebound.test:{keyed.base_url.port}/").status == 403
    page.close()
