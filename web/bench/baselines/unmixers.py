"""The field's usual unmixing methods, each at one fixed setting.

Every peer takes x (channels x samples) and a count, and gives the mixing (channels x count). The samples are the points.
`amounts` then gives the sources in the same way for all. These are short versions, not the authors' code.
"""

import warnings

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import nnls
from sklearn.decomposition import NMF

Matrix = NDArray[np.float64]
TINY = 1e-12


def unit(x: Matrix) -> Matrix:
    return np.asarray(x / (np.linalg.norm(x, axis=0) + TINY * np.abs(x).max()))


def basis(x: Matrix, rank: int) -> Matrix:
    """The leading left singular vectors."""
    return np.linalg.eigh(x @ x.T)[1][:, ::-1][:, :rank]


def thin(x: Matrix, most: int) -> Matrix:
    return x if x.shape[1] <= most else x[:, np.random.default_rng(0).choice(x.shape[1], most, replace=False)]


def amounts(x: Matrix, mixing: Matrix) -> Matrix:
    """Nonnegative least squares for each sample."""
    q, r = np.linalg.qr(mixing)
    return np.array([nnls(r, sample, maxiter=1000)[0] for sample in (q.T @ x).T]).T


def coordinate_descent(factor: Matrix, gram: Matrix, cross: Matrix, passes: int = 5) -> Matrix:
    """Coordinate descent on the rows of a nonnegative factor, in place."""
    for _ in range(passes):
        for i in range(len(factor)):
            factor[i] = np.maximum(0, factor[i] + (cross[i] - gram[i] @ factor) / (gram[i, i] + TINY))
    return factor


def successive_projections(x: Matrix, count: int) -> list[int]:
    rest, picks = x.copy(), []
    for _ in range(count):
        picks.append(int(np.argmax((rest**2).sum(0))))
        direction = unit(rest[:, picks[-1:]])
        rest -= direction @ (direction.T @ rest)
    return picks


def spa(x: Matrix, count: int) -> Matrix:
    """Successive projection (Araujo et al. 2001), on the samples as they are."""
    return x[:, successive_projections(x, count)]


def vca(x: Matrix, count: int) -> Matrix:
    """Vertex component analysis (Nascimento and Bioucas-Dias 2005), projective form: the largest simplex of ten draws."""
    axes = basis(x, count)
    reduced = axes.T @ x
    points = reduced / (reduced.mean(1) @ reduced + TINY)
    rng, draws = np.random.default_rng(0), []
    for _ in range(10):
        picks: list[int] = []
        for _ in range(count):
            found = points[:, picks] if picks else np.eye(count)[:, :1]
            direction = rng.normal(size=count)
            direction -= found @ np.linalg.lstsq(found, direction, rcond=None)[0]
            picks.append(int(np.argmax(np.abs(direction @ points))))
        draws.append(picks)
    return axes @ reduced[:, max(draws, key=lambda picks: abs(np.linalg.det(points[:, picks])))]


def largest_simplex(x: Matrix, count: int) -> tuple[list[int], Matrix]:
    """N-FINDR's vertices, and every sample's barycentric coordinates among them."""
    centred = x - x.mean(1, keepdims=True)
    reduced = basis(centred, count - 1).T @ centred
    points = np.vstack([np.ones(x.shape[1]), reduced / np.abs(reduced).max()])
    picks = successive_projections(points, count)
    for _ in range(5):
        for i in range(count):
            picks[i] = int(np.argmax(np.abs(np.linalg.pinv(points[:, picks])[i] @ points)))
    return picks, np.linalg.pinv(points[:, picks]) @ points


def nfindr(x: Matrix, count: int) -> Matrix:
    """N-FINDR (Winter 1999)."""
    return x[:, largest_simplex(x, count)[0]]


def minvol(x: Matrix, count: int) -> Matrix:
    """Log-determinant NMF (Leplat, Ang and Gillis 2019) with columns that sum to one: weight 0.1, delta 0.1, SPA start."""
    x = np.maximum(thin(x, 4000), 0)
    x = x / x.max()
    w = spa(x, count)
    w = w / w.sum(0)
    h = amounts(x, w)
    delta = 0.1 * np.eye(count) * (w**2).sum(0).mean()
    volume = abs(np.linalg.slogdet((w.T @ w + delta) / (w**2).sum(0).mean())[1])
    weight = 0.1 * max(((x - w @ h) ** 2).sum(), 1e-6 * (x**2).sum()) / volume
    for _ in range(300):
        gram, cross = h @ h.T + weight * np.linalg.inv(w.T @ w + delta), x @ h.T
        for _ in range(3):
            for i in range(count):
                w[:, i] = onto_simplex(w[:, i] + (cross[:, i] - w @ gram[i]) / gram[i, i])
        coordinate_descent(h, w.T @ w, w.T @ x)
    return w


