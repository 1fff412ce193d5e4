"""A made-up organization: its people, their documents, and an imperfect directory."""

import csv
from dataclasses import dataclass
from pathlib import Path
from random import Random

from presidio_ko import Span

TEAM_SIZES = (2, 4, 8, 16)
DIVISIONS = {
    "기술본부": ("플랫폼개발팀", "정보보안팀", "품질검증팀", "데이터분석팀"),
    "경영본부": ("인사팀", "재무회계팀", "법무팀", "총무팀"),
    "사업본부": ("국내영업팀", "해외수출팀", "마케팅팀", "고객상담팀"),
    "생산본부": ("구매팀", "물류팀", "설비보전팀", "안전환경팀"),
}
RANKS = ("사원", "대리", "과장", "부장")
PROJECTS = ("오로라", "은하수", "나침반", "등대", "돌고래", "무지개", "소나무", "징검다리")
DOCUMENTS_EACH = 2
# Of 120 people, 5% each.
NAMESAKE_PAIRS, MISSING, STALE = 3, 6, 6

_SURNAMES = "김이박최정강조윤장임한오서신권황안송류홍"
_FIRST_SYLLABLES, _LAST_SYLLABLES = "민서지하도예수시유태재성현은승", "준윤우연호진훈영원빈희아"
_TEMPLATES = (
    "{name} {rank}이(가) {project} 프로젝트의 배포 일정을 확인했습니다. 티켓은 {ticket}입니다.",
    "{project} 프로젝트 회의에서 {name} {rank}이(가) 진행 상황을 보고했습니다. 티켓 {ticket} 참고.",
    "티켓 {ticket} 건은 {name} {rank}에게 배정되었습니다. {project} 프로젝트의 점검 작업입니다.",
    "{project} 프로젝트의 결과 보고서는 {name} {rank}이(가) 검토합니다. 관련 티켓: {ticket}",
)


@dataclass(frozen=True, eq=False)
class Person:
    name: str
    team: str
    division: str
    rank: str
    project: str


@dataclass(frozen=True)
class Document:
    id: str
    text: str
    person: Person
    ticket: str

    @property
    def gold_name(self) -> Span:
        start = self.text.index(self.person.name)
        return Span(start, start + len(self.person.name), "PERSON", 1.0)


class Organization:
    def __init__(self, seed: str) -> None:
        random = Random(seed)
        seats = [
            (team, division)
            for division, teams in DIVISIONS.items()
            for team, size in zip(teams, random.sample(TEAM_SIZES, len(teams)), strict=True)
            for _ in range(size)
        ]
        self.people = [
            Person(name, team, division, random.choice(RANKS), random.choice(PROJECTS))
            for name, (team, division) in zip(_names(random, len(seats)), seats, strict=True)
        ]
        flawed = random.sample(self.people, MISSING + STALE)
        self._missing, self._stale = flawed[:MISSING], flawed[MISSING:]
        subjects = random.sample(self.people * DOCUMENTS_EACH, len(self.people) * DOCUMENTS_EACH)
        tickets = random.sample(range(10**7), len(subjects))
        self.documents = [
            _document(f"d{number}", person, f"REF{ticket:07}", random)
            for number, (person, ticket) in enumerate(zip(subjects, tickets, strict=True))
        ]

    def write_directory(self, path: Path) -> None:
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["name", "team", "division", "valid_until"])
            for person in self.people:
                if person not in self._missing:
                    until = "2020-12-31" if person in self._stale else ""
                    writer.writerow([person.name, person.team, person.division, until])

    def relevant_ids(self) -> dict[tuple[str, str], set[str]]:
        """The documents of each team and project that have any."""
        ids: dict[tuple[str, str], set[str]] = {}
        for each in self.documents:
            ids.setdefault((each.person.team, each.person.project), set()).add(each.id)
        return ids


def _names(random: Random, count: int) -> list[str]:
    possible = [a + b + c for a in _SURNAMES for b in _FIRST_SYLLABLES for c in _LAST_SYLLABLES]
    distinct = random.sample(possible, count - NAMESAKE_PAIRS)
    return random.sample(distinct + distinct[:NAMESAKE_PAIRS], count)


def _document(document_id: str, person: Person, ticket: str, random: Random) -> Document:
    text = random.choice(_TEMPLATES).format(ticket=ticket, **vars(person))
    text = text.replace("이(가)", "가" if person.rank == "대리" else "이")
    return Document(document_id, text, person, ticket)
