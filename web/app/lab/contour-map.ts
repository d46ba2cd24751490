/** From low to high. Lightness rises steadily, so it also reads in grey. */
const palette = [
  [24, 22, 72],
  [38, 84, 140],
  [32, 146, 140],
  [126, 200, 110],
  [250, 235, 150],
];

/** The number of contour bands, and the picture's side in pixels. */
const bands = 18;
const side = 480;

function colourOf(share: number): number[] {
  const at = share * (palette.length - 1);
  const [from = [], to = from] = palette.slice(Math.floor(at));
  return [...from.map((value, i) => value + ((to[i] ?? 0) - value) * (at % 1)), 255];
}

/** Heights, bottom row first, as a map in bands of colour. */
export function contourMap(heights: number[][], logarithmic: boolean): OffscreenCanvas {
  const all = heights.flat().filter(Number.isFinite);
  const [least, most] = [Math.min(...all), Math.max(...all)];
  // Î and Ĉ can be negative, and are then measured from just below their least value.
  const floor = least > 0 ? 0 : least - (most - least) / 100;
  const scaled = (height: number): number => (logarithmic ? Math.log(height - floor) : height);
  const shareOf = (height: number): number =>
    Number.isFinite(height) ? (scaled(height) - scaled(least)) / (scaled(most) - scaled(least) || 1) : 1;
  const last = heights.length - 1;
  const shares = heights.map((row) => row.map(shareOf));
  const interpolated = (pixel: number, value: (cell: number) => number): number => {
    const at = Math.min(Math.max(((pixel + 0.5) / side) * heights.length - 0.5, 0), last);
    return value(Math.floor(at)) * (1 - (at % 1)) + value(Math.ceil(at)) * (at % 1);
  };
  const colours = Array.from({ length: bands }, (_, band) => colourOf(band / (bands - 1)));
  const image = new ImageData(side, side);
  for (let y = 0; y < side; y++) {
    const line = shares.map((_, column) => interpolated(side - 1 - y, (row) => shares[row]?.[column] ?? 0));
    for (let x = 0; x < side; x++) {
      const band = Math.min(Math.floor(bands * interpolated(x, (column) => line[column] ?? 0)), bands - 1);
      image.data.set(colours[band] ?? [], 4 * (y * side + x));
    }
  }
  const canvas = new OffscreenCanvas(side, side);
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  return canvas;
}
