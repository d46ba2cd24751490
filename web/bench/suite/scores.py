"""How far an answer is from a case's truth. docs/accuracy.md explains the scores. Lower is better."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from suite.cases import Array, Case
from suite.groups import GROUPS

Indices = NDArray[np.int_]
WORST_LEAK = 100
"""The error in points of a dye that is not found. No leak's error counts for more."""


def pair(truth: Array, found: Array, either_sign: bool = False) -> tuple[Array, Indices]:
    """Each true column's angle in degrees to its partner, and the partner's index; 90 and -1 where it has none."""
    a, b = (m / np.maximum(np.linalg.norm(m, axis=0), 1e-300) for m in (truth, found))
    table = np.degrees(np.arccos(np.clip(abs(a.T @ b) if either_sign else a.T @ b, -1, 1)))
    rows, columns = linear_sum_assignment(table)
    angles, partners = np.full(len(table), 90.0), np.full(len(table), -1)
    angles[rows], partners[rows] = table[rows, columns], columns
    return angles, partners


def leak_errors(truth: Array, found: Array) -> tuple[Array, Indices]:
    """Found less true leaks in points, with each column at 1 in its dye's own channel, and the columns' partners."""
    partners = pair(truth, found)[1]
    own = found[truth.argmax(0), partners]
    errors = 100 * (found[:, partners] / np.where(abs(own) > 1e-9, own, 1e-9) - truth)
    return np.where(partners < 0, WORST_LEAK, errors.clip(-WORST_LEAK, WORST_LEAK)), partners


def removed_wrongly(truth: Array, found: Array) -> float:
    """The most points by which a leak is too large, or below zero."""
    errors = leak_errors(truth, found)[0]
    return float(max(errors.max(), (-errors - 100 * truth).max()))


def crosstalk(case: Case, found: Array) -> float:
    """The centred M-SSE in dB of the noise-free mixture under the fitted matrix."""
    sources = case.truth["sources"] - case.truth["sources"].mean(1, keepdims=True)
    angles = pair(sources.T, (np.linalg.pinv(found) @ case.truth["mixing"] @ sources).T, either_sign=True)[0]
    return float(10 * np.log10(np.mean(4 * np.sin(np.radians(angles) / 2) ** 2) + 1e-12))


def entropy(rows: Array) -> float:
    """The sum of the rows' m-spacing entropies, up to a constant."""
    ordered, m = np.sort(rows), int(rows.shape[1] ** 0.5 / 2)
    return float(np.log(np.maximum(ordered[:, m:] - ordered[:, :-m], 1e-12)).mean(1).sum())


def information_removed(x: Array, mixing: Array) -> float:
    """The fall in mutual information from the channels to the sources, in nats; none if a source was dropped."""
    if mixing.shape[0] != mixing.shape[1]:
        return 0
    if (x == x.round()).all():
        # Ties between whole numbers would give spacings of zero.
        x = x + np.random.default_rng(0).uniform(-0.5, 0.5, x.shape)
    return entropy(x) - entropy(np.linalg.solve(mixing, x).astype(float)) - float(np.linalg.slogdet(mixing)[1])


def column_errors(case: Case, mixing: Array, sources: Array) -> tuple[Array, Indices]:
    """Each true source's error in points or degrees, and its partner. Sources are read only if the truth has no mixing."""
    if GROUPS[case.group].unit == "points":
        errors, partners = leak_errors(case.truth["mixing"], mixing)
        return abs(errors).max(0), partners
    if "mixing" in case.truth:
        return pair(case.truth["mixing"], mixing)
    return pair(case.truth["sources"].T, sources.T)


def error(case: Case, mixing: Array, sources: Array) -> float:
    """The case's score, in its group's unit."""
    match GROUPS[case.group].unit:
        case "nats":
            return case.picard - information_removed(case.rows, mixing)
        case "dB":
            return crosstalk(case, mixing)
        case "points":
            return float(column_errors(case, mixing, sources)[0].max())
        case "degrees":
            return float(column_errors(case, mixing, sources)[0].mean())
