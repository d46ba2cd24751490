"""The field's usual methods, each at one setting, and the groups that each is meant for. All are given the count."""

from collections.abc import Callable
from functools import partial

import numpy as np
from baselines import independent, leaks, unmixers

from suite import scores
from suite.cases import Array, Case

Method = Callable[[Array, int], Array]
"""Takes channels by samples and a count, and gives the mixing."""
Peer = Callable[[Case], float]
"""Gives its error on a case."""

WHITE = 240
"""The level of bare glass that Macenko's method is usually run with."""


def score_mixing(case: Case, mixing: Array) -> float:
    """A column's sign is arbitrary in ICA, so each is turned to have its largest entry positive."""
    peaks = mixing[abs(mixing).argmax(0), range(mixing.shape[1])]
    mixing = mixing * np.where(peaks < 0, -1, 1)
    sources = unmixers.amounts(case.rows, mixing) if case.group == "tables" else np.empty(0)
    return scores.error(case, mixing, sources)


def on_samples(method: Method) -> Peer:
    return lambda case: score_mixing(case, method(case.rows, case.count))


def on_absorbance(method: Method) -> Peer:
    return lambda case: score_mixing(case, method(-np.log10(np.maximum(case.rows, 1) / WHITE), case.count))


def on_spectra(method: Method) -> Peer:
    """A table has one spectrum a channel. This takes the spectra as the points, and so finds the sources first."""

    def peer(case: Case) -> float:
        spectra = method(case.rows.T, case.count)
        return scores.error(case, unmixers.amounts(case.rows.T, spectra).T, spectra.T)

    return peer


UNMIXERS: dict[str, Method] = {
    "VCA": unmixers.vca,
    "N-FINDR": unmixers.nfindr,
    "SPA": unmixers.spa,
    "minimum-volume NMF": unmixers.minvol,
    "EDAA": unmixers.edaa,
    "SIMPLISMA": unmixers.simplisma,
    "MCR-ALS": unmixers.mcr_als,
    "NMF": unmixers.nmf,
}
NMF = {"NMF": on_samples(unmixers.nmf)}
FASTICA = {"FastICA": on_samples(independent.fastica)}
ICA = FASTICA | {
    "Picard": on_samples(independent.picard),
    "Picard-O": on_samples(partial(independent.picard, ortho=True)),
    "Infomax by Picard": on_samples(partial(independent.picard, extended=False)),
}
LAGGED = {"AMUSE": on_samples(independent.amuse), "SOBI": on_samples(independent.sobi)}
BLEED_THROUGH: dict[str, Peer] = {
    "doing nothing": on_samples(lambda x, _: np.eye(len(x))),
    "patch slopes": lambda case: score_mixing(case, leaks.patch_leaks(case.data)),
    **NMF,
    **FASTICA,
}
STAINS = {"Macenko": on_absorbance(lambda x, _: unmixers.macenko(x)), "NMF": on_absorbance(unmixers.nmf)}
CUBES = {name: on_samples(method) for name, method in UNMIXERS.items()}
TABLES = {name: on_spectra(method) for name, method in UNMIXERS.items()} | {
    f"{name} (transposed)": peer for name, peer in CUBES.items()
}

PEERS: dict[str, dict[str, Peer]] = {
    "clean": BLEED_THROUGH,
    "leaky": BLEED_THROUGH,
    "shifted": BLEED_THROUGH,
    "lambda": CUBES,
    "slides": STAINS,
    "restained": STAINS,
    "scenes": CUBES,
    "tables": TABLES,
    "baselines": CUBES,
    "pictures": ICA | LAGGED | CUBES,
    "signals": ICA | LAGGED,
    "counts": ICA | NMF,
    "recordings": ICA | LAGGED,
}
