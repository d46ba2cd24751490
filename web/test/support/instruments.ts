// Small files of instruments, laid out byte by byte. Each holds `spectra`, on an axis from 1000 down to 930.
import { strToU8, zipSync } from 'fflate';

const points = 8;
const titles = ['oak', 'ash', 'elm'];

export const spectra = (count: number): number[][] =>
  Array.from({ length: count }, (_, i) =>
    Array.from({ length: points }, (_, t) => 4 * ((37 * i + 11 * t * t) % 53) - 60),
  );

type Part = string | ArrayBufferView<ArrayBuffer>;

/** `size` bytes with the parts at their places, and zeros between. */
function laidOut(size: number, parts: Record<number, Part>): Buffer<ArrayBuffer> {
  const bytes = Buffer.alloc(size);
  for (const [at, part] of Object.entries(parts)) {
    bytes.set(
      typeof part === 'string'
        ? Buffer.from(part, 'latin1')
        : new Uint8Array(part.buffer, part.byteOffset, part.byteLength),
      Number(at),
    );
  }
  return bytes;
}

const words = (...values: number[]) => Uint32Array.from(values);
const floats = (...values: number[]) => Float32Array.from(values);

/** Two records of half a second: two signals, a slower one and annotations. */
export function edfFile(width: 2 | 3): Blob {
  const fields = (length: number, ...values: (string | number)[]): string =>
    values.map((value) => `${value}`.padEnd(length)).join('');
  const each = (length: number, value: string | number): string => fields(length, value).repeat(4);
  const header = [
    width === 2 ? '0       ' : '\xffBIOSEMI',
    fields(80, 'X F 01-JAN-1970 Doe', 'Startdate X Doe'),
    fields(8, '01.01.20', '12.00.00', 1280) + fields(44, 'EDF+C') + fields(8, 2, 0.5) + fields(4, 4),
    fields(16, 'Fp1', 'Pulse', 'Fp2', 'EDF Annotations') + each(80, '') + each(8, 'uV'),
    each(8, -90) + each(8, 110) + each(8, -200) + each(8, 200) + each(80, ''),
    fields(8, 4, 1, 4, 2) + each(32, ''),
  ];
  const [first, second] = spectra(2);
  const stored = [0, 4].flatMap((t) => [...first.slice(t, t + 4), 70, ...second.slice(t, t + 4), 0, 0]);
  const samples = stored.map((value) => Buffer.from(Int32Array.of(value).buffer).subarray(0, width));
  return new Blob([Buffer.from(header.join(''), 'latin1'), ...samples]);
}

export function jcampFile(): Blob {
  const blocks = spectra(3).map(
    (values, i) =>
      `##TITLE=${titles[i]}\n##JCAMP-DX=4.24\n##DATA TYPE=INFRARED SPECTRUM\n##XUNITS=1/CM\n##XFACTOR=1\n##YFACTOR=4\n` +
      `##FIRSTX=1000\n##LASTX=930\n##NPOINTS=8\n##XYDATA=(X++(Y..Y))\n1000 ${values.map((value) => value / 4).join(' ')}\n##END=\n`,
  );
  return new Blob(['##TITLE=leaves\n##JCAMP-DX=4.24\n##DATA TYPE=LINK\n##BLOCKS=3\n', ...blocks, '##END=\n']);
}

/** Each spectrum has an exponent of its own. */
export function spcFile(count: number, rows = 0): Blob {
  const header = laidOut(512, {
    0: '\x04K\0\x09',
    4: words(points),
    8: Float64Array.of(1000, 930),
    24: words(count, 1),
    316: words(rows),
  });
  const parts = spectra(count).flatMap((values, i) => [
    laidOut(32, { 1: Uint8Array.of(10 + i) }),
    Int32Array.from(values, (value) => value * 2 ** (22 - i)),
  ]);
  return new Blob([header, ...parts]);
}

/** With `mapFlags`, the spectra lie on a grid three wide and two high. By their coordinates, its second row runs back. */
export function wdfFile(count: number, mapFlags?: number): Blob {
  const block = (name: string, size: number, parts: Record<number, Part>) =>
    laidOut(size, { 0: name, 8: words(size), ...parts });
  const [across, down] = [Float64Array.of(0, 2, 4, 4, 2, 0), Float64Array.of(0, 0, 0, 2, 2, 2)];
  const map = [
    block('WMAP', 64, { 16: words(mapFlags ?? 0), 36: floats(2, 2, 1), 48: words(3, 2, 1) }),
    block('ORGN', 164, { 16: words(2, 3), 44: across, 92: words(4), 116: down }),
  ];
  return new Blob([
    block('WDF1', 512, { 60: words(points, count, 0, count) }),
    block('DATA', 16 + 4 * points * count, { 16: floats(...spectra(count).flat()) }),
    block('XLST', 24 + 4 * points, {
      20: words(1),
      24: Float32Array.from({ length: points }, (_, t) => 1000 - 10 * t),
    }),
    ...(mapFlags === undefined ? [] : map),
  ]);
}

