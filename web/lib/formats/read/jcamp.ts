// JCAMP-DX, through jcampconverter. Its version is pinned, because later ones are not under the MIT licence.
import { convert, type Entry } from 'jcampconverter';
import { type Bytes, readWhole, textOf } from '../bytes/bytes.ts';
import { damaged, unsupported } from '../bytes/refusals.ts';
import type { Axis } from '../data/metadata.ts';
import { type Spectrum, spectralAxes, stackOnFirstAxis } from '../data/spectra.ts';
import type { Context, Stack } from '../data/stack.ts';

const axesByUnit: [RegExp, Axis][] = [
  [/^(1\/cm|cm\^?-1)$/i, spectralAxes.wavenumber],
  [/^(nm|nanomet)/i, spectralAxes.nanometres],
  [/^([uµ]m$|micro(met|n))/i, spectralAxes.micrometres],
  [/^ppm$/i, { name: 'chemical shift', unit: 'ppm' }],
  [/^m\/z$/i, { name: 'm/z' }],
];

function axisOf(unit: string, dataType: string): Axis {
  const axis = axesByUnit.find(([pattern]) => pattern.test(unit))?.[1];
  if (axis === spectralAxes.wavenumber && /raman/i.test(dataType)) return spectralAxes.ramanShift;
  return axis ?? { ...spectralAxes.unknown, ...(unit && { unit: unit.toLowerCase() }) };
}

/** The library gives whatever it has read of a file that is cut off, and expands a repeat count of any size. */
function checkText(text: string): void {
  const count = (label: RegExp): number => text.match(label)?.length ?? 0;
  if (count(/^\s*## ?END\s*(=|$)/gim) < count(/^\s*## ?TITLE\s*=/gim)) damaged('one of its blocks has no ##END');
  for (const [, table = ''] of text.matchAll(/^\s*## ?(?:XY ?DATA|DATA ?TABLE).*([^#]*)/gim)) {
    if (/[S-Zs]\d{6}/.test(table.replace(/\$\$.*/g, ''))) damaged('it repeats a value millions of times');
  }
}

/** The continuous spectra of a block. Of a complex spectrum, that is the real part. */
function spectraOf({ spectra, title = '', dataType = '', dataClass = '' }: Entry, hasPeaks: boolean): Spectrum[] {
  if (/PEAK|ASSIGNMENT/i.test(dataType + dataClass)) return [];
  return spectra.flatMap(({ data, nbPoints, xUnits, isPeaktable }) => {
    const [x, y] = [data?.x, data?.y ?? data?.r];
    // The library calls any list of x, y pairs a peak table.
    if (!x || !y || (isPeaktable && hasPeaks)) return [];
    if (y.length !== (nbPoints ?? y.length) || x.length !== y.length) {
      damaged(`its header counts ${nbPoints} points, and it holds ${y.length}`);
    }
    const axis = axisOf(`${xUnits ?? ''}`.trim(), dataType);
    return [{ title: title.trim(), axis, positions: Float64Array.from(x), values: Float64Array.from(y) }];
  });
}

export async function open(file: Bytes, context: Context): Promise<Stack> {
  const text = textOf(await readWhole(file)).replace(/\r\n?/g, '\n');
  checkText(text);
  const hasPeaks = /^\s*## ?PEAK/im.test(text);
  const spectra = convert(text, { noContour: true, keepSpectra: true }).flatten.flatMap((entry) =>
    spectraOf(entry, hasPeaks),
  );
  if (spectra.length === 0) {
    unsupported('it holds no continuous spectrum, only peaks or a structure. Export the spectrum itself');
  }
  return stackOnFirstAxis(spectra, { format: 'jcamp' }, context);
}
