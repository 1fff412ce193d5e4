"""Correcting the findings of pasted text."""

import pytest

from presidio_ko import Deidentifier
from presidio_ko.evaluation.gold import read_gold

from .officer import HIDDEN, TEXT, expect

NUMBER = "850315-1234567"


def test_selecting_or_clicking_never_shows_a_value_and_approval_lists_what_shows(visit, plain):
    officer = visit(plain, f"신청인 정민호 주민등록번호 {NUMBER}입니다.")
    officer.select(NUMBER)
    mark = officer["highlighted"].locator("mark", has_text=NUMBER)
    mark.dblclick(position={"x": 10, "y": 8})
    mark.click()
    assert officer.approved_text() == "신청인 <PERSON> 주민등록번호 <KR_RRN>입니다."

    officer.leave_visible(NUMBER)
    expect(officer["download"]).to_be_disabled()
    officer["approve"].click()
    expect(officer["question"]).to_contain_text(f"그대로 보이는 값{NUMBER} (주민등록번호 1곳)")
    officer.page.keyboard.press("Escape")
    expect(officer["download"]).to_be_disabled()
    assert officer.approved_text() == f"신청인 <PERSON> 주민등록번호 {NUMBER}입니다."


def test_corrections_follow_their_text_through_typing_and_a_new_key(visit, keyed, api_key):
    officer = visit(keyed, "🎉 a@example.com, 010-2345-6789, 010-2345-6789 파란우산꽂이")
    officer["policy"].select_option("placeholder")
    officer.leave_visible("a@example.com")
    officer.group("010-2345-6789").click()
    officer["spot-after"].click()
    officer["show-one"].click()
    officer.add("우산", "USER_ID")
    officer["text"].press("Control+Home")
    officer.page.keyboard.type("메모: ")
    officer["key"].fill(api_key("hr-admin"))
    expect(officer["caller"]).to_contain_text("hr-admin")
    expected = "메모: 🎉 a@example.com, <PHONE_NUMBER>, 010-2345-6789 파란<USER_ID>꽂이"
    assert officer.approved_text() == expected


def test_hangul_is_sent_only_once_it_is_composed(visit, plain):
    officer = visit(plain, TEXT)
    officer.leave_visible("010-2345-6789")
    officer.approve()
    expect(officer["download"]).to_be_enabled()
    page, reads = officer.page, []
    page.on("request", lambda request: request.url.endswith("/read") and reads.append(request))
    page.clock.install()
    officer["text"].press("Control+End")
    keyboard = page.context.new_cdp_session(page)
    for half in ("ㄲ", "끄", "끝"):
        composition = {"text": half, "selectionStart": 1, "selectionEnd": 1}
        keyboard.send("Input.imeSetComposition", composition)
        page.clock.run_for(5_000)
        assert officer["download"].is_disabled()
        assert officer["approve"].is_disabled()
    keyboard.send("Input.insertText", {"text": "끝"})
    expect(officer.result).to_have_text("<PERSON> 고객님이 010-2345-6789로 연락했습니다.끝")
    assert len(reads) == 1


def test_an_added_value_is_a_listed_whole_word_of_one_document(visit, plain):
    officer = visit(plain, "이수 과목: 교육을 이수해야 하며, 이수는 필수입니다.")
    officer.add("이수", "SECRET")
    expect(officer.result).to_have_text(
        "<SECRET> 과목: 교육을 이수해야 하며, <SECRET>는 필수입니다."
    )
    expect(officer.group("이수")).to_contain_text("직접 추가비밀값 · 2곳")
    officer["remove"].click()
    expect(officer.group("직접 추가")).to_have_count(0)
    officer["undo"].click()
    expect(officer.result).to_contain_text("<SECRET> 과목")

    officer["text"].fill("학점 이수 현황")
    expect(officer["notice"]).to_contain_text("다른 글")
    expect(officer.result).to_have_text("학점 이수 현황")
    officer["undo"].click()
    expect(officer.result).to_have_text("학점 <SECRET> 현황")


def test_an_added_value_goes_around_an_official_number(visit, plain):
    officer = visit(plain, "메모 주민번호 900101-1234568 끝")
    officer.wait()
    officer["text"].select_text()
    officer["mark-type"].select_option("LOCATION")
    officer["mark"].click()
    expect(officer.result).to_have_text("<LOCATION><KR_RRN><LOCATION>")


