"""Each way of hiding names, scored by a team's searches and by an attacker's guesses."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.departments.organization import DIVISIONS, Organization, Person
from presidio_ko import Deidentifier, Policy, SearchIndex
from presidio_ko.evaluation.retrieval import K, recall
from presidio_ko.results import AnonymizedText

MIN_GROUP_SIZE = 5
MASKED, IN_TEXT = "Names masked", "Team in the text"
AS_FILTER = "Masked, team as metadata filter"
LARGE_UNITS = f"Team or division, `min_group_size: {MIN_GROUP_SIZE}`"
_LARGE_UNITS_RULE = {
    "type": "department",
    "level": ["team", "division"],
    "min_group_size": MIN_GROUP_SIZE,
}
POLICIES: dict[str, str | Policy] = {
    MASKED: "placeholder",
    IN_TEXT: "department",
    AS_FILTER: "search",
    LARGE_UNITS: Policy(operators={"PERSON": _LARGE_UNITS_RULE}),
}


@dataclass
class Scores:
    #: One for each query.
    recalls: list[float] = field(default_factory=list)
    #: One for each document: the chance that the attacker picks its person.
    chances: list[float] = field(default_factory=list)
    chances_with_metadata: list[float] = field(default_factory=list)
    names_left: int = 0
    tickets_masked: int = 0


def run(
    organizations: Sequence[Organization], *, gold: bool, model: str | None = None
) -> dict[str, Scores]:
    scores: dict[str, Scores] = defaultdict(Scores)
    for organization in organizations:
        documents = organization.documents
        texts, ids = [each.text for each in documents], [each.id for each in documents]
        with TemporaryDirectory() as folder:
            organization.write_directory(path := Path(folder, "staff.csv"))
            detector = Deidentifier(directory=path, model=model)
        findings = (
            [[each.gold_name] for each in documents] if gold else list(detector.analyze_many(texts))
        )
        for name, policy in POLICIES.items():
            deid = Deidentifier(policy, directory=detector.directory)
            _score(organization, deid.apply_many(texts, findings, document_ids=ids), scores[name])
    return scores


def _score(organization: Organization, results: list[AnonymizedText], scores: Scores) -> None:
    index, everything = SearchIndex(results), [each.id for each in organization.documents]
    has_filter = "team" in results[0].metadata
    division_of = {team: division for division, teams in DIVISIONS.items() for team in teams}
    for (team, project), relevant in organization.relevant_ids().items():
        # The same words for every policy. The division helps only where it stands in the text.
        query = f"{division_of[team]} {team} {project} 프로젝트"
        filters = {"team": team} if has_filter else None
        hits = index.search(query, allowed_ids=everything, filters=filters, k=K)
        scores.recalls.append(recall(hits, relevant))
    for document, result in zip(organization.documents, results, strict=True):
        with_metadata = " ".join([result.text, *result.metadata.get("team", [])])
        scores.chances.append(chance(document.person, result.text, organization.people))
        scores.chances_with_metadata.append(
            chance(document.person, with_metadata, organization.people)
        )
        scores.names_left += document.person.name[1:] in result.text
        scores.tickets_masked += document.ticket not in result.text


def chance(person: Person, visible: str, staff: Sequence[Person]) -> float:
    """Of picking `person` from among those on the true staff list who fit what is visible."""

    def facts(each: Person) -> tuple[str, ...]:
        return each.name, each.name[1:], each.team, each.division, each.rank, each.project

    shown = [(at, fact) for at, fact in enumerate(facts(person)) if fact in visible]
    return 1 / sum(all(facts(each)[at] == fact for at, fact in shown) for each in staff)
