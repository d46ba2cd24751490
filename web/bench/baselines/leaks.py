"""Bleed-through from the fine detail of small patches, which no offset or smooth background touches.

A leak copies a dye's detail into another channel with the same slope in every patch. Co-localisation gives slopes that
differ from patch to patch. So each leak is taken at the mode of the patches' slopes. It has one scale, no
noise model and no test of whether there is a mode at all, so it invents leaks between dyes that share their edges.
"""

from itertools import permutations

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

Array = NDArray[np.float64]
FINE, COARSE, PATCH = 1.0, 2.5, 8
"""In pixels: the deviations of the two blurs whose difference is the detail, and a patch's side."""
GRID = np.linspace(0, 0.9, 181)
"""The leaks that are tried."""
SATURATED_SHARE = 2e-4
"""A channel's highest value is its saturation level if more pixels than this share have it."""
LEAST_CONTRAST = 6
"""A patch shows a dye if its variance is this many times the noise floor."""
ROUNDS = 4
"""Each round measures the leaks again, after those of the last have been removed."""


def patch_covariances(image: Array) -> Array:
    """Patches x channels x channels, of the band-passed image, away from saturated pixels."""
    saturated = np.zeros(image.shape[1:], bool)
    for channel in image:
        top = channel == channel.max()
        saturated |= top & (top.mean() > SATURATED_SHARE)
    step = PATCH // 2
    usable = ~ndimage.maximum_filter(saturated, int(PATCH + 2 * COARSE))[::step, ::step]
    detail = [ndimage.gaussian_filter(c, FINE) - ndimage.gaussian_filter(c, COARSE) for c in image]
    return np.array([[ndimage.uniform_filter(a * b, PATCH)[::step, ::step][usable] for a in detail] for b in detail]).T


def patch_leaks(image: Array) -> Array:
    """The mixing of an image (channels x height x width) with a dye to each channel, and ones on the diagonal."""
    covariances = patch_covariances(image.astype(float))
    floor = np.maximum(np.percentile(np.einsum("pii->pi", covariances), 25, axis=0), 1e-3)
    freedom = PATCH**2 / (8 * FINE**2)
    mixing = np.eye(len(image))
    for _ in range(ROUNDS):
        unmixing = np.linalg.inv(mixing)
        s, before = unmixing @ covariances @ unmixing.T, mixing.copy()
        for dye, channel in permutations(range(len(image)), 2):
            lit = s[s[:, dye, dye] > LEAST_CONTRAST * floor[dye]]
            own, cross, other = lit[:, dye, dye, None], lit[:, channel, dye, None], lit[:, channel, channel, None]
            other, slope = other + floor[channel] / 2, GRID - before[channel, dye]
            left, least = other - 2 * slope * cross + slope**2 * own, other - cross**2 / own
            # Each patch either has that slope, or is co-localised and says nothing.
            support = np.log1p((least / left) ** (freedom / 2) * np.sqrt(own / least)).sum(0)
            best = support.argmax()
            mixing[channel, dye] = GRID[best] if best < len(GRID) - 1 else 0
    return mixing
