"""Prints, as JSON, what tifffile makes of the OME-TIFF file on the standard input. With --head, it reads no values."""

import io
import json
import sys

import numpy as np
import tifffile

wants_values = "--head" not in sys.argv

with tifffile.TiffFile(io.BytesIO(sys.stdin.buffer.read())) as file:
    [series] = file.series
    summary = {
        "axes": series.axes,
        "type": str(series.dtype),
        "big": file.is_bigtiff,
        "end": max(level.pages[-1].dataoffsets[-1] + level.pages[-1].databytecounts[-1] for level in series.levels),
        "tiled": series.keyframe.is_tiled,
        "shapes": [level.shape for level in series.levels],
        "levels": [np.nan_to_num(level.asarray(), nan=-1).ravel().tolist() for level in series.levels if wants_values],
        "ome": tifffile.xml2dict(file.ome_metadata)["OME"],
    }
print(json.dumps(summary))
