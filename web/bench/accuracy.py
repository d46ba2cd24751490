"""Scores the library and its peers on the suite, and prints the tables of README.md and docs/accuracy.md."""

import argparse
import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from harness import ROOT
from suite.cases import load_cases
from suite.groups import GROUPS
from suite.library import Outcome, overall_figures, score_library
from suite.peers import PEERS

DOCUMENTS = ["README.md", "docs/accuracy.md"]
DECIMALS = {"points": 1, "degrees": 1, "dB": 1, "nats": 2}


class Score(NamedTuple):
    """Scores are ranked by their median, and then by their worst case."""

    median: float
    worst: float


@dataclass
class Comparison:
    """One group's outcomes, and each peer's errors on the same cases."""

    group: str
    outcomes: list[Outcome]
    peer_errors: dict[str, list[float]]

    def score(self, errors: list[float]) -> Score:
        """It is rounded as it is shown, so that a difference too small to show is a tie."""
        decimals = DECIMALS[GROUPS[self.group].unit]
        return Score(round(median(errors), decimals), round(max(errors), decimals))

    def shown(self, *values: float) -> str:
        decimals = DECIMALS[GROUPS[self.group].unit]
        return ", ".join(f"{value:z.{decimals}f}".replace("-", "−") for value in values)

    @property
    def ours(self) -> Score:
        return self.score([outcome.error for outcome in self.outcomes])

    @property
    def peers(self) -> list[tuple[Score, str]]:
        """The best comes first."""
        return sorted((self.score(errors), name) for name, errors in self.peer_errors.items())


def summary_row(c: Comparison) -> list[str]:
    group, (best, name) = GROUPS[c.group], c.peers[0]
    return [group.title, str(len(c.outcomes)), group.unit, c.shown(c.ours.median), f"{c.shown(best.median)} ({name})"]


def group_row(c: Comparison) -> list[str]:
    best, name = c.peers[0]
    return [f"`{c.group}`", GROUPS[c.group].unit, c.shown(*c.ours), c.shown(*best), name]


def wins_row(c: Comparison) -> list[str]:
    by_median = [f"{name} {c.shown(score.median)}" for score, name in c.peers if score.median < c.ours.median]
    by_worst = [f"{name} {c.shown(score.worst)}" for score, name in c.peers if score.worst < c.ours.worst]
    return [f"`{c.group}`", "; ".join(by_median), "; ".join(by_worst)]


def held_out_row(c: Comparison) -> list[str]:
    parts = [[o.error for o in c.outcomes if o.case.held_out == held_out] for held_out in (False, True)]
    cells = [f"{c.shown(median(errors))} ({len(errors)})" if errors else "no case" for errors in parts]
    return [f"`{c.group}`", GROUPS[c.group].unit, *cells]


def peers_row(c: Comparison) -> list[str]:
    return [f"`{c.group}`", "; ".join(f"{name} {c.shown(*score)}" for score, name in c.peers)]


def markdown(header: list[str], rows: Iterable[list[str]]) -> str:
    lines = [f"| {' | '.join(cells)} |" for cells in (header, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(header), *lines[1:]])


def tables(comparisons: list[Comparison]) -> list[str]:
    overall = overall_figures([outcome for c in comparisons for outcome in c.outcomes])
    wins = [row for row in map(wins_row, comparisons) if any(row[1:])]
    return [
        markdown(["Data", "Cases", "Error in", "Unblend", "Best peer"], map(summary_row, comparisons)),
        markdown(
            ["Group", "Error in", "Unblend: median, worst", "Best peer's", "Best peer"], map(group_row, comparisons)
        ),
        markdown(["Group", "Peers with a better median", "Peers with a better worst case"], wins),
        markdown(["Over all groups", "Unblend"], ([figure.label, f"{figure.value:.1f}"] for figure in overall)),
        markdown(["Group", "Error in", "Development: median (cases)", "Held out"], map(held_out_row, comparisons)),
        markdown(["Group", "Each peer's median, worst"], map(peers_row, comparisons)),
    ]


def write(table: str) -> None:
    """Replaces the table that has the same header in the documents."""
    old = re.compile(rf"^{re.escape(table.splitlines()[0])}(\n\|.*)+", re.MULTILINE)
    for document in DOCUMENTS:
        path = ROOT / document
        path.write_text(old.sub(table, path.read_text(encoding="utf-8")), encoding="utf-8")


def compare(group: str, outcomes: list[Outcome]) -> Comparison:
    own = [outcome for outcome in outcomes if outcome.case.group == group]
    return Comparison(group, own, {name: [peer(o.case) for o in own] for name, peer in PEERS[group].items()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="also replace the tables in those documents")
    arguments = parser.parse_args()
    # The peers warn when they reach their iteration limits, and are scored on what they return.
    warnings.simplefilter("ignore")
    outcomes = score_library(load_cases())
    for table in tables([compare(group, outcomes) for group in GROUPS]):
        print(table, end="\n\n")
        if arguments.write:
            write(table)


if __name__ == "__main__":
    main()
