// Where the strips or tiles of an OME-TIFF file lie. They are not compressed, so all is known before they are written.

export interface Level {
  height: number;
  width: number;
  /** The side of a tile. A file without a pyramid has strips. */
  tile?: number;
  /** The rows of a strip or of a tile. */
  bandRows: number;
}

/** The rows of one strip, or of one row of tiles. */
export interface Band {
  level: number;
  top: number;
  rows: number;
}

/** The sides of a tile, with the one that viewers like best first. */
const tileSides = [256, 128, 64] as const;
/** A row of tiles is held for each channel and level. Smaller tiles keep that within this many bytes. */
const mostHeldBytes = 2 ** 28;
/** About the pixels of a strip. */
const stripPixels = 2 ** 16;

/** Each level of a pyramid is half as large as the one before, down to one tile. */
function pyramidOf(height: number, width: number, tile: number): Level[] {
  const level = { height, width, tile, bandRows: tile };
  if (Math.max(height, width) <= tile) return [level];
  return [level, ...pyramidOf(Math.ceil(height / 2), Math.ceil(width / 2), tile)];
}

export function levelsOf(height: number, width: number, channelCount: number, pyramid: boolean): Level[] {
  if (!pyramid) return [{ height, width, bandRows: Math.min(height, Math.ceil(stripPixels / width)) }];
  // All levels together are twice as wide as the first.
  const rowBytes = 2 * width * channelCount * Float32Array.BYTES_PER_ELEMENT;
  return pyramidOf(height, width, tileSides.find((side) => side * rowBytes <= mostHeldBytes) ?? tileSides[2]);
}

/** The bands of one plane in the order of the file. A lower level's band follows the two bands that it halves. */
export function* bandsOf(levels: Level[]): Generator<Band> {
  function* completed(level: number, top: number): Generator<Band> {
    const { height, bandRows } = levels[level] as Level;
    yield { level, top, rows: Math.min(bandRows, height - top) };
    const endsPair = top % (2 * bandRows) !== 0 || top + bandRows >= height;
    if (endsPair && level + 1 < levels.length) yield* completed(level + 1, bandRows * Math.floor(top / (2 * bandRows)));
  }
  const { height, bandRows } = levels[0] as Level;
  for (let top = 0; top < height; top += bandRows) yield* completed(0, top);
}

export interface Segments {
  /** From the start of their plane. */
  offsets: number[];
  lengths: number[];
}

/** The segments of one plane, by page and then by level, and the bytes that they take together. */
export function planeLayoutOf(levels: Level[], pages: number, pixelBytes: number) {
  const segments = Array.from({ length: pages }, () => levels.map((): Segments => ({ offsets: [], lengths: [] })));
  let planeBytes = 0;
  for (const { level, rows } of bandsOf(levels)) {
    const { width, tile } = levels[level] as Level;
    const length = pixelBytes * (tile ? tile * tile : rows * width);
    for (const ofPage of segments) {
      for (let left = 0; left < width; left += tile ?? width) {
        ofPage[level]?.offsets.push(planeBytes);
        ofPage[level]?.lengths.push(length);
        planeBytes += length;
      }
    }
  }
  return { segments, planeBytes };
}
