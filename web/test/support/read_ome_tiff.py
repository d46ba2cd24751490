"""Prints, as JSON, what tifffile makes of the OME-TIFF file on the standard input."""

import io
import json
import sys

import numpy as np
import tifffile

with tifffile.TiffFile(io.BytesIO(sys.stdin.buffer.read())) as file:
    [series] = file.series
    summary = {
        "axes": series.axes,
        "type": str(series.dtype),
        "tiled": series.keyframe.is_tiled,
        "shapes": [level.shape for level in series.levels],
        "levels": [np.nan_to_num(level.asarray(), nan=-1).ravel().tolist() for level in series.levels],
        "ome": tifffile.xml2dict(file.ome_metadata)["OME"],
    }
print(json.dumps(summary))
