"""The measures of dependence, on two normal variables of known correlation."""

from collections.abc import Iterator

import dcor
import numpy as np
from harness import Answer, Case, Peer
from hyppo.d_variate import dHsic
from sklearn.feature_selection import mutual_info_regression

CORRELATION = 0.6


def correlated(count: int) -> np.ndarray:
    """Two standardised variables."""
    x, noise = np.random.default_rng(count).standard_normal((2, count))
    pair = np.stack([x, CORRELATION * x + np.sqrt(1 - CORRELATION**2) * noise])
    return np.asarray((pair - pair.mean(axis=1, keepdims=True)) / pair.std(axis=1, keepdims=True))


def quadratic(answer: Answer) -> str:
    return f"Q = {answer.result['value']:.7f}"


def hyppo_case() -> Case:
    data = correlated(10_000)
    peer = Peer("hyppo dHsic", lambda: dHsic(gamma=1).statistic(*data[:, :, None]), 1000, lambda v: f"Q = {v / 2:.7f}")
    return Case("quadratic dependence, 2 × 10,000", "dependence", [peer], data=data, accuracy=quadratic)


def dcor_case() -> Case:
    data = correlated(1_000_000)
    peer = Peer("dcor, avl", lambda: dcor.distance_covariance(*data, method="avl"), 20)
    return Case("quadratic dependence, 2 × 1,000,000", "dependence", [peer], data=data, accuracy=quadratic)


def information_case() -> Case:
    data = correlated(100_000)

    def error(nats: float) -> str:
        return f"{nats + np.log(1 - CORRELATION**2) / 2:+.4f} nats"

    peer = Peer("scikit-learn", lambda: mutual_info_regression(data[:1].T, data[1], random_state=0)[0], 20, error)
    return Case(
        "mutual information, 2 × 100,000",
        "dependence",
        [peer],
        data=data,
        options={"measure": "mutual-information"},
        accuracy=lambda answer: error(answer.result["value"]),
    )


def cases() -> Iterator[Case]:
    yield hyppo_case()
    yield dcor_case()
    yield information_case()
