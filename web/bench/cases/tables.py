"""Reading and writing tables and arrays."""

import io
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from harness import SCRATCH, Answer, Case, Peer
from scipy.io import loadmat, savemat
from spectral.io import envi

WITHIN_TWICE = 0.5


def load_case(name: str, files: list[Path], peer: Peer, channels: Callable[[Any], np.ndarray]) -> Case:
    """`channels` puts what the peer read in the library's order."""

    def agreement(answer: Answer) -> str:
        assert callable(peer.run)
        expected = channels(peer.run())
        return "same values" if np.array_equal(answer.channels, expected.reshape(len(expected), -1)) else "DIFFERENT"

    return Case(f"load, {name}", "load", [peer], files=files, accuracy=agreement)


def table_case(name: str, table: np.ndarray, spelling: str, delimiter: str) -> Case:
    path = SCRATCH / "table.txt"
    header = delimiter.join(["time", "a", "b", "c", "d"])
    np.savetxt(path, table, fmt=spelling, delimiter=delimiter, header=header, comments="")
    peer = Peer("numpy.loadtxt", lambda: np.loadtxt(path, delimiter=delimiter, skiprows=1), WITHIN_TWICE)
    return load_case(f"table of 1,000,000 × 5, {name}", [path], peer, lambda rows: rows.T[1:])


def bands_first(cube: np.ndarray) -> np.ndarray:
    """The library gives one array a channel, so its peers are timed up to that too."""
    return np.ascontiguousarray(np.moveaxis(np.asarray(cube), -1, 0))


def envi_case(cube: np.ndarray, interleave: str) -> Case:
    header = SCRATCH / "cube.hdr"
    envi.save_image(str(header), cube, interleave=interleave, force=True)
    peer = Peer("Spectral Python", lambda: bands_first(envi.open(str(header)).load(dtype=cube.dtype)))
    return load_case(f"ENVI {interleave}, 256² × 200 uint16", [header, header.with_suffix(".img")], peer, np.asarray)


def matlab_case(cube: np.ndarray) -> Case:
    path = SCRATCH / "array.mat"
    savemat(path, {"cube": cube}, do_compression=True)
    peer = Peer("SciPy", lambda: bands_first(loadmat(path)["cube"]))
    return load_case("MATLAB 7, 256² × 200 uint16", [path], peer, np.asarray)


def csv_case(signals: np.ndarray) -> Case:
    peer = Peer("numpy.savetxt", lambda: np.savetxt(io.BytesIO(), signals.T, fmt="%.9g", delimiter=","))
    return Case("encode, CSV of 1,000,000 × 4", "encode", [peer], data=signals, options={"format": "csv"})


def cases() -> Iterator[Case]:
    rng = np.random.default_rng(0)
    signals = rng.standard_normal((4, 1_000_000))
    table = np.column_stack([np.arange(signals.shape[1]) / 1000, signals.T])
    yield table_case("6 decimals", table, "%.6f", ",")
    yield csv_case(signals.astype(np.float32))
    cube = rng.poisson(500, (256, 256, 200)).astype(np.uint16)
    yield envi_case(cube, "bip")
    yield matlab_case(cube)
