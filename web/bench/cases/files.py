"""Reading and writing pictures."""

import io
from collections.abc import Callable, Iterator
from typing import Any

import imagecodecs
import numpy as np
import tifffile
from harness import SCRATCH, Answer, Case, Peer

SIZE = 2048


def micrograph() -> np.ndarray:
    """Four 16-bit channels of smooth structure under photon noise, which compress as real ones do."""
    y, x = np.mgrid[:SIZE, :SIZE]
    light = [100 + 3000 * (np.sin(x / (40 + 9 * c)) * np.cos(y / (70 - 11 * c))) ** 8 for c in range(4)]
    return np.asarray(np.random.default_rng(0).poisson(light), np.uint16)


def exactness(image: np.ndarray) -> Callable[[Answer], str]:
    return lambda answer: "exact" if np.array_equal(answer.channels, image.reshape(len(image), -1)) else "WRONG"


def tiff_case(image: np.ndarray, name: str, **options: Any) -> Case:
    path = SCRATCH / f"{name}.tif"
    tifffile.imwrite(path, image, photometric="minisblack", **options)
    peer = Peer("tifffile", lambda: tifffile.imread(path), 0.5)
    return Case(f"load TIFF, 4 × 2048², {name}", "load", [peer], files=[path], accuracy=exactness(image))


def png_case(image: np.ndarray) -> Case:
    paths = [SCRATCH / f"channel-{c}.png" for c in range(len(image))]
    for path, channel in zip(paths, image):
        path.write_bytes(imagecodecs.png_encode(channel))
    peer = Peer("libpng", lambda: [imagecodecs.png_decode(path.read_bytes()) for path in paths])
    return Case("load PNG, 4 × 2048²", "load", [peer], files=paths, accuracy=exactness(image))


def writing_cases(image: np.ndarray) -> Iterator[Case]:
    floats = image.astype(np.float32)
    tiff = Peer("tifffile", lambda: tifffile.imwrite(io.BytesIO(), floats, imagej=True, metadata={"axes": "CYX"}))
    yield Case("encode TIFF, 4 × 2048²", "encode", [tiff], data=floats, options={"format": "tiff"})
    png = Peer("libpng, level 1", lambda: [imagecodecs.png_encode(channel, level=1) for channel in image])
    yield Case("encode PNG, 4 × 2048²", "encode", [png], data=image, options={"format": "png"})


def cases() -> Iterator[Case]:
    image = micrograph()
    yield tiff_case(image, "plain")
    yield tiff_case(image, "LZW", compression="lzw")
    yield tiff_case(image, "deflate, predictor, tiles", compression="zlib", predictor=True, tile=(256, 256))
    yield png_case(image)
    yield from writing_cases(image)
