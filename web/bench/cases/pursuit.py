"""Projection pursuit on exact data, and applying a model."""

from collections.abc import Iterator

import numpy as np
from baselines.pp import msse_db, projection_pursuit
from harness import Case, Peer
from sklearn.decomposition import FastICA


def pure_mixture(n: int, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The sources and mixtures of the paper's Table I."""
    rng = np.random.default_rng(n)
    sources = rng.uniform(size=(n, count))
    sources[:, rng.choice(count, n, replace=False)] *= np.eye(n)
    return sources, rng.standard_normal((n, n)) @ sources


def exact_case(n: int, count: int, targets: tuple[float, float]) -> Case:
    sources, mixed = pure_mixture(n, count)

    def score(estimate: np.ndarray) -> str:
        return f"{msse_db(sources, estimate):.0f} dB"

    def centred_score(estimate: np.ndarray) -> str:
        return f"{msse_db(sources - sources.mean(axis=1, keepdims=True), estimate):.0f} dB, centred"

    def fastica() -> np.ndarray:
        return np.asarray(FastICA(whiten_solver="eigh", random_state=0).fit_transform(mixed.T).T)

    return Case(
        f"pp, {n} × {count:,}",
        "separate",
        [
            Peer("NumPy pursuit", lambda: np.linalg.inv(projection_pursuit(mixed)) @ mixed, targets[0], score),
            Peer("scikit-learn FastICA", fastica, targets[1], centred_score),
        ],
        data=mixed,
        options={"method": "pp"},
        accuracy=lambda answer: score(answer.channels),
    )


def apply_case() -> Case:
    rng = np.random.default_rng(0)
    mixing = (np.eye(4) * 3 + rng.integers(0, 3, (4, 4))).astype(np.uint16)
    image = np.tensordot(mixing, rng.integers(0, 4, (4, 2048, 2048), dtype=np.uint16) * 1000, 1)
    unmixing = np.linalg.inv(mixing).astype(np.float32)
    peers = [
        Peer("copying input and output", "copy", 1 / 3),
        Peer("NumPy product", lambda: unmixing @ image.reshape(4, -1)),
    ]
    return Case("apply, 4 × 2048² uint16", "apply", peers, data=image, options={"method": "pp"})


def cases() -> Iterator[Case]:
    yield exact_case(30, 100_000, (1, 1))
    yield apply_case()
