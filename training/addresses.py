"""Made-up addresses from real district and road names."""

import csv
import re
from pathlib import Path
from random import Random

_NEWER_NAME = {"광주광역시": "전남광주통합특별시", "전라남도": "전남광주통합특별시"}
_OLDER_NAME = {"강원특별자치도": "강원도", "전북특별자치도": "전라북도"}
_BUILDING_ENDINGS = ["", "", "아파트", "아파트", " 아파트", "빌라", "오피스텔", "빌딩", "타워"]


def _short_province(name: str) -> str:
    return name[0] + name[2] if re.fullmatch("..[남북]도", name) else name[:2]


class Addresses:
    def __init__(self, gazetteers: Path) -> None:
        with (gazetteers / "public-place-addresses.tsv").open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file, delimiter="\t"))
        self.schools = [row["name"] for row in rows if row["kind"] == "school"]
        self._streets = [
            found[1].split()
            for row in rows
            for column in ("road_address", "lot_address")
            if (found := re.match(r"((?:[가-힣]\w+ ){2,4}?\w+[로길동리가]) \d", row[column] or ""))
        ]
        names = (gazetteers / "building-names.txt").read_text(encoding="utf-8").split()
        self.buildings = [name for name in names if re.match("[가-힣]{3}", name) and len(name) < 10]
        self._towns = sorted({s[-1] for s in self._streets if s[-1].endswith("동")})

    def place(self, random: Random) -> str:
        parts = random.choice(self._streets)
        part = random.choice(parts[1:-1] or parts[:1])
        bare = part[:-1] if len(part) > 2 else part
        return random.choice([part, bare, bare, f"{bare}역", random.choice(self._towns)])

    def building(self, random: Random) -> str:
        return random.choice(self.buildings).removesuffix("아파트") + random.choice(
            _BUILDING_ENDINGS
        )

    def address(self, random: Random, *, whole: bool) -> str:
        province, *parts = random.choice(self._streets)
        short = _short_province(province)
        province = random.choice(
            [
                *[province] * 3,
                short,
                f"{short}시" if province.endswith("시") else short,
                _NEWER_NAME.get(province) or _OLDER_NAME.get(province, province),
            ]
        )
        parts = [province, *parts]
        if random.random() < (0.15 if whole else 0.8):
            parts = parts[random.randrange(1, len(parts)) :]
        is_road = parts[-1].endswith(("로", "길"))
        if parts[-1].endswith("로") and random.random() < 0.2:
            parts[-1] += f"{random.choice(['', ' '])}{random.randint(1, 99)}"
            parts[-1] += random.choice(["길", "번길"])
        number = str(random.randint(1, random.choice([60, 400, 1200])))
        if random.random() < (0.25 if is_road else 0.7):
            number += f"-{random.randint(1, 40)}"
        if not is_road and random.random() < 0.3:
            number += "번지"
        address = " ".join([*parts, number])
        if random.random() < 0.55:
            address += random.choice([", ", " "]) + self._unit(random)
        if is_road and random.random() < 0.08:
            inside = random.choice(self._towns) + random.choice(["", f", {self.building(random)}"])
            address += f"{random.choice(['', ' '])}({inside})"
        return address

    def _unit(self, random: Random) -> str:
        door = f"{random.randint(1, 22)}0{random.randint(1, 8)}호"
        block = f"{random.randint(1, 5)}{random.randint(1, 15):02}동 {door}"
        unit = random.choice([door, block, block, f"{random.randint(1, 20)}층"])
        return f"{self.building(random)} {unit}" if random.random() < 0.45 else unit
