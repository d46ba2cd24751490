// What the samples of a page's pixels mean: measurements, colours, entries of a colour table, or alpha.
import type { TypedArray } from '../../../signals.ts';
import type { Dimension } from '../../data/metadata.ts';
import { isGrey, isTint } from '../../data/pixels.ts';
import { compressions } from './codecs.ts';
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

/** Whether a sample is used as alpha is: rows from the top, middle and bottom are largely opaque or transparent. */
async function looksLikeAlpha(page: Page, sample: number): Promise<boolean> {
  const opaque = page.type.startsWith('f') ? 1 : 2 ** page.bits - 1;
  const reader = new RowReader(page.directory.file, 0);
  let [extreme, opaques] = [0, 0];
  for (const top of [0, page.height >> 1, page.height - 1]) {
    reader.begin();
    const row = (await reader.read(page, Math.floor(sample / page.interleaved), top, 1))[sample % page.interleaved];
    for (const value of row ?? []) {
      if (value === opaque) opaques++;
      if (value === opaque || value === 0) extreme++;
    }
  }
  return opaques > 0 && 2 * extreme >= 3 * page.width;
}

/** tifffile and GDAL mark the fourth of four bands as alpha by default, so for their files the values decide. */
async function alphaOf(page: Page, series: Series): Promise<number | undefined> {
  const extra = await page.directory.numbers('extraSamples');
  const marked = extra.findIndex((kind) => kind === 1 || kind === 2);
  const sample = page.samples - extra.length + marked;
  if (marked < 0 || sample < 1 || series.measured) return undefined;
  const doubtful = page.samples === 4 && (series.alphaByDefault || page.directory.count('geoKeys') > 0);
  return !doubtful || (await looksLikeAlpha(page, sample)) ? sample : undefined;
}

export async function coloursOf(page: Page, series: Series, keepAlpha: boolean): Promise<Colours> {
  const { directory, photometric } = page;
  const alpha = keepAlpha ? undefined : await alphaOf(page, series);
  const samples = [...Array(page.samples).keys()].filter((sample) => sample !== alpha);
  const notes = [];
  if (alpha)
    notes.push(`Sample ${alpha + 1} is marked as alpha, and is the mask. If it is a channel, use 'keepAlpha'.`);
  if (photometric === photometrics.whiteIsZero) notes.push('The values are the stored ones, in which 0 is white.');
  const palette = samples.length === 1 ? await paletteOf(page, series) : undefined;
  if (palette) {
    const axis = { name: 'colour', length: palette.length };
    return { axis, samples: palette.map(() => 0), palette, alpha, notes };
  }
  const yCbCr = photometric === photometrics.yCbCr;
  const rgb =
    photometric === photometrics.rgb || (yCbCr && (await directory.number('compression')) === compressions.jpeg);
  const colour = rgb && samples.length === 3 && !series.measured;
  const inks = photometric === photometrics.inks ? ['cyan', 'magenta', 'yellow', 'black'] : undefined;
  const names = yCbCr && !rgb ? ['Y', 'Cb', 'Cr'] : inks;
  return { axis: { name: colour ? 'colour' : 'channel', length: samples.length }, samples, alpha, names, notes };
}
