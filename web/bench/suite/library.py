"""Scores the built library, in Node, on the suite."""

import sys
from contextlib import closing
from dataclasses import dataclass, field
from typing import NamedTuple

import harness
import numpy as np
from runtime import Runtime

from suite import groups, scores
from suite.cases import Case
from suite.groups import GROUPS

REFUSED = 100
"""The error of a case that the library refuses."""
RIGHT, WRONG = 3, 10
"""A column is right within the first of these errors, in points or degrees, and wrong beyond the second."""


class Column(NamedTuple):
    error: float
    determined: bool


class Figure(NamedTuple):
    label: str
    value: float
    limit: float


@dataclass
class Outcome:
    case: Case
    error: float
    miscount: int
    """Sources found less true ones, with no count given."""
    removed_wrongly: float = 0
    columns: list[Column] = field(default_factory=list)


def separate(node: Runtime, case: Case, **given: int) -> harness.Answer:
    options = {"kind": case.kind, **(GROUPS[case.group].options or {}), **given}
    call = harness.Case(case.name, "separate", [], data=case.data, options=options)
    return node.measure(call, with_channels="mixing" not in case.truth, once=True)[1]


def attempt(node: Runtime, case: Case) -> Outcome:
    group = GROUPS[case.group]
    try:
        blind = separate(node, case)
        answer = separate(node, case, sources=case.count) if group.count_given else blind
    except RuntimeError as refusal:
        print(refusal, file=sys.stderr)
        return Outcome(case, REFUSED, case.count)
    mixing = np.array(answer.result["model"]["mixing"])
    miscount = len(blind.result["model"]["mixing"][0]) - case.count
    outcome = Outcome(case, scores.error(case, mixing, answer.channels), miscount)
    if case.group == "leaky":
        outcome.removed_wrongly = scores.removed_wrongly(case.truth["mixing"], mixing)
    # The textbook's stains are too loose a truth to call a column wrong.
    if group.unit in ("points", "degrees") and case.group != "slides":
        reported = answer.result["report"]["sources"]
        errors, partners = scores.column_errors(case, mixing, answer.channels)
        columns = [Column(error, reported[j]["determined"]) for error, j in zip(errors, partners) if j >= 0]
        # A leak that is left at zero in a clean image is right, and may honestly be open.
        outcome.columns = [column for column in columns if column.determined or case.group != "clean"]
    return outcome


def score_library(cases: list[Case]) -> list[Outcome]:
    with closing(Runtime("node")) as node:
        return [attempt(node, case) for case in cases]


def percent(flags: list[bool]) -> float:
    return 100 * sum(flags) / max(len(flags), 1)


def overall_figures(outcomes: list[Outcome]) -> list[Figure]:
    # A real scene holds more materials than its reference names, so there a count within 1 is right.
    spectral = [
        abs(o.miscount) > (o.case.group in ("scenes", "lambda")) for o in outcomes if GROUPS[o.case.group].count_given
    ]
    others = [o.miscount != 0 for o in outcomes if not GROUPS[o.case.group].count_given]
    columns = [column for outcome in outcomes for column in outcome.columns]
    return [
        Figure("Spectral cases miscounted, %", percent(spectral), groups.MOST_SPECTRAL_MISCOUNTED),
        Figure("Other cases miscounted, %", percent(others), groups.MOST_OTHERS_MISCOUNTED),
        Figure(
            f"Columns called `determined` that are over {WRONG} points or degrees out, %",
            percent([column.error > WRONG for column in columns if column.determined]),
            groups.MOST_DETERMINED_BUT_WRONG,
        ),
        Figure(
            f"Columns within {RIGHT} points or degrees that are not called `determined`, %",
            percent([not column.determined for column in columns if column.error < RIGHT]),
            groups.MOST_RIGHT_BUT_UNDETERMINED,
        ),
        Figure(
            "Most by which a leak is too large or below zero, in the cases with bleed-through, points",
            max(outcome.removed_wrongly for outcome in outcomes),
            groups.MOST_REMOVED_WRONGLY,
        ),
    ]
