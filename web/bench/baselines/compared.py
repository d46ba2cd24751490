"""CAMNS-LP and ATGP-FIPPI in vectorised NumPy and SciPy, with the working set that Unblend gives its programs."""

import numpy as np
from scipy.optimize import linprog

from baselines.pp import positive_direction


def lowest_source(cost: np.ndarray, centre: np.ndarray, directions: np.ndarray, working: set[int]) -> np.ndarray:
    """The nonnegative centre + α·directions with the least cost·α. The working set grows by the worst samples."""
    bound = np.sqrt(len(centre)) * np.linalg.norm(centre)
    batch = 4 * len(directions)
    while True:
        chosen = list(working)
        alpha = linprog(cost, A_ub=-directions[:, chosen].T, b_ub=centre[chosen], bounds=(-bound, bound)).x
        source = centre + alpha @ directions
        worst = np.argpartition(source, batch)[:batch]
        violated = set(worst[source[worst] < -1e-9].tolist()) - working
        if not violated:
            return np.asarray(source)
        working |= violated


def camns(x: np.ndarray, seed: int = 0) -> np.ndarray:
    """The sources of a square mixture x (channels by samples), by CAMNS-LP."""
    rng = np.random.default_rng(seed)
    n, count = x.shape
    scaled = x / x.mean(axis=1, keepdims=True)
    centre = scaled.mean(axis=0)
    scaled -= centre
    eigenvalues, axes = np.linalg.eigh(scaled @ scaled.T)
    directions = (axes[:, 1:] / np.sqrt(eigenvalues[1:])).T @ scaled
    # A source is held as (1, α), so that a round's projections cost nothing that is as long as the data.
    working = set(range(0, count, count // (4 * n)))
    sources: list[np.ndarray] = []
    found = np.empty((0, n))
    while len(sources) < n:
        r = np.asarray(rng.standard_normal(n))
        basis = np.linalg.qr(found.T)[0]
        r -= basis @ (basis.T @ r)
        for sign in 1, -1:
            source = lowest_source(sign * r[1:], centre, directions, working)
            place = np.r_[1, directions @ (source - centre) / np.sqrt(count)]
            if np.linalg.matrix_rank(np.vstack([found, place]), tol=1e-6) > len(found):
                sources.append(source)
                found = np.vstack([found, place])
    return np.array(sources)


def atgp(x: np.ndarray) -> list[int]:
    """The places of n targets: each is the longest column once those before it are projected out."""
    lengths = np.einsum("ij,ij->j", x, x)
    targets: list[int] = []
    for _ in range(len(x)):
        targets.append(int(lengths.argmax()))
        lengths -= (np.linalg.qr(x[:, targets])[0][:, -1] @ x) ** 2
    return targets


def fippi(x: np.ndarray) -> np.ndarray:
    """The sources of a square mixture x (channels by samples), by ATGP-FIPPI on the mapped samples."""
    mapped = x / (positive_direction(x) @ x)
    skewers: set[int] = set()
    fresh = set(atgp(mapped))
    while fresh:
        skewers |= fresh
        projections = mapped[:, list(fresh)].T @ mapped
        fresh = {*projections.argmin(axis=1).tolist(), *projections.argmax(axis=1).tolist()} - skewers
    places = np.array(list(skewers))
    return np.asarray(np.linalg.inv(x[:, places[atgp(mapped[:, places])]]) @ x)
