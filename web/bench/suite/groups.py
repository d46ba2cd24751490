"""The groups of cases that are scored, and the limits that `make test` holds them to."""

from dataclasses import dataclass
from typing import Any, Literal

Unit = Literal["points", "degrees", "dB", "nats"]


@dataclass(frozen=True)
class Group:
    title: str
    unit: Unit
    median: float
    """The most that the median error may be."""
    worst: float
    """The most that any case's error may be."""
    count_given: bool = False
    """The group is scored with the number of sources given, and counted in a second run."""
    options: dict[str, Any] | None = None
    """What the library is told besides the kind."""


# A group that has no row here is left out.
GROUPS = {
    "clean": Group("Fluorescence with no bleed-through", "points", 2, 10),
    "leaky": Group("Fluorescence with bleed-through", "points", 4, 30),
    "shifted": Group("Bleed-through between shifted channels", "points", 4, 12),
    "lambda": Group("Five dyes in 28 bands", "degrees", 14.5, 14.5, count_given=True),
    "slides": Group("Stained slides", "degrees", 7, 15),
    "restained": Group("Slides with known stains", "degrees", 2, 5),
    "scenes": Group("Hyperspectral scenes", "degrees", 3, 8.5, count_given=True),
    "tables": Group("Spectra of chemical mixtures", "degrees", 6, 33, count_given=True),
    "baselines": Group(
        "A Raman map with baselines", "degrees", 4, 5, count_given=True, options={"corrections": [{"kind": "baseline"}]}
    ),
    "pictures": Group("Mixed pictures", "dB", -23, -23),
    "signals": Group("Mixed signals", "dB", -28, -24),
    "counts": Group("7 to 24 sources in as many channels", "dB", -30, -24),
    "recordings": Group("EEG and ECG", "nats", 0, 0.1),
}

# The most that each figure over all groups may be.
MOST_REMOVED_WRONGLY = 12
MOST_SPECTRAL_MISCOUNTED = 25
MOST_OTHERS_MISCOUNTED = 3
MOST_DETERMINED_BUT_WRONG = 3
MOST_RIGHT_BUT_UNDETERMINED = 35
