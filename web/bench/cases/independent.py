"""Linear and post-nonlinear separation of independent sources."""

from collections.abc import Callable, Iterator

import numpy as np
from baselines import pnl
from baselines.pp import msse_db
from harness import Case, Peer
from sklearn.decomposition import FastICA


def centred_score(sources: np.ndarray) -> Callable[[np.ndarray], str]:
    def centred(rows: np.ndarray) -> np.ndarray:
        return np.asarray(rows - rows.mean(axis=1, keepdims=True))

    return lambda estimate: f"{msse_db(centred(sources), centred(estimate)):.1f} dB"


def linear_mixture(n: int, channels: int, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Laplace and uniform sources in turn, a Gaussian mixing matrix, and the mixtures."""
    rng = np.random.default_rng(n)
    sources = np.array([rng.uniform(-1, 1, count) if k % 2 else rng.laplace(size=count) for k in range(n)])
    mixing = rng.standard_normal((channels, n))
    return sources, mixing, mixing @ sources


def linear_case(n: int, channels: int, count: int) -> Case:
    sources, _, mixed = linear_mixture(n, channels, count)
    score = centred_score(sources)

    def fastica() -> np.ndarray:
        return np.asarray(FastICA(n, whiten_solver="eigh", random_state=0).fit_transform(mixed.T).T)

    return Case(
        f"fastica, {n} × {count:,}" + (f" in {channels} channels" if channels > n else ""),
        "separate",
        [Peer("scikit-learn FastICA, eigh", fastica, 2, score)],
        data=mixed,
        options={"method": "fastica", "sources": n},
        accuracy=lambda answer: score(answer.channels),
    )


def bent_case(n: int, count: int, law: str) -> Case:
    sources, mixed = pnl.problem(n, count, law, 0)
    score = centred_score(sources)
    return Case(
        f"pnl, {n} × {count:,}, {law}",
        "separate",
        [Peer("SciPy descent, no restarts", lambda: pnl.separate(mixed), 2, score)],
        data=mixed,
        options={"method": "pnl"},
        accuracy=lambda answer: score(answer.channels),
    )


def cases() -> Iterator[Case]:
    for n, channels, count in (4, 4, 1_048_576), (30, 30, 100_000), (8, 64, 100_000):
        yield linear_case(n, channels, count)
    yield bent_case(4, 20_000, "uniform")
    yield bent_case(3, 200_000, "laplace")