const opusParameters = laidOut(80, {
  0: 'NPT\0\0\0\x02\0',
  8: words(points),
  12: 'FXV\0\x01\0\x04\0',
  20: Float64Array.of(1000),
  28: 'LXV\0\x01\0\x04\0',
  36: Float64Array.of(930),
  44: 'CSF\0\x01\0\x04\0',
  52: Float64Array.of(2),
  60: 'DXU\0\x03\0\x02\0WN\0\0END',
});

/** A single-channel spectrum and then its absorbance, both stored at half their values. */
export function opusFile(): Blob {
  const directory = words(0x407, 8, 160, 0x417, 20, 80, 0x100f, 8, 192, 0x101f, 20, 80);
  const values = floats(...spectra(2).flat()).map((value) => value / 2);
  return new Blob([
    laidOut(224, { 0: '\n\n\xfe\xfe', 12: words(24, 40, 4), 24: directory, 80: opusParameters, 160: values }),
  ]);
}

/** A series of absorbances that counts four spectra and stores three. Each is padded, and has a record after it. */
export function opusSeriesFile(): Blob {
  const directory = words(0x10101f, 20, 80, 0x10100f, 8 + 3 * 12, 160);
  const series = spectra(3).map((values) => floats(...values.map((value) => value / 2), 0, 7, 7, 7));
  const head = { 0: '\n\n\xfe\xfe', 12: words(24, 40, 2), 24: directory, 80: opusParameters };
  return new Blob([laidOut(160, head), words(0, 4, 32, 36, 12, 1, 0, 2), ...series]);
}

export function omnicFile(): Blob {
  const parts: Record<number, Part> = { 0: 'Spectral Data File', 294: '\x09' };
  for (const [i, values] of spectra(3).entries()) {
    const start = 512 + 96 * i;
    for (const [j, key] of [2, 3, 107].entries()) {
      parts[304 + 16 * (3 * i + j)] = laidOut(16, { 0: Uint8Array.of(key), 2: words(start + 32 * j, 32) });
    }
    parts[start] = laidOut(96, { 4: words(points, 1), 16: floats(1000, 930), 32: floats(...values), 64: titles[i] });
  }
  return new Blob([laidOut(800, parts)]);
}

/** Its second sheet starts at B3, and ends each row with a date. One number is typed as text. */
export function xlsxFile(): Blob {
  const header = ['B', 'C', 'D'].map((column, i) => `<c r="${column}3" t="s"><v>${i}</v></c>`).join('');
  const rows = Array.from({ length: points }, (_, t) => {
    const numbers = [1000 - 10 * t, ...spectra(3).map((values) => values[t])];
    const cells = numbers.map((value, c) =>
      t === 2 && c === 1
        ? `<c r="C6" t="inlineStr"><is><t>${value}</t></is></c>`
        : `<c r="${'BCDE'[c]}${t + 4}"><f>1+1</f><v>${value}</v></c>`,
    );
    return `<row r="${t + 4}">${cells.join('')}<c r="F${t + 4}" s="1"><v>${45000 + t}</v></c></row>`;
  });
  const parts = {
    '[Content_Types].xml': '<Types/>',
    'xl/workbook.xml': '<sheets><sheet name="Notes" r:id="a"/><sheet name="Leaves &amp; co" r:id="b"/></sheets>',
    'xl/_rels/workbook.xml.rels': '<Relationship Id="a" Target="/xl/2.xml"/><Relationship Id="b" Target="1.xml"/>',
    'xl/sharedStrings.xml': '<si><t>Wavenumber</t></si><si><r><t>o</t></r><r><t>ak</t></r></si><si><t>ash</t></si>',
    'xl/styles.xml': '<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs>',
    'xl/1.xml': `<row r="3">${header}<c r="E3" t="str"><v>elm</v></c><c r="G3" s="1"/></row>${rows.join('')}`,
    'xl/2.xml': '<row><c><v>7</v></c></row>',
  };
  return new Blob([
    zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])), {
      level: 0,
      mtime: 1e12,
    }),
  ]);
}
