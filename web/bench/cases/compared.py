"""The two rivals of projection pursuit that make its assumptions."""

from collections.abc import Callable, Iterator

import numpy as np
from baselines.compared import camns, fippi
from baselines.pp import msse_db
from harness import Case, Peer

from cases.pursuit import pure_mixture


def rival_case(method: str, peer: str, run: Callable[[np.ndarray], np.ndarray], n: int, count: int) -> Case:
    sources, mixed = pure_mixture(n, count)

    def score(estimate: np.ndarray) -> str:
        return f"{msse_db(sources, estimate):.0f} dB"

    return Case(
        f"{method}, {n} × {count:,}",
        "separate",
        [Peer(peer, lambda: run(mixed), 2, score)],
        data=mixed,
        options={"method": method},
        accuracy=lambda answer: score(answer.channels),
    )


def cases() -> Iterator[Case]:
    yield rival_case("camns", "SciPy CAMNS-LP", camns, 20, 30_000)
    yield rival_case("fippi", "NumPy ATGP-FIPPI", fippi, 20, 30_000)
