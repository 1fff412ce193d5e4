"""Check that ten times the text costs about ten times the time, whatever the text is made of.

    python benchmarks/scaling.py [--size CHARACTERS] [--rules-only] [INPUT ...]

Exits with 1 if a ratio is over the limit. Times are CPU time, the best of several runs.
"""

import argparse
import sys
import time

from presidio_ko.recognizers.base import FoldingRecognizer
from presidio_ko.recognizers.combined import KoreanPiiRecognizer
from presidio_ko.recognizers.rules import KoreanRulesRecognizer

LIMIT = 12
# Each input is an opening, then a piece repeated to the length wanted.
INPUTS = {
    "prose": ("", "회의는 다음 주 화요일에 열리고 자료는 미리 공유합니다. "),
    "findings": ("", "성명: 홍길동 010-2345-6789 a@example.com 서울 중구 새솔로 12, 3층\n"),
    "unspaced": ("", "서울중구새솔로12가온빌라201호로보내고01023456789로전화줘"),
    "hangul": ("", "가"),
    "digits": ("", "1234567890"),
    "spaced-digits": ("", "010 2345 6789 "),
    "single-digits": ("", "1 "),
    "dashed-digits": ("", "12-"),
    "dotted-digits": ("", "1."),
    "spoken-digits": ("", "공일공 이삼사오 "),
    "punctuation": ("", "a.b-c_d+e%"),
    "at-signs": ("", "a.b@"),
    "colons": ("", "a1:"),
    "stars": ("", "김*1*"),
    "brackets": ("", "(a,"),
    "spaces": ("성명: 홍길동", " "),
    "labels": ("", "주소:비밀번호=계좌"),
    "keys": ("", "password=token=ci=id="),
    "roads": ("", "로1길1동1호"),
    "url": ("https://example.com/", "가나/a=(b)&"),
    "names": ("", "담당자: 김민수(이름: 박서연), "),
    "table": ("이름,사번,연락처\n", "김민수,A1234,01023456789\n"),
    "wide-table": ("\n", '이름,"'),
    "sql": ("INSERT INTO t (name, tel) VALUES ", "('김민수', '01023456789'), "),
    "misread": ("", "O1O-l2 "),
    "decorated": ("", "12♥3 하고 "),
    "turns": ("", "고객: 공일공\n상담사: 네\n"),
    "questions": ("", "성함과 주소는요?\n"),
    "escapes": ("", "\\u0031%22\\-"),
    "foreign": ("", "1 Aa St, A<<"),
    "open-sql": ("", "(name) values (a("),
}


def seconds(recognizer: FoldingRecognizer, texts: list[str]) -> float:
    started = time.process_time()
    for text in texts:
        recognizer.detect([text])
    return (time.process_time() - started) / len(texts)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help=", ".join(INPUTS))
    parser.add_argument("--size", type=int, default=5000, help="characters in the short text")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--rules-only", action="store_true", help="leave the model out")
    options = parser.parse_args()
    if unknown := set(options.inputs) - set(INPUTS):
        parser.error(f"unknown input: {', '.join(sorted(unknown))}")
    kind = KoreanRulesRecognizer if options.rules_only else KoreanPiiRecognizer
    recognizer = kind(supported_entities="all")
    worst = 0.0
    print(f"{'input':<15}{'1x, ms':>10}{'10x, ms':>10}{'ratio':>7}")
    for name in options.inputs or INPUTS:
        opening, piece = INPUTS[name]
        count = max(1, options.size // len(piece))
        short, long = (
            min(seconds(recognizer, texts) for _ in range(options.repeats))
            for texts in ([opening + piece * count] * 3, [opening + piece * count * 10])
        )
        worst = max(worst, long / short)
        print(
            f"{name:<15}{short * 1000:>10.1f}{long * 1000:>10.1f}{long / short:>7.1f}", flush=True
        )
    return int(worst > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
