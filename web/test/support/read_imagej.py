"""Prints, as JSON, the ImageJ metadata that tifffile finds in the TIFF file on the standard input."""

import io
import json
import sys

import tifffile

with tifffile.TiffFile(io.BytesIO(sys.stdin.buffer.read())) as file:
    metadata = file.imagej_metadata
    metadata["LUTs"] = [table[:, -1].tolist() for table in metadata["LUTs"]]
print(json.dumps(metadata))
