"""The readers of instruments' files, each beside the reader that Python's users have."""

# This is a package so that `make bench` leaves it out: its peers need an older Python, which `make bench-readers` has.

import importlib
import json
import logging
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import edfio
import h5py
import imagecodecs
import nd2
import numpy as np
import oiffile
import openpyxl
import tifffile
import zarr
from harness import SCRATCH, Answer, Case, Peer, public_data
from rsciio import hspy, renishaw

from cases.files import exactness, micrograph

# conda-forge's czifile looks for this codec under its old name, as it is imported.
imagecodecs.jxr_decode = imagecodecs.jpegxr_decode
czifile = importlib.import_module("czifile")

# RosettaSciIO warns about an optional package on every read.
logging.getLogger("rsciio").setLevel(logging.ERROR)

LOSSY_TOLERANCE = 0.005
"""Two decoders of one lossy picture differ by less than this share of its sum."""


def sheet(path: Path) -> list[Any]:
    return list(openpyxl.load_workbook(path, read_only=True).worksheets[0].values)


def signals(path: Path) -> list[np.ndarray]:
    recording = edfio.read_bdf(path) if path.suffix == ".bdf" else edfio.read_edf(path)
    return [signal.data for signal in recording.signals if signal.label != "Status"]


Reference = tuple[str, Callable[[Path], Any]]

BYTES: Reference = ("no reader on conda-forge; the bytes alone", Path.read_bytes)
CZIFILE: Reference = ("czifile", czifile.imread)
ND2: Reference = ("nd2", lambda path: np.array(nd2.imread(path)))
TIFFFILE: Reference = ("tifffile", tifffile.imread)

PUBLIC_FILES: list[tuple[str, str, Reference]] = [
    ("CZI", "microscopes/CD_s_1_t_3_c_2_z_5.czi", CZIFILE),
    ("CZI, JPEG XR", "microscopes/made-jpegxr-lossless-gray16.czi", CZIFILE),
    ("ND2", "microscopes/example-multichannel.nd2", ND2),
    ("ND2, lossless", "microscopes/made-lossless-4ch.nd2", ND2),
    ("LIF", "microscopes/xz-example.lif", BYTES),
    ("OIB", "microscopes/test.oib", ("oiffile", oiffile.imread)),
    ("SVS, JPEG", "microscopes/cmu_small_region.svs", TIFFFILE),
    ("SVS, JPEG 2000", "microscopes/tcga-cr-7395-01a-01-ts1.svs", TIFFFILE),
    ("QPTIFF", "microscopes/FIHC4__0929309_HP_IM3_2_component_data.tif", TIFFFILE),
    ("WDF", "instruments/renishaw_test_streamline.wdf", ("RosettaSciIO", lambda path: renishaw.file_reader(str(path)))),
    ("SPC", "instruments/4d_map.spc", BYTES),
    ("OPUS", "instruments/peach_juice.0", BYTES),
    ("Omnic SPG", "instruments/CO@Mo_Al2O3.SPG", BYTES),
    ("JCAMP-DX", "instruments/sqzdupd1.jdx", BYTES),
    ("WiRE text", "instruments/wire_chondro_cut.txt", ("numpy.loadtxt", np.loadtxt)),
    ("HyperSpy", "instruments/CuZn_EELS_mapping_tutorial.hspy", ("RosettaSciIO", lambda p: hspy.file_reader(str(p)))),
    ("xlsx", "instruments/scio_forensic_P_avg.xlsx", ("openpyxl", sheet)),
    ("EDF", "instruments/mne_test.edf", ("edfio", signals)),
    ("BDF", "instruments/mne_test.bdf", ("edfio", signals)),
]


def public_case(name: str, path: Path, reference: Reference) -> Case:
    """It is scored by the sum that the reference readers gave."""
    expected = json.loads(path.with_name("expected.json").read_text())[path.name]
    total = expected.get("sum") or sum(expected["channel_sums"])
    tolerance = LOSSY_TOLERANCE if expected.get("lossy") else 1e-9

    def accuracy(answer: Answer) -> str:
        return "same sum" if np.isclose(answer.channels.sum(), total, rtol=tolerance) else "WRONG"

    peer = Peer(reference[0], lambda: reference[1](path))
    return Case(f"load {name}, {path.stat().st_size / 1e6:.1f} MB", "load", [peer], files=[path], accuracy=accuracy)


def zarr_case(image: np.ndarray, codec: str) -> Case:
    path = SCRATCH / f"{codec}.zarr.zip"
    description: Any = {"multiscales": [{"axes": ["c", "y", "x"], "datasets": [{"path": "0"}]}]}
    with zarr.storage.ZipStore(path, mode="w") as store:
        group = zarr.create_group(store, zarr_format=2, attributes=description)
        blosc = {"id": "blosc", "cname": codec, "clevel": 5, "shuffle": 1}
        group.create_array("0", data=image, chunks=(1, 512, 512), compressors=blosc)
    peer = Peer("zarr", lambda: zarr.open_array(zarr.storage.ZipStore(path), path="0", mode="r")[:])
    return Case(f"load OME-Zarr, 4 × 2048², Blosc {codec}", "load", [peer], files=[path], accuracy=exactness(image))


def hdf5_case(image: np.ndarray) -> Case:
    path = SCRATCH / "chunks.h5"
    with h5py.File(path, "w") as file:
        file.create_dataset("data", data=image, chunks=True, compression="gzip", shuffle=True)

    def read() -> Any:
        with h5py.File(path) as file:
            return file["data"][:]

    return Case("load HDF5, 4 × 2048², deflate", "load", [Peer("h5py", read)], files=[path], accuracy=exactness(image))


def cases() -> Iterator[Case]:
    for name, file, reference in PUBLIC_FILES:
        path = public_data(file)
        if path:
            yield public_case(name, path, reference)
    image = micrograph()
    yield zarr_case(image, "lz4")
    yield zarr_case(image, "zstd")
    yield hdf5_case(image)
