"""Made-up tables, lists and forms, where a value has neighbours but no sentence."""

import re
from collections.abc import Sequence
from random import Random

from presidio_ko.ner.learning.samples import Piece, Sample
from training.open_labels import possible_entities
from training.templates import fill
from training.values import Values

_HEADERS = {
    "name": "성명 이름 성명 담당자 고객명 환자명 신청인 작성자 대표자 수령인 예금주 학생 name",
    "roman": "영문명 Name 영문성명 Author",
    "hanja": "한자 성명(한자) 姓名",
    "team": "부서 소속 부서명 담당부서",
    "company": "회사명 업체명 소속 상호 근무처",
    "agency": "기관 기관명 소속 주관",
    "school": "학교 학교명 출신교",
    "position": "직위 직급 직책 담당자 담당",
    "address": "주소 소재지 거주지 배송지",
    "phone": "연락처 전화번호 휴대폰",
    "birth": "생년월일 생일",
    "email": "이메일 E-mail",
    "code": "번호 관리번호 접수번호",
    "word": "품명 구분 비고 항목 내용 용어 분야 규격 명칭 과목 업무 상태 종류 품목 설명 담당업무",
    "note": "비고 메모 특이사항 내용",
    "english": "품명 영문 모델명 용어 Item 영문명 제품명",
    "number": "수량 연번 금액 점수 No 단가",
}
_COLUMN_KINDS = [*_HEADERS, *["name"] * 4, *["word"] * 8, "number", "english", "position"]
_FORMATS = "YYYYMMDD NN.NNNN XXX-XXXX HHMM VARCHAR(20) N/A Y/N JSON String NULL pageNo resultCode"
_SIGNERS = """신청인 신청자 동의자 동의인 보호자 확인자 서약자 작성자 검토자 승인자 추천인
    제출자 위임자 수임자 임대인 임차인 보증인 담임 지도교사 학부모
    대표자 인수자 인계자 입회자 점검자 성명 한글 한자"""
_CELL_SEPARATORS = ["\t", "\t", "\t", "\n", "\n", " | ", "   ", ",", " ", " / "]
_BULLETS = ["", "", "", "1. ", "가. ", "- ", "○ ", "□ ", "① ", "(2) ", "※ ", "ㅇ ", "Ⅱ. "]
_LIST_SEPARATORS = [", ", ", ", "·", " ", "\n", "/", ","]


class Tables:
    def __init__(self, values: Values, nouns: Sequence[str], everyday: Sequence[str]) -> None:
        """`nouns` are common nouns, rare ones too; `everyday` are words that are often used."""
        self._values = values
        self._words = [nouns, nouns, everyday, values.pools["term"]]

    def table(self, random: Random) -> Sample:
        kinds = random.choices(_COLUMN_KINDS, k=random.randint(2, 5))
        header = [self._header(kind, random) for kind in kinds]
        rows = [[self._cell(kind, random) for kind in kinds] for _ in range(random.randint(1, 4))]
        separator, layout = random.choice(_CELL_SEPARATORS), random.random()
        if layout < 0.25:
            rows = [list(pair) for pair in zip(header, rows[0], strict=True)]
            separator = random.choice([separator, ": ", " : "])
        elif layout < 0.75:
            rows.insert(0, header)
        return Sample(_joined([_joined(row, separator) for row in rows], "\n"))

    def listing(self, random: Random) -> Sample:
        kind = random.choice(["name", "name", "word", "word", "word", "english", "foreign"])
        items = [self._cell(kind, random) for _ in range(random.randint(2, 7))]
        return Sample(_joined(items, random.choice(_LIST_SEPARATORS)))

    def lone_cell(self, random: Random) -> Sample:
        kind = random.choice(_COLUMN_KINDS)
        if random.random() < 0.1:
            return Sample([Piece(_spaced(random.choice(_HEADERS[kind].split()), 0.6, random))])
        bullet = random.choice(_BULLETS) if kind in ("word", "english") else ""
        return Sample([Piece(bullet), *self._cell(kind, random)])

    def signature(self, random: Random) -> Sample:
        """The foot of a form, signed or blank."""
        pieces = [Piece(random.choice(["", "", "년    월    일\n", "위와 같이 확인합니다.\n"]))]
        for _ in range(random.randint(1, 3)):
            role = _spaced(random.choice(_SIGNERS.split()), 0.5, random)
            pieces.append(Piece(role + random.choice([" : ", ": ", "   ", "\n", " "])))
            if random.random() < 0.4:
                pieces += self._cell("name", random)
            pieces.append(
                Piece(random.choice(["   (인)\n", " (서명)\n", "\n", "\n(서명 또는 인)\n"]))
            )
        return Sample(pieces)

    def _header(self, kind: str, random: Random) -> list[Piece]:
        return [Piece(_spaced(random.choice(_HEADERS[kind].split()), 0.15, random))]

    def _cell(self, kind: str, random: Random) -> list[Piece]:
        if kind == "note":
            parts = random.sample(["name", "word", "word"], random.randint(2, 3))
            return _joined([self._cell(part, random) for part in parts], " ")
        if kind == "number":
            return [Piece(f"{random.randrange(10 ** random.randint(1, 6)):{random.choice(',d')}}")]
        if kind == "english" and random.random() < 0.15:
            return [Piece(random.choice(_FORMATS.split()))]
        if kind == "english":
            term = random.choice(self._values.pools["english"])
            return [Piece(random.choice([term, term, term.lower(), term.upper()]))]
        if kind == "word":
            count = random.choice([1, 1, 1, 2])
            words = " ".join(random.choice(random.choice(self._words)) for _ in range(count))
            return [Piece(_spaced(words, 0.08, random), None, possible_entities(words))]
        pieces = fill(f"{{{kind}}}", self._values, random).pieces
        if kind == "name":
            return [piece._replace(text=_spaced(piece.text, 0.1, random)) for piece in pieces]
        return pieces


def _spaced(word: str, chance: float, random: Random) -> str:
    """Forms stretch a word to the width of its box, or write it down a column."""
    if random.random() < chance and re.fullmatch("[가-힣]{2,5}", word):
        return random.choice([" ", " ", " ", " ", "  ", "\n"]).join(word)
    return word


def _joined(cells: list[list[Piece]], separator: str) -> list[Piece]:
    return [piece for cell in cells for piece in [*cell, Piece(separator)]][:-1]
