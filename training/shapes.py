"""Made-up values that have a shape: numbers, dates, e-mail addresses, passwords."""

import string
from random import Random

_SHAPES = {
    "phone": ["010-####-####"] * 4
    + ["010########", "010 #### ####", "02-###-####", "031-###-####", "05#-####-####"],
    "rrn": ["8#0#1#-1######", "9#0#2#-2######", "0#110#-3######", "7#0#1#-2******"],
    "frn": ["8#0#1#-5######", "9#0#2#-6######"],
    "account": ["110-###-######", "######-##-######", "1002-###-######", "3333-##-#######"],
    "card": ["4###-####-####-####", "5### #### #### ####", "9###-####-####-####"],
    "plate": ["##가####", "###너 ####", "## 도 ####", "서울##바####", "###허####", "##수 ####"],
    "passport": ["M########", "M###@####", "S########"],
    "license": ["1#-##-######-##", "경기 0#-######-##", "부산 1#-######-##"],
    "brn": ["###-8#-#####", "###-##-#####"],
    "ip": ["192.168.#.##", "10.##.#.1##", "203.0.113.##"],
    "postal": ["0####", "1####", "4####"],
    "code": ["202#-#####", "@@-202#0#1#-###", "@@@#######", "202#0#1#####", "@##-####"],
}
_DOMAINS = ["naver.com", "gmail.com", "daum.net", "hanmail.net", "kakao.com", "example.co.kr"]
_COUNTRIES = (
    "한국 한국 미국 미국 일본 중국 영국 프랑스 독일 베트남 태국 호주 캐나다 인도 이탈리아 러시아"
)
_DATE_SPELLINGS = [
    *["{y}년 {m}월 {d}일"] * 4,
    *["{yy:02}년 {m}월 {d}일"] * 3,
    "{y}년 {m:02}월 {d:02}일",
    "{y}-{m:02}-{d:02}",
    "{y}.{m:02}.{d:02}",
    "{y}. {m}. {d}",
    "{y}/{m:02}/{d:02}",
    "{yy:02}{m:02}{d:02}",
    "{y}{m:02}{d:02}",
]
SHAPED_KINDS = frozenset([*_SHAPES, "email", "url", "date", "origin"])


def shaped_value(kind: str, handle: str, random: Random) -> str:
    """A value of one of `SHAPED_KINDS`; `handle` is a login id to build addresses from."""
    if kind == "date":
        return birth_date(random)
    if kind == "origin":
        return random.choice(_COUNTRIES.split())
    if kind == "email":
        return f"{handle}@{random.choice(_DOMAINS)}"
    if kind == "url":
        word = "".join(filter(str.isalpha, handle)).lower()
        return random.choice(
            [f"https://www.{word}.com", f"http://{word}.co.kr/view/{random.randrange(999)}"]
        )
    alphabets = {"#": string.digits, "@": string.ascii_uppercase}
    return "".join(random.choice(alphabets.get(c, c)) for c in random.choice(_SHAPES[kind]))


def birth_date(random: Random) -> str:
    year = random.randint(1935, 2020)
    return random.choice(_DATE_SPELLINGS).format(
        y=year, yy=year % 100, m=random.randint(1, 12), d=random.randint(1, 28)
    )


def with_other_digits(value: str, random: Random) -> str:
    return "".join(random.choice("123456789") if c in "123456789" else c for c in value)
