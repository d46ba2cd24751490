"""Reading and writing tables, arrays and sound."""

import io
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from harness import SCRATCH, Answer, Case, Peer
from scipy.io import loadmat, savemat, wavfile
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


def array_cases(cube: np.ndarray, sound: np.ndarray) -> Iterator[Case]:
    npy, npz, mat, wav = (SCRATCH / f"array.{ending}" for ending in ("npy", "npz", "mat", "wav"))
    np.save(npy, cube)
    yield load_case("npy, 256² × 200 uint16", [npy], Peer("numpy.load", lambda: bands_first(np.load(npy))), np.asarray)
    np.savez_compressed(npz, cube=cube)
    yield load_case("npz, the same", [npz], Peer("numpy.load", lambda: bands_first(np.load(npz)["cube"])), np.asarray)
    savemat(mat, {"cube": cube}, do_compression=True)
    yield load_case("MATLAB 7, the same", [mat], Peer("SciPy", lambda: bands_first(loadmat(mat)["cube"])), np.asarray)
    wavfile.write(wav, 48_000, sound)
    yield load_case("WAV, 4 × 60 s", [wav], Peer("SciPy", lambda: bands_first(wavfile.read(wav)[1])), np.asarray)


def encode_cases(signals: np.ndarray, bands: np.ndarray) -> Iterator[Case]:
    def save_envi() -> None:
        envi.save_image(str(SCRATCH / "out.hdr"), np.moveaxis(bands, 0, -1), interleave="bil", force=True)

    def save_table() -> None:
        np.savetxt(io.BytesIO(), signals.T, fmt="%.9g", delimiter=",")

    for name, data, peer in (
        ("csv", signals, Peer("numpy.savetxt", save_table)),
        ("wav", signals, Peer("SciPy", lambda: wavfile.write(io.BytesIO(), 48_000, signals.T))),
        ("npy", bands, Peer("numpy.save", lambda: np.save(io.BytesIO(), bands))),
        ("envi", bands, Peer("Spectral Python", save_envi)),
    ):
        size = " × ".join(f"{length:,}" for length in data.shape)
        yield Case(f"encode, {name}, {size} float32", "encode", [peer], data=data, options={"format": name})


def cases() -> Iterator[Case]:
    rng = np.random.default_rng(0)
    SCRATCH.mkdir(parents=True, exist_ok=True)
    signals = rng.standard_normal((4, 1_000_000))
    table = np.column_stack([np.arange(signals.shape[1]) / 1000, signals.T])
    yield table_case("6 decimals", table, "%.6f", ",")
    yield table_case("19 digits", table, "%.18e", " ")
    cube = rng.poisson(500, (256, 256, 200)).astype(np.uint16)
    for interleave in "bsq", "bil", "bip":
        yield envi_case(cube, interleave)
    yield from array_cases(cube, rng.integers(-9000, 9000, (48_000 * 60, 4), dtype=np.int16))
    yield from encode_cases(signals.astype(np.float32), rng.random((4, 1024, 1024), dtype=np.float32))
