"""Print Recall@5 and re-identification beside the figures that KoPII-Pipeline reports."""

import argparse
import sys
from statistics import fmean

from benchmarks.departments.experiment import AS_FILTER, IN_TEXT, MASKED, POLICIES, Scores, run
from benchmarks.departments.organization import Organization

_PUBLISHED = {
    MASKED: "16.73 | 26.39",
    IN_TEXT: "81.30 | 73.21",
    AS_FILTER: "80.38 | 26.39 (79.66)",
}
_SOURCES = ("KoPII-Pipeline", "Gold names", "Our detector")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.departments", description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--organizations", type=int, choices=range(1, 101), default=3, metavar="N")
    parser.add_argument("--model", help="A model folder or hub id. Default: the bundled model.")
    arguments = parser.parse_args()

    organizations = [Organization(f"{arguments.seed}/{n}") for n in range(arguments.organizations)]
    gold = run(organizations, gold=True)
    detected = run(organizations, gold=False, model=arguments.model)

    print("| % |", " | ".join(f"{each}: Recall@5 | Re-identified" for each in _SOURCES), "|")
    print("|---" * (1 + 2 * len(_SOURCES)) + "|")
    for name in POLICIES:
        cells = [_PUBLISHED.get(name, "- | -"), _cells(gold[name]), _cells(detected[name])]
        print(f"| {name} | {' | '.join(cells)} |")
    ours = detected[MASKED]
    print(
        f"\nIn brackets: if the attacker sees the filter. {len(ours.chances)} documents and "
        f"{len(ours.recalls)} queries. Names that the detector left: {ours.names_left}. "
        f"Tickets that it masked: {ours.tickets_masked}."
    )
    if any(each.tickets_masked for each in (*gold.values(), *detected.values())):
        sys.exit("No ticket may be masked.")


def _cells(scores: Scores) -> str:
    cells = f"{100 * fmean(scores.recalls):.2f} | {100 * fmean(scores.chances):.2f}"
    if scores.chances_with_metadata != scores.chances:
        cells += f" ({100 * fmean(scores.chances_with_metadata):.2f})"
    return cells


if __name__ == "__main__":
    main()