def test_one_action_covers_all_occurrences_by_keyboard_alone(visit, plain):
    officer = visit(plain, "a@example.com b@example.com\n" * 15)
    expect(officer["groups"].get_by_role("option")).to_have_count(2)
    expect(officer.group("b@")).to_contain_text("이메일 · 15곳")
    officer["mark-type"].focus()
    for key in ("Tab", "ArrowDown", "ArrowLeft"):
        officer.page.keyboard.press(key)
    expect(officer["place"]).to_have_text("15줄")
    for key in ("Tab", "Enter"):
        officer.page.keyboard.press(key)
    expect(officer.result).to_have_text("<EMAIL_ADDRESS> b@example.com\n" * 15)
    officer.page.keyboard.press("Control+z")
    officer["group-type"].select_option("USER_ID")
    expect(officer.result).to_have_text("<EMAIL_ADDRESS> <USER_ID>\n" * 15)
    assert officer.page.locator("mark[tabindex], li[tabindex]").count() == 0


def test_the_least_certain_value_comes_first(visit, plain):
    text = "메일 a@example.com, 010-2345-6789, 주민등록번호 900101-1234568, 서버 10.20.30.40"
    [found] = Deidentifier().analyze_many([text])
    expected = [text[each.start : each.end] for each in sorted(found, key=lambda s: s.score)]
    assert expected != [text[each.start : each.end] for each in found]
    expect(visit(plain, text)["groups"].locator(".value")).to_have_text(expected)


def test_a_region_stays_under_a_policy_that_keeps_regions_unless_it_is_hidden(visit, plain):
    officer = visit(plain, "주소: 부산광역시 해운대구")
    officer["policy"].select_option("disclosure")
    expect(officer["notes"]).to_contain_text("이 방식이 남기는 값: 부산광역시")
    expect(officer.result).to_have_text("주소: 부산광역시 해운대구")
    officer.group("부산").click()
    officer["show-all"].click()
    expect(officer.result).to_contain_text("주소: ■■■")


@pytest.fixture
def corrected(visit, plain):
    officer = visit(plain, '🎉 a@example.com, 010-2345-6789, 암구호는 별: "달" #해')
    officer.leave_visible("a@example.com")
    officer.add('별: "달" #해', "SECRET")
    officer.wait()
    return officer


def saved(officer, button, folder):
    officer[button].click()
    expect(officer["question"]).to_contain_text("개인정보가 그대로 들어 있습니다")
    name, data = officer.download("question-yes")
    (folder / name).write_bytes(data)
    return folder / name


def test_corrections_are_saved_as_a_policy_and_as_gold(corrected, tmp_path):
    text, shown = corrected["text"].input_value(), corrected.result.text_content()
    assert shown == "🎉 a@example.com, <PHONE_NUMBER>, 암구호는 <SECRET>"
    assert Deidentifier(saved(corrected, "save-lists", tmp_path)).anonymize(text).text == shown
    [gold] = read_gold(saved(corrected, "save-gold", tmp_path))
    assert [(gold.text[s.start : s.end], s.entity_type) for s in gold.spans] == [
        ("010-2345-6789", "PHONE_NUMBER"),
        ('별: "달" #해', "SECRET"),
    ]


def test_an_example_a_reload_and_going_back_ask_first(visit, plain):
    officer = visit(plain)
    officer["text"].click()
    officer.page.keyboard.insert_text(TEXT)
    officer["examples"].get_by_role("button").first.click()
    officer["question-no"].click()
    for leave in ("location.reload()", "history.back()"):
        with officer.page.expect_event("dialog") as asked:
            officer.page.evaluate(f"setTimeout(() => {leave})")
        assert asked.value.type == "beforeunload"
        asked.value.dismiss()
    expect(officer.result).to_have_text(HIDDEN)

    first, *others = officer["examples"].get_by_role("button").all()
    first.click()
    officer["question-yes"].click()
    for button in others:
        button.click()
        expect(officer.result.locator("mark").first).to_be_visible()
    expect(officer["text"]).not_to_have_value(TEXT)


def test_text_stays_text_and_emoji_shift_nothing(visit, plain):
    text = '👨‍👩‍👧 <img src=x onerror="document.title=1"> &amp; 010-2345-6789 🎉 </div><b>a@example.com'
    officer = visit(plain, text)
    expect(officer.result.locator("[data-type=EMAIL_ADDRESS]")).to_have_text("<EMAIL_ADDRESS>")
    expect(officer["highlighted"].locator("[data-type=PHONE_NUMBER]")).to_have_text("010-2345-6789")
    assert officer["highlighted"].text_content() == text
    assert officer.page.locator("main img, .text b").count() == 0


def test_it_fits_a_phone(visit, plain):
    phone = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
    officer = visit(plain, TEXT, **phone)
    officer.group("010").tap()
    officer["show-all"].tap()
    assert officer.approved_text() == "<PERSON> 고객님이 010-2345-6789로 연락했습니다."
    assert officer.page.evaluate("document.documentElement.scrollWidth") == 360
