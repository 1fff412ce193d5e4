"""Fresh slot values, from the gazetteers and from the values that our own text holds."""

import csv
import re
from collections.abc import Callable, Iterable, Mapping
from itertools import accumulate, pairwise
from pathlib import Path
from random import Random

from presidio_ko.korean.hangul import final_class, is_syllable
from training.addresses import Addresses
from training.shapes import birth_date, with_other_digits

_LISTS = Path(__file__).parent / "values"
_TWO_SYLLABLE_SURNAMES = ["남궁", "황보", "제갈", "선우", "독고", "사공", "서문"]
# A slot now and then takes a neighbouring kind, which the same sentence could hold.
_NEIGHBOURS = {
    "name": ["foreign", "given"],
    "given": ["nick", "nick", "name", "foreign"],
    "nick": ["given", "name"],
    "company": ["club"],
    "club": ["company"],
    "place": ["shop"],
}
# New names of these kinds are cut from two known ones, so that only context can tell them.
_SPLICED_KINDS = {"club", "company", "shop", "nick", "userid", "secret"}
_ROMAN_SURNAMES = "Kim Lee Park Choi Jung Kang Cho Yoon Jang Lim Han Oh Seo Shin Kwon Song Ryu"
_ROMAN_SYLLABLES = "min ji seo hyun young soo jun eun woo ho yeon jae sung hee jin hye tae kyu won"


class _Weighted:
    def __init__(self, paths: Iterable[Path], name: str, weight: str, power: float) -> None:
        rows = [row for path in paths for row in csv.DictReader(_lines(path))]
        self._names = [row[name] for row in rows]
        self._by_weight = [row[name] for row in sorted(rows, key=lambda row: -float(row[weight]))]
        # The power flattens the census, so that rare names are seen too.
        self._totals = list(accumulate(float(row[weight]) ** power for row in rows))

    def commonest(self, count: int) -> list[str]:
        return list(dict.fromkeys(self._by_weight))[:count]

    def __call__(self, random: Random) -> str:
        return random.choices(self._names, cum_weights=self._totals)[0]


def _lines(path: Path) -> list[str]:
    return [line.strip() for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]


