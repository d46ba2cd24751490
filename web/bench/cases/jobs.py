"""Jobs that take seconds: `separate` on large inputs, beside what each field uses."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
from baselines.independent import picard
from baselines.unmixers import macenko, thin, vca
from harness import EARLIER_BUILD, Answer, Case, Peer, public_data
from scipy.ndimage import gaussian_filter
from sklearn.decomposition import NMF, FastICA
from suite.scores import information_removed

from cases.default import mean_angle
from cases.independent import linear_mixture
from cases.pursuit import exact_case

Mixture = tuple[np.ndarray, np.ndarray]
"""The channels, with their shape, and the true mixing."""

PEER_SAMPLES = 20_000
"""The pixels on which VCA and Macenko's method are fitted."""


def flat(image: np.ndarray) -> np.ndarray:
    return image.reshape(len(image), -1)


def spots(rng: np.random.Generator, dyes: int, side: int, pixels_per_spot: int) -> np.ndarray:
    """Round objects of one dye each, which overlap by chance."""
    radius = 10
    y, x = np.mgrid[-radius:radius, -radius:radius]
    amounts = np.zeros((dyes, side, side), np.float32)
    for plane in amounts:
        for top, left in rng.integers(0, side - 2 * radius, (side * side // pixels_per_spot, 2)):
            spot = rng.uniform(300, 1800) * np.exp(-(x * x + y * y) / rng.uniform(6, 26))
            plane[top : top + 2 * radius, left : left + 2 * radius] += spot
    return amounts


def fluorescence(mixing: np.ndarray, side: int, pixels_per_spot: int) -> Mixture:
    """Dyes seen through photon noise and a camera's offset."""
    rng = np.random.default_rng(len(mixing))
    amounts = spots(rng, mixing.shape[1], side, pixels_per_spot)
    image = np.empty((len(mixing), side, side), np.uint16)
    for channel, weights in zip(image, mixing.astype(np.float32)):
        channel[:] = np.rint(rng.poisson(np.tensordot(weights, amounts, 1)) + rng.normal(100, 2, channel.shape))
    return image, mixing


def dye_panel(dyes: int = 40, side: int = 700) -> Mixture:
    """A channel for each dye. A dye leaks 35% into the next channel and 10% into the one before."""
    distance = np.subtract.outer(np.arange(dyes), np.arange(dyes))
    return fluorescence(np.where(distance > 0, 0.35, 0.1) ** np.abs(distance), side, 8000)


def lambda_stack(channels: int = 32, dyes: int = 6, side: int = 1536) -> Mixture:
    centres = (np.arange(channels)[:, None] + 0.5) / channels * dyes - 0.5
    return fluorescence(np.exp(-1.5 * (centres - np.arange(dyes)) ** 2), side, 1500)


def patches(rng: np.random.Generator, materials: int, side: int) -> np.ndarray:
    """Fractions that sum to one: patches of nearly pure materials, which blend at their borders."""
    fields = gaussian_filter(rng.normal(size=(materials, side, side)), (0, side / 50, side / 50))
    weights = np.exp(4 * fields / fields.std())
    return np.asarray(weights / weights.sum(0), np.float32)


def bands(rng: np.random.Generator, channels: int, materials: int, each: int, width: float) -> np.ndarray:
    """Spectra of `each` Gaussian bands, about `width` of the whole range wide."""
    centres, heights, widths = rng.uniform(size=(3, each, materials))
    distance = (np.linspace(0, 1, channels)[:, None, None] - centres) / (width * (0.5 + widths))
    return np.asarray(((0.2 + heights) * np.exp(-(distance**2))).sum(1))


def cube(channels: int = 200, materials: int = 8, side: int = 512) -> Mixture:
    """A scene of broad reflectance spectra under uneven light, with 1% of noise."""
    rng = np.random.default_rng(materials)
    mixing = 0.1 + bands(rng, channels, materials, 5, 0.1)
    shade = np.linspace(0.7, 1, side, dtype=np.float32)
    light = np.tensordot((3000 * mixing).astype(np.float32), patches(rng, materials, side) * shade, 1)
    light += 0.01 * light.mean() * rng.standard_normal(light.shape, np.float32)
    return np.rint(np.maximum(light, 0)).astype(np.uint16), mixing


def raman_map(channels: int = 2000, materials: int = 5, side: int = 100) -> Mixture:
    """Narrow bands, with photon noise."""
    rng = np.random.default_rng(channels)
    mixing = 0.02 + bands(rng, channels, materials, 15, 0.004)
    return rng.poisson(np.tensordot(500 * mixing, patches(rng, materials, side), 1)).astype(np.float32), mixing


def spectra(channels: int = 4000, materials: int = 5, count: int = 5000) -> Mixture:
    """A table of spectra in no order, each of a few of the materials."""
    rng = np.random.default_rng(materials)
    mixing = bands(rng, channels, materials, 10, 0.01)
    light = mixing @ rng.dirichlet(np.full(materials, 0.3), count).T
    return (light + rng.normal(0, 0.005, light.shape)).astype(np.float32), mixing


def slide(side: int = 6144) -> Mixture:
    """Nuclei in haematoxylin on stroma in eosin, with gaps of bare glass. The tissue repeats, and its noise does not."""
    rng, tile = np.random.default_rng(side), 1024
    mixing = np.array([[0.65, 0.07], [0.70, 0.99], [0.29, 0.11]])
    nuclei = np.minimum(spots(rng, 1, tile, 400)[0] / 900, 1.2)
    texture = gaussian_filter(rng.normal(size=(tile, tile)), 8)
    stroma = np.clip(0.25 + 0.2 * texture / texture.std(), 0, None) * np.clip(1 - 2 * nuclei, 0, None)
    light = (240 * 10 ** -np.tensordot(mixing, [nuclei, stroma], 1)).astype(np.float32)
    image = np.empty((3, side, side), np.uint8)
    for channel, part in zip(image, light):
        noise = 1.5 * rng.standard_normal((side, side), np.float32)
        channel[:] = np.rint(np.clip(np.tile(part, (side // tile, side // tile)) + noise, 0, 255))
    return image, mixing


def leads(count: int = 64, samples: int = 300_000) -> Mixture:
    """As many independent sources as leads, in single precision."""
    _, mixing, mixed = linear_mixture(count, count, samples)
    return mixed.astype(np.float32), mixing


def by_fastica(image: np.ndarray, count: int) -> np.ndarray:
    model = FastICA(count, whiten_solver="eigh", random_state=0)
    model.fit_transform(flat(image).T)
    return np.asarray(model.mixing_)


def by_nmf(image: np.ndarray, count: int) -> np.ndarray:
    model = NMF(count, random_state=0)
    model.fit_transform(np.maximum(flat(image), 0).T)
    return np.asarray(model.components_.T)


def by_vca(image: np.ndarray, count: int) -> np.ndarray:
    """Its amounts are one product in single precision, and may be negative."""
    mixing = vca(thin(flat(image), PEER_SAMPLES).astype(np.float64), count)
    np.linalg.pinv(mixing).astype(np.float32) @ flat(image)
    return mixing


def by_macenko(image: np.ndarray, _count: int) -> np.ndarray:
    """It is told the white point. Its amounts are one product in single precision, and may be negative."""
    absorbance = -np.log10(np.maximum(flat(image), 1) / np.float32(240))
    mixing = macenko(thin(absorbance, PEER_SAMPLES).astype(np.float64))
    np.linalg.pinv(mixing).astype(np.float32) @ absorbance
    return mixing


Method = Callable[[np.ndarray, int], np.ndarray]
PEER_NAMES: dict[Method, str] = {
    by_fastica: "scikit-learn FastICA, eigh",
    by_nmf: "scikit-learn NMF",
    by_vca: "NumPy VCA, unconstrained amounts",
    by_macenko: "NumPy Macenko, unconstrained amounts",
}


def mixing_of(answer: Answer) -> np.ndarray:
    return np.array(answer.result["model"]["mixing"])


def job(
    name: str,
    mixture: Mixture,
    kind: str,
    method: Method,
    target: float | None,
    earlier: dict[str, object] | None = None,
) -> Case:
    """The peer is told the number of sources, and Unblend only the kind of data.

    With `earlier`, the options that release 0.1.0 takes for the same job, EARLIER_BUILD is a second peer.
    """
    image, truth = mixture
    count = truth.shape[1]

    def score(found: np.ndarray) -> str:
        return mean_angle(truth, found) + ("" if found.shape == truth.shape else f", {found.shape[1]} sources")

    def score_answer(answer: Answer) -> str:
        return score(mixing_of(answer))

    peers = [Peer(PEER_NAMES[method], lambda: method(image, count), target, score)]
    if EARLIER_BUILD and earlier is not None:
        peers.append(Peer("earlier build", "earlier", 2.5, score_answer, earlier))
    return Case(name, "separate", peers, image, options={"kind": kind}, accuracy=score_answer, scores_channels=False)


def eeg_job(recording: np.ndarray) -> Case:
    """With no truth, the score is the mutual information that is removed: more is better."""
    count, doubles = len(recording), recording.astype(np.float64)

    def score(mixing: np.ndarray) -> str:
        return f"{information_removed(doubles, mixing):.2f} nats removed"

    return Case(
        f"real EEG, {count} × {recording.shape[1]:,}",
        "separate",
        [
            Peer(PEER_NAMES[by_fastica], lambda: by_fastica(doubles, count), 1, score),
            Peer("Picard, extended Infomax", lambda: picard(doubles, count), 5, score),
        ],
        recording,
        accuracy=lambda answer: score(mixing_of(answer)),
        scores_channels=False,
    )


def cases() -> Iterator[Case]:
    yield job("40 dyes in 40 channels, 700²", dye_panel(), "fluorescence", by_fastica, 2)
    eeg = public_data("suite/eeg-32.npz")
    if eeg:
        yield eeg_job(np.load(eeg)["x"])
    yield job("64 leads × 300,000", leads(), "signals", by_fastica, 2)
    yield job("cube, 512² × 200, 8 materials", cube(), "spectral-image", by_vca, 1)
    yield job("Raman map, 100² × 2,000", raman_map(), "spectra", by_vca, 2)
    yield job("lambda stack, 1536² × 32, 6 dyes", lambda_stack(), "fluorescence", by_vca, None, earlier={})
    yield job("slide, 6144²", slide(), "stains", by_macenko, None, earlier={"transfer": "absorbance", "sources": 2})
    for channels in 1000, 4000:
        yield job(f"spectra, {channels:,} channels × 5,000", spectra(channels), "spectra", by_nmf, None)
    yield exact_case(20, 30_000, (1, 1))
    for count in 1_048_576, 10_000_000:
        exact = exact_case(4, count, (2, 5))
        yield exact
        yield replace(exact, name=f"{exact.name}, handed over", call="handOver")
