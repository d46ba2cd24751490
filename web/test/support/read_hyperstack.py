"""Prints, as JSON, the axes, resolution, ImageJ metadata and channels of the TZCYX stack on the standard input."""

import io
import json
import sys

import tifffile

with tifffile.TiffFile(io.BytesIO(sys.stdin.buffer.read())) as file:
    stack = file.asarray()
    channels = [stack[:, :, c].ravel().tolist() for c in range(stack.shape[2])]
    print(json.dumps([file.series[0].axes, file.pages[0].resolution, file.imagej_metadata, channels]))
