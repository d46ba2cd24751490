"""The usual methods for independent sources. Each takes x (channels by samples) and a count, and gives the mixing."""

import numpy as np
import picard as python_picard
from sklearn.decomposition import FastICA

from baselines.unmixers import Matrix, basis

SOBI_LAGS = 100
"""EEGLAB's default."""
SOBI_SWEEPS, SMALLEST_ROTATION = 100, 1e-6


def fastica(x: Matrix, count: int) -> Matrix:
    """scikit-learn's FastICA as it comes."""
    return np.asarray(FastICA(count, random_state=0).fit(x.T).mixing_)


def picard(x: Matrix, count: int, ortho: bool = False, extended: bool = True) -> Matrix:
    """python-picard (Ablin, Cardoso and Gramfort 2018). With the defaults here, it solves extended Infomax."""
    whitening, unmixing, _ = python_picard.picard(x, n_components=count, ortho=ortho, extended=extended, random_state=0)
    return np.linalg.pinv(unmixing @ whitening)


def lagged_covariances(x: Matrix, count: int, lags: int) -> tuple[Matrix, Matrix]:
    """The whitened data's symmetric covariances at lags from 1, and the matrix that undoes the whitening."""
    centred = x - x.mean(1, keepdims=True)
    axes = basis(centred, count)
    reduced = axes.T @ centred
    deviations = reduced.std(1)
    white = reduced / deviations[:, None]
    products = np.array([white[:, lag:] @ white[:, :-lag].T / (x.shape[1] - lag) for lag in range(1, lags + 1)])
    return (products + products.transpose(0, 2, 1)) / 2, axes * deviations


def amuse(x: Matrix, count: int) -> Matrix:
    """AMUSE (Tong et al. 1991): the eigenvectors of the covariance at a lag of one sample."""
    covariances, colouring = lagged_covariances(x, count, 1)
    return colouring @ np.linalg.eigh(covariances[0])[1]


def sobi(x: Matrix, count: int) -> Matrix:
    """SOBI (Belouchrani et al. 1997): Jacobi rotations that make the covariances at many lags jointly diagonal."""
    covariances, mixing = lagged_covariances(x, count, SOBI_LAGS)
    for _ in range(SOBI_SWEEPS):
        largest = 0.0
        for p, q in zip(*np.triu_indices(count, 1)):
            gaps, crosses = covariances[:, p, p] - covariances[:, q, q], 2 * covariances[:, p, q]
            angle = np.arctan2(2 * gaps @ crosses, gaps @ gaps - crosses @ crosses) / 4
            rotation = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
            covariances[:, :, [p, q]] = covariances[:, :, [p, q]] @ rotation
            covariances[:, [p, q]] = rotation.T @ covariances[:, [p, q]]
            mixing[:, [p, q]] = mixing[:, [p, q]] @ rotation
            largest = max(largest, abs(float(angle)))
        if largest < SMALLEST_ROTATION:
            break
    return mixing
