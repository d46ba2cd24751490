// What the samples of a page's pixels mean: measurements, colours, entries of a colour table, or alpha.
import type { TypedArray } from '../../../signals.ts';
import type { Dimension } from '../../data/metadata.ts';
import { isGrey, isTint } from '../../data/pixels.ts';
import type { Page } from './page.ts';
import { RowReader } from './rows.ts';
import type { Series } from './series.ts';
import { photometrics } from './tags.ts';

export interface Colours {
  /** The axis of what a page gives. */
  axis: Dimension;
  /** The stored sample that each entry of the axis comes from. */
  samples: number[];
  /** The table that each entry is looked up in. */
  palette?: TypedArray[];
  /** The stored sample that is the mask. */
  alpha?: number;
  names?: string[];
  notes: string[];
}

/** The colour table as one table for grey or three for colour, or none if it only tints the stored values. */
async function paletteOf(
  { directory, bits, photometric }: Page,
  { dialect }: Series,
): Promise<TypedArray[] | undefined> {
  if (photometric !== photometrics.palette || bits > 8 || dialect || directory.count('colourTable') < 3)
    return undefined;
  const entries = await directory.numbers('colourTable');
  const fullScale = entries.some((entry) => entry > 255) ? 65535 : 255;
  const all = fullScale === 255 ? Uint8Array.from(entries) : Uint16Array.from(entries);
  const length = Math.floor(all.length / 3);
  const table = [0, 1, 2].map((part) => all.subarray(part * length, (part + 1) * length));
  if (isTint(table, fullScale)) return undefined;
  return isGrey(table) ? table.slice(0, 1) : table;
}

/** The rows, spread over the page, whose values tell alpha from a channel. */
const sampledRows = 16;

/** Alpha is opaque in over this share of the pixels where it is not 0. */
const leastOpaqueOfVisible = 1 / 2;
/** If it is opaque in less than this share of all pixels, it is alpha only if what it hides is one colour. */
const leastOpaqueOfAll = 1 / 4;

/** Whether the last of four samples is used as alpha is. A sparse dye is mostly 0 too, but other dyes show where it is. */
async function looksLikeAlpha(page: Page): Promise<boolean> {
  const opaque = page.type.startsWith('f') ? 1 : 2 ** page.bits - 1;
  const reader = new RowReader(page.directory.file, 0);
  const rows = Math.min(sampledRows, page.height);
  let [clear, solid] = [0, 0];
  const hidden = new Set<number>();
  for (let i = 0; i < rows; i++) {
    reader.begin();
    const top = Math.floor(((i + 0.5) * page.height) / rows);
    const samples: TypedArray[] = [];
    for (let layer = 0; samples.length < 4; layer++) samples.push(...(await reader.read(page, layer, top, 1)));
    for (const [x, value] of (samples[3] as TypedArray).entries()) {
      if (value === opaque) solid++;
      if (value !== 0) continue;
      clear++;
      for (const sample of samples.slice(0, 3)) hidden.add(sample[x] as number);
    }
  }
  const pixels = rows * page.width;
  const oneHiddenColour = hidden.size <= 3;
  return solid > leastOpaqueOfVisible * (pixels - clear) && (solid >= leastOpaqueOfAll * pixels || oneHiddenColour);
}

const alphaKinds = { associated: 1, unassociated: 2 };

/** tifffile, GDAL and others mark the fourth of four bands as alpha without being asked, so there the values decide. */
async function alphaOf(page: Page, series: Series): Promise<number | undefined> {
  const extra = await page.directory.numbers('extraSamples');
  const marked = extra.findIndex((kind) => kind === alphaKinds.associated || kind === alphaKinds.unassociated);
  const sample = page.samples - extra.length + marked;
  if (marked < 0 || sample < 1 || series.measured) return undefined;
  const { directory } = page;
  const byTifffile =
    /^tifffile/.test(await directory.text('software')) || /^{"shape"/.test(await directory.text('description'));
  const ordinaryPicture = page.bits === 8 && page.interleaved === 4 && !byTifffile && directory.count('geoKeys') === 0;
  const doubtful = page.samples === 4 && sample === 3 && extra[marked] === alphaKinds.unassociated && !ordinaryPicture;
  return !doubtful || (await looksLikeAlpha(page)) ? sample : undefined;
}

export async function coloursOf(page: Page, series: Series, keepAlpha: boolean): Promise<Colours> {
  const { photometric } = page;
  const alpha = keepAlpha ? undefined : await alphaOf(page, series);
  const samples = [...Array(page.samples).keys()].filter((sample) => sample !== alpha);
  const notes = [];
  if (alpha) notes.push(`Sample ${alpha + 1} is marked as alpha, and is the mask.`);
  if (photometric === photometrics.whiteIsZero) notes.push('The values are the stored ones, in which 0 is white.');
  const palette = samples.length === 1 ? await paletteOf(page, series) : undefined;
  if (palette) {
    const axis = { name: 'colour', length: palette.length };
    return { axis, samples: palette.map(() => 0), palette, alpha, notes };
  }
  const yCbCr = photometric === photometrics.yCbCr;
  const rgb = photometric === photometrics.rgb || (yCbCr && page.codec.pictorial);
  const colour = rgb && samples.length === 3 && !series.measured;
  const inks = photometric === photometrics.inks ? ['cyan', 'magenta', 'yellow', 'black'] : undefined;
  const names = yCbCr && !rgb ? ['Y', 'Cb', 'Cr'] : inks;
  return { axis: { name: colour ? 'colour' : 'channel', length: samples.length }, samples, alpha, names, notes };
}
