"""What a file in cases/ is made of. Each has a function `cases`, which yields Case objects."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
SCRATCH = ROOT / ".cache" / "bench"
"""A folder for the files that cases write."""
EARLIER_BUILD = os.environ.get("EARLIER_BUILD")
"""The dist/lib folder of another build, which some cases then time as a peer."""


def public_data(name: str) -> Path | None:
    """A file of the public data sets, or None where UNBLEND_DATA does not name them."""
    folder = os.environ.get("UNBLEND_DATA")
    return Path(folder) / name if folder else None


@dataclass
class Answer:
    """What the library returned."""

    channels: np.ndarray
    """The sources, or the loaded signals: channels by samples. Empty for calls that return none."""
    result: Any
    """The rest of the result as JSON: model and report, or a measure's value."""


@dataclass
class Peer:
    """A native tool doing the same job on the same arrays."""

    name: str
    run: Callable[[], Any] | str
    """Or a call in the same runtime as the library: `copy` copies the input and as many float32 values, `queue` is
    `batch` with one call at a time, `uncached` is `fit` with no cache, and `earlier` is `separate` in EARLIER_BUILD."""
    target: float | None = None
    """The least wanted ratio of its time to ours: 2 for twice as fast, 0.5 for within twice its time."""
    accuracy: Callable[[Any], str] | None = None
    """Scores what run returned, or the Answer of a call in the same runtime."""
    options: dict[str, Any] | None = None
    """For a call in the same runtime, where they differ from the case's."""


@dataclass
class Case:
    """One call of the library, timed around its `await`."""

    name: str
    call: str
    """separate, fit, dependence, independenceTest or load, with `options`; apply, with the model that
    `options` fit; encode, with the format in `options['format']`; batch, which is eight of separate at once;
    or handOver, which is separate with that option."""
    peers: list[Peer]
    data: np.ndarray | None = None
    """Channels first, then the shape. Its dtype is the typed array's."""
    files: list[Path] = field(default_factory=list)
    """For load. The library gets them as File objects that are already in memory."""
    options: dict[str, Any] = field(default_factory=dict)
    accuracy: Callable[[Answer], str] | None = None
    scores_channels: bool = True
    """Whether `accuracy` looks at the answer's channels, which are slow to hand over."""
