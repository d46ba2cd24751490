// ENVI: a zip of a header and its data, interleaved by line so that one pass writes it.

import { bytesOf, type Chunk, utf8 } from '../bytes/bytes.ts';
import { zipped } from '../codecs/zip.ts';
import { axesRecordOf } from '../data/axes-record.ts';
import { enviOf } from '../data/georeference.ts';
import type { OnFraction } from '../data/load.ts';
import { type Description, geometryOf, type Source } from '../data/source.ts';
import { metresPerStep } from '../data/units.ts';
import { blocksOf, firstRowOf, floatsOf, needsDoubles, type Writer } from './blocks.ts';
import { interleaved } from './interleave.ts';

const dataTypes = { float32: 4, float64: 5 };

const unitNames: Record<string, string> = {
  nm: 'Nanometers',
  µm: 'Micrometers',
  mm: 'Millimeters',
  '1/cm': 'Wavenumber',
};

/** Text that cannot end its field or its entry. ENVI has no way to quote. */
const plain = (text: string): string =>
  text.replaceAll(',', ';').replaceAll('{', '(').replaceAll('}', ')').replace(/\s+/g, ' ');

const list = (entries: (string | number)[] | undefined): string | undefined => entries && `{${entries.join(', ')}}`;

function pixelSizeOf({ axes }: Description): string | undefined {
  const [down, across] = axes.slice(-2).map(metresPerStep);
  return down && across ? list([across, down, 'units=Meters']) : undefined;
}

function headerOf(description: Description, doubles: boolean): string {
  const { planes, height, width } = geometryOf(description);
  const { channelCount, names, channelAxis, metadata } = description;
  const unit = channelAxis?.values && channelAxis.unit;
  const fields = {
    samples: width,
    lines: planes * height,
    bands: channelCount,
    'header offset': 0,
    'file type': 'ENVI Standard',
    'data type': doubles ? dataTypes.float64 : dataTypes.float32,
    interleave: 'bil',
    'byte order': 0,
    'data ignore value': 'NaN',
    'band names': list(names?.map(plain)),
    'wavelength units': unit && (unitNames[unit] ?? plain(unit)),
    wavelength: list(channelAxis?.values),
    'pixel size': pixelSizeOf(description),
    ...(planes === 1 && enviOf(metadata.georeference)),
    'unblend axes': encodeURIComponent(JSON.stringify(axesRecordOf(description))),
  };
  const lines = Object.entries(fields).filter(([, value]) => value !== undefined);
  return `ENVI\n${lines.map(([name, value]) => `${`${name} = ${value}`.replace(/[\r\n]/g, ' ')}\n`).join('')}`;
}

async function* lines(source: Source, doubles: boolean, report: OnFraction): AsyncGenerator<Chunk> {
  const { width } = geometryOf(source.description);
  for await (const block of blocksOf(source, report)) {
    const bands = block.channels.map((_, c) => floatsOf(block, c, doubles ? Float64Array : Float32Array));
    yield bytesOf(interleaved(bands, width));
  }
}

export const writeEnvi: Writer = async (source, _, report) => {
  const doubles = needsDoubles(await firstRowOf(source));
  const header = utf8(headerOf(source.description, doubles));
  const entries = [
    { name: 'unblend.hdr', input: header },
    { name: 'unblend.img', input: lines(source, doubles, report) },
  ];
  return { type: 'application/zip', chunks: zipped(entries, entries.length) };
};
