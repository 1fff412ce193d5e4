"""Who is who in a conversation: 김민준, 민준 씨 and 김 과장 can be one person."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from presidio_ko.korean.name_parts import NameParts, parts_of

FULL_NAME, GIVEN_NAME, SURNAME = FORMS = ("성명", "이름", "성")
# Among more people of one surname, as in a roster, a rank singles nobody out.
_CROWD = 50


@dataclass(eq=False, repr=False)
class Person:
    #: The form by which the person first became known. Its stand-in has no suffix.
    first_form: str
    ranks: set[str] = field(default_factory=set)


class People:
    """Links a part of a name to a full name, where only one person fits.

    A wrong link tells the model that two people are one, so a doubtful part is a person of its own.
    Names are given in their canonical spelling, each with the rank that follows it, or "".
    """

    def __init__(self) -> None:
        self._by_name: dict[str, Person] = {}
        #: The people with a full name, under each of its two parts.
        self._by_part: defaultdict[NameParts, list[Person]] = defaultdict(list)
        #: People who are known by only a given name, or by only a surname and a rank.
        self._without_full_name: dict[tuple[NameParts, str], Person] = {}

    def introduce(self, mentions: Iterable[tuple[str, str]]) -> None:
        """Take note of the full names in one text, before any mention in it is identified."""
        ranks: defaultdict[str, set[str]] = defaultdict(set)
        for name, rank in mentions:
            if all(parts_of(name)):
                ranks[name].update(filter(None, [rank]))
        new = {
            name: _earlier_keys(name, ranks[name]) for name in ranks if name not in self._by_name
        }
        claims = Counter(key for keys in new.values() for key in keys)
        for name, keys in new.items():
            earlier = [key for key in keys if key in self._without_full_name and claims[key] == 1]
            # If others already had this part, the earlier mention may have meant one of them.
            earlier = [key for key in earlier if not self._fitting(*key)]
            person = self._without_full_name.pop(earlier[0]) if earlier else Person(FULL_NAME)
            self._by_name[name] = person
            surname, given = parts_of(name)
            self._by_part[NameParts(surname, "")].append(person)
            self._by_part[NameParts("", given)].append(person)
        for name, each in ranks.items():
            self._by_name[name].ranks |= each

    def identify(self, name: str, rank: str) -> tuple[Person, str]:
        """The person that `name` means, and the suffix that tells this form from the first."""
        parts = parts_of(name)
        if all(parts) or not any(parts):
            person, form = self._by_name.setdefault(name, Person(FULL_NAME)), FULL_NAME
        else:
            form = SURNAME if parts.surname else GIVEN_NAME
            # 김 과장 and 김 대리 are two people, but 민준 씨 and 민준 과장 are one.
            key = (parts, rank if parts.surname else "")
            fitting = self._fitting(*key)
            if len(fitting) == 1 and key not in self._without_full_name:
                person = fitting[0]
                person.ranks.update(filter(None, [rank]))
            else:
                person = self._without_full_name.setdefault(key, Person(form))
        return person, "" if form == person.first_form else form

    def _fitting(self, part: NameParts, rank: str) -> list[Person]:
        """The people whom `part` and `rank` fit. One who is known by that rank fits best."""
        people = self._by_part.get(part, [])
        if not rank or len(people) > _CROWD:
            return people
        holders = [each for each in people if rank in each.ranks]
        return holders or [each for each in people if not each.ranks]


def _earlier_keys(name: str, ranks: set[str]) -> list[tuple[NameParts, str]]:
    """How a person may have been called before the full name came. A surname needs the rank."""
    surname, given = parts_of(name)
    return [(NameParts("", given), ""), *((NameParts(surname, ""), rank) for rank in sorted(ranks))]