def onto_simplex(v: Matrix) -> Matrix:
    levels = (np.cumsum(np.sort(v)[::-1]) - 1) / np.arange(1, len(v) + 1)
    return np.maximum(v - levels.max(), 0)


def softmax(logits: Matrix, axis: int) -> Matrix:
    weights = np.exp(np.maximum(logits - logits.max(axis, keepdims=True), -60))
    return weights / weights.sum(axis, keepdims=True)


def edaa(x: Matrix, count: int) -> Matrix:
    """Entropic-descent archetypal analysis (Zouaoui et al. 2023) on unit-length samples, cut down to run on one core.

    Seven runs, one for each step size, on 3,000 samples and 24 principal axes. Of those within 5% of the best fit, the
    run with the least correlated columns is kept.
    """
    full = unit(thin(x, 3000))
    y, n = basis(full, 24).T @ full, full.shape[1]
    runs = []
    for power in range(-3, 4):
        log_a, log_b = np.zeros((count, n)), 0.1 * np.random.default_rng(power + 3).random((count, n))
        a, b = softmax(log_a, 0), softmax(log_b, 1)
        step = 2.0**power / np.linalg.norm(y @ b.T, 2) ** 2
        for _ in range(100):
            vertices = y @ b.T
            gram, cross = vertices.T @ vertices, vertices.T @ y
            for _ in range(5):
                log_a += step * (cross - gram @ a)
                a = softmax(log_a, 0)
            gram, cross = a @ a.T, a @ y.T
            for _ in range(5):
                log_b += step * np.sqrt(count / n) * (cross - gram @ (b @ y.T)) @ y
                b = softmax(log_b, 1)
        mixing = full @ b.T
        runs.append((np.abs(full - mixing @ a).sum(), (np.corrcoef(mixing.T) - np.eye(count)).max(), mixing))
    best = min(run[0] for run in runs)
    return min((run for run in runs if run[0] <= 1.05 * best), key=lambda run: run[1])[2]


def purest(x: Matrix, count: int) -> list[int]:
    """SIMPLISMA's picks (Windig and Guilment 1991), with an offset of 5% of the largest mean."""
    mean, deviation = np.abs(x.mean(0)), x.std(0)
    offset = 0.05 * mean.max()
    purity = deviation / (mean + offset)
    rest, picks = x / np.sqrt(mean**2 + (deviation + offset) ** 2), []
    for _ in range(count):
        picks.append(int(np.argmax(purity * (rest**2).sum(0))))
        direction = unit(rest[:, picks[-1:]])
        rest = rest - direction @ (direction.T @ rest)
    return picks


def simplisma(x: Matrix, count: int) -> Matrix:
    return x[:, purest(x, count)]


def mcr_als(x: Matrix, count: int) -> Matrix:
    """MCR-ALS (Tauler 1995) from SIMPLISMA: both factors nonnegative, 50 rounds or until the misfit moves by under 0.1%."""
    x = x / np.abs(x).max()
    w, last = unit(simplisma(x, count)).T.copy(), np.inf
    h = np.zeros((count, x.shape[1]))
    for _ in range(50):
        h = coordinate_descent(h, w @ w.T, w @ x, 60)
        w = coordinate_descent(w, h @ h.T, h @ x.T, 60)
        misfit = np.linalg.norm(x - w.T @ h)
        if abs(last - misfit) < 1e-3 * misfit:
            break
        last = misfit
    return w.T


def nmf(x: Matrix, count: int) -> Matrix:
    """scikit-learn's NMF as it comes, with negative values set to zero."""
    with warnings.catch_warnings(action="ignore"):
        return np.asarray(NMF(count, random_state=0).fit(np.maximum(x, 0).T).components_.T)


def macenko(absorbance: Matrix) -> Matrix:
    """Two stain vectors (Macenko et al. 2009): the 1st and 99th percentiles of the angle in the leading plane."""
    tissue = absorbance[:, absorbance.min(0) > 0.065]
    plane = np.linalg.eigh(np.cov(tissue))[1][:, [2, 1]]
    plane *= np.sign(plane[:, 0].sum())
    along, across = plane.T @ tissue
    ends = np.percentile(np.arctan2(across, along), [1, 99])
    return np.asarray(plane @ np.array([np.cos(ends), np.sin(ends)]))