class Values:
    def __init__(self, data: Path, written: Mapping[str, Iterable[str]]) -> None:
        gazetteers = data / "gazetteers"
        pools = {kind: set(values) for kind, values in written.items()}
        for path in _LISTS.glob("*.txt"):
            pools.setdefault(path.stem, set()).update(_lines(path))
        self.pools = {kind: sorted(values) for kind, values in pools.items()}
        self._addresses = Addresses(gazetteers)
        self._surname = _Weighted([gazetteers / "surnames-2015.csv"], "surname", "count", 0.55)
        self._given = _Weighted(sorted(gazetteers.glob("given-names-*")), "name", "weight", 0.6)
        # Common nouns to make up names from. The corpus sets them once it knows the lexicon.
        self.nouns = self.pools["term"]
        self._famous = _lines(gazetteers / "person-names.txt")
        # For each kind, a generator and the share of draws that it serves.
        self._generators: dict[str, tuple[Callable[[Random], str], float]] = {
            "name": (self._full_name, 0.9),
            "given": (self._given, 0.5),
            "surname": (self._surname, 1),
            "roman": (_romanized, 0.4),
            "login": (_login, 0.8),
            "hanja": (self._hanja, 0.8),
            "foreign": (self._foreign, 0.5),
            "nick": (self._nickname, 0.2),
            "club": (self._compound, 0.15),
            "company": (self._compound, 0.08),
            "address": (lambda random: self._addresses.address(random, whole=False), 0.8),
            "place": (self._addresses.place, 0.3),
            "shop": (self._branch_or_building, 0.2),
            "school": (lambda random: random.choice(self._addresses.schools), 0.2),
            "birth": (birth_date, 0.8),
        }

    def known_names(self) -> set[str]:
        return {*self._famous, *self._given.commonest(3000)}

    def given_names_by_rank(self) -> list[str]:
        """Two-syllable given names, joined into five strings from the rarest to the commonest."""
        ranked = [name for name in self._given.commonest(20000) if len(name) == 2]
        # The register covers recent births only, so our own older names count as fairly common.
        ranked = list(dict.fromkeys([*ranked[:1500], *self.pools["given"], *ranked]))
        ranked = [name for name in ranked if len(name) == 2]
        cuts = pairwise([len(ranked), 10000, 5000, 1500, 400, 0])
        return ["".join(sorted(ranked[start:end])) for end, start in cuts]

    def whole_address(self, random: Random) -> str:
        return self._addresses.address(random, whole=True)

    def draw(self, kind: str, random: Random) -> str:
        generator, share = self._generators.get(kind, (None, 0))
        if generator and random.random() < share:
            return generator(random)
        value = random.choice(self.pools[kind])
        if kind in _SPLICED_KINDS and random.random() < 0.3:
            other = random.choice(self.pools[kind])
            value = value[: (len(value) + 1) // 2] + other[len(other) // 2 :]
            value = re.sub(r"\(주\)|[()]", "", " ".join(value.split())) or other
        return with_other_digits(value, random) if kind in ("userid", "secret", "abroad") else value

    def replace(self, kind: str, value: str, random: Random) -> str:
        """Another value that the particle after `value` still agrees with."""
        if kind in ("age", "salary", "position", "sensitive") and random.random() < 0.6:
            return value
        if kind in _NEIGHBOURS and random.random() < 0.12:
            kind = random.choice(_NEIGHBOURS[kind])
        if kind in ("name", "hanja") and (gap := re.fullmatch(r".(\s+).(?:\1.)*", value)):
            return gap[1].join(self.draw(kind, random))
        if kind in ("given", "surname", "foreign") and not is_syllable(value[0]):
            return value
        if kind == "roman":
            return self._roman_like(value, random)
        return self.agreeing(kind, value, random)

    def agreeing(self, kind: str, value: str, random: Random) -> str:
        """A value of just this kind whose last sound is like that of `value`."""
        wanted = final_class(value)
        for _ in range(40):
            candidate = self.draw(kind, random)
            if wanted is None or final_class(candidate) in (wanted, None):
                return candidate
        return value

    def _full_name(self, random: Random) -> str:
        roll = random.random()
        surname = random.choice(_TWO_SYLLABLE_SURNAMES) if roll < 0.03 else self._surname(random)
        given = self.draw("given", random)
        return surname + (given[-1] if roll > 0.95 else given)

    def _hanja(self, random: Random) -> str:
        first, second, third = random.choices(self.pools["hanja"], k=3)
        return first[0] + second[-2] + third[-1]

    def _foreign(self, random: Random) -> str:
        family = random.choice(self._famous)
        if len(family) < 4 and random.random() < 0.7:
            return self._foreign(random)
        given = random.choice(self.pools["foreign"]).split()[0]
        return random.choice([family, family, f"{given} {family}", given + family])

    def _roman_like(self, value: str, random: Random) -> str:
        """A name in Latin letters, in the case of `value`, and one word if that is."""
        name = self.draw("roman", random)
        name = name if " " in value else random.choice(name.replace(",", "").split())
        return name.lower() if value.islower() else name.upper() if value.isupper() else name

    def _compound(self, random: Random) -> str:
        return "".join(random.choices(self.nouns, k=2))

    def _nickname(self, random: Random) -> str:
        """Friends make nicknames from a syllable of the name."""
        name = self._full_name(random)
        other = random.choice(self.pools["nick"])
        return random.choice([name[0] + other[-2:], other[0] + name[-1], name[-2] + other[-1]])

    def _branch_or_building(self, random: Random) -> str:
        if random.random() < 0.4:
            return self._addresses.building(random)
        shop = random.choice(self.pools["shop"]).split()[0]
        return f"{shop} {self._addresses.place(random)}점"


def _login(random: Random) -> str:
    words = re.findall("[a-z]+", _romanized(random).lower())
    if random.random() < 0.3:
        words[0] = words[0][0]
    return random.choice(["", "", ".", "_", "-"]).join(words) + random.choice(["", "", "", "92"])


def _romanized(random: Random) -> str:
    surname = random.choice(_ROMAN_SURNAMES.split())
    given = random.choice(["", "", "-", " "]).join(random.sample(_ROMAN_SYLLABLES.split(), 2))
    given = given.title() if " " in given else given.capitalize()
    name = random.choice([f"{given} {surname}", f"{surname} {given}", f"{surname}, {given}"])
    return name.upper() if random.random() < 0.25 else name
