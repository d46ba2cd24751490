"""The default method on noisy data, beside scikit-learn's FastICA and NMF with their default settings."""

from collections.abc import Iterator

import numpy as np
import tifffile
from harness import Case, Peer, public_data
from scipy.io import loadmat
from scipy.optimize import linear_sum_assignment
from sklearn.decomposition import NMF, FastICA


def mean_angle(truth: np.ndarray, found: np.ndarray) -> str:
    """Both are channels by sources."""
    cosines = (truth / np.linalg.norm(truth, axis=0)).T @ (found / np.linalg.norm(found, axis=0))
    degrees = np.degrees(np.arccos(np.minimum(np.abs(cosines), 1)))
    return f"{degrees[linear_sum_assignment(degrees)].mean():.1f}°"


def case(name: str, image: np.ndarray, truth: np.ndarray, peer: type[NMF | FastICA], target: float) -> Case:
    n = truth.shape[1]

    def run() -> np.ndarray:
        model = peer(n_components=n, random_state=0)
        model.fit_transform(image.reshape(len(image), -1).T)
        return np.asarray(model.mixing_ if peer is FastICA else model.components_.T)

    return Case(
        f"auto, {name}",
        "separate",
        [Peer(f"scikit-learn {peer.__name__}", run, target, lambda found: mean_angle(truth, found))],
        data=image,
        options={"sources": n},
        accuracy=lambda answer: mean_angle(truth, np.array(answer.result["model"]["mixing"])),
    )


def micrograph(side: int) -> tuple[np.ndarray, np.ndarray]:
    """Round objects with one dye or two, seen through bleed-through, photon noise and a camera's offset."""
    rng = np.random.default_rng(0)
    radius = 12
    y, x = np.mgrid[-radius:radius, -radius:radius]
    spot = np.maximum(1 - (x * x + y * y) / radius**2, 0)
    dyes = np.zeros((4, side, side))
    for top, left in rng.integers(0, side - 2 * radius, (side * side // 700, 2)):
        for dye in set(rng.integers(0, 4, 2)):
            dyes[dye, top : top + 2 * radius, left : left + 2 * radius] += rng.uniform(50, 500) * spot
    mixing = np.array([[1, 0.15, 0, 0], [0.35, 1, 0.2, 0.02], [0.1, 0.4, 1, 0.1], [0, 0.1, 0.3, 1]])
    light = rng.poisson(np.tensordot(mixing, dyes, 1))
    return np.rint(light + rng.normal(100, 2, light.shape)).astype(np.uint16), mixing


def drawn_case(n: int, channels: int, count: int) -> Case:
    """Sparse sources in no order, with overlapping spectra and slight noise."""
    rng = np.random.default_rng(n)
    mixing = np.exp(-((np.linspace(0, n - 1, channels)[:, None] - np.arange(n)) ** 2))
    light = mixing @ (rng.exponential(size=(n, count)) * (rng.uniform(size=(n, count)) < 0.5))
    data = np.maximum(light + rng.normal(0, 0.01, light.shape), 0).astype(np.float32)
    return case(f"{n} × {count:,} in {channels} channels, float32", data, mixing, NMF, 2)


def library_cases() -> Iterator[Case]:
    image, _ = micrograph(1024)
    yield Case("batch of 8, 4 × 1024²", "batch", [Peer("one at a time", "queue", 1.7)], data=image)
    yield Case("cached fit, 4 × 1024²", "fit", [Peer("uncached", "uncached")], data=image, options={"cache": True})


def cases() -> Iterator[Case]:
    yield case("4 × 2048² uint16", *micrograph(2048), FastICA, 3)
    for n, channels, count in (6, 200, 50_000), (30, 30, 50_000):
        yield drawn_case(n, channels, count)
    yield from library_cases()
    samson, dyes = public_data("samson"), public_data("five-dyes")
    if samson:
        scene = np.ascontiguousarray(loadmat(samson / "Samson.mat")["V"]).reshape(-1, 95, 95)
        yield case("Samson", scene, loadmat(samson / "Samson_GT.mat")["M"], NMF, 2)
    if dyes:
        spectra = np.loadtxt(dyes / "reference-spectra.csv", delimiter=",", skiprows=1)
        yield case("five dyes", np.squeeze(tifffile.imread(dyes / "mixture.lsm")), spectra, NMF, 2)
