"""Reads the suite: cases.json lists the cases, and each one's npz file holds its data and its truth."""

import json
from dataclasses import dataclass

import numpy as np
from harness import public_data
from numpy.typing import NDArray

from suite.groups import GROUPS

Array = NDArray[np.float64]

# These cases were set aside while the default was designed. Drawn and mixed signals are named one by one.
HELD_OUT_MAKERS = [
    "Broad",
    "Akoya",
    "Nadeem",
    "DLR",
    "Jaumot",
    "CAMO",
    "Eberl",
    "NIST",
    "Lathauwer",
    "torchstain",
    "Bogomolov",
]
HELD_OUT_CASES = ["two-sines", "voices-and-noise-3", "square-7", "panel-8"]


@dataclass(frozen=True)
class Case:
    name: str
    group: str
    kind: str
    held_out: bool
    count: int
    """The true number of sources."""
    data: np.ndarray
    """Channels first, then the shape, in the type that was recorded."""
    truth: dict[str, Array]
    """`mixing` (channels by sources), `sources` (sources by samples), both or neither."""
    picard: float
    """For a recording, which has no truth: the nats of mutual information that Picard removes."""

    @property
    def rows(self) -> Array:
        """Channels by samples."""
        return self.data.reshape(len(self.data), -1).astype(float)


def load_cases() -> list[Case]:
    """The cases of every scored group, in the order of the groups."""
    folder = public_data("suite")
    if folder is None or not folder.is_dir():
        raise SystemExit("Set UNBLEND_DATA to the folder of public data sets, which holds the folder `suite`.")
    entries = json.loads((folder / "cases.json").read_text(encoding="utf-8"))
    cases = []
    for group in GROUPS:
        names = [name for name, entry in entries.items() if entry["group"] == group]
        if not names:
            raise SystemExit(f"{folder / 'cases.json'} has no case of the group `{group}`.")
        for name in names:
            entry, arrays = entries[name], dict(np.load(folder / f"{name}.npz"))
            data = arrays.pop("x")
            truth = {key: array.astype(float) for key, array in arrays.items()}
            count = entry.get("count", truth["mixing"].shape[1] if "mixing" in truth else len(data))
            held_out = name in HELD_OUT_CASES or any(maker in entry["makers"] for maker in HELD_OUT_MAKERS)
            cases.append(Case(name, group, entry["kind"], held_out, count, data, truth, entry.get("picard", 0)))
    return cases
