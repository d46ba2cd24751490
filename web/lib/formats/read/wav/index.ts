// WAV: whole-number and floating-point samples as they are stored, in RIFF, RIFX and RF64 files.
import { type Bytes, longAt, signatureOf, textOf, viewOf } from '../../bytes/bytes.ts';
import { isNumberType, type NumberType } from '../../bytes/numbers.ts';
import { damaged, unsupported } from '../../bytes/refusals.ts';
import { type Context, overrideAxes, type Stack } from '../../data/stack.ts';
import { numbersIn, type ReadNumbers, stridedStack } from '../../data/strided.ts';
import { Coding, commentKeyword, type WavComment } from './comment.ts';

interface Format {
  coding: number;
  channels: number;
  rate: number;
  /** The bytes of one channel's sample. */
  width: number;
  bits: number;
}

function formatOf(view: DataView, littleEndian: boolean): Format {
  const [tag, channels, frame, bits] = [0, 2, 12, 14].map((at) => view.getUint16(at, littleEndian)) as number[];
  const coding = tag === Coding.extensible ? view.getUint32(24, littleEndian) : (tag as number);
  if (!Object.values(Coding).includes(coding)) {
    unsupported(`its sound is compressed (coding ${coding}). Export it as PCM or floating-point WAV`);
  }
  const rate = view.getUint32(4, littleEndian);
  const width = (frame as number) / (channels as number);
  if (!(rate > 0 && bits && Number.isInteger(width) && width * 8 >= bits && width * 8 <= bits + 15)) {
    damaged('its header describes no possible sound');
  }
  return { coding, channels: channels as number, rate, width, bits };
}

interface Chunks {
  format: Format;
  /** The stretch of the file that holds the samples. */
  start: number;
  size: number;
  comment?: WavComment;
}

function commentIn(list: Uint8Array): WavComment | undefined {
  const ours = signatureOf(list, 0, 8) === 'INFOICMT' && signatureOf(list, 12, 8) === commentKeyword;
  const comment = ours ? JSON.parse(textOf(list.subarray(20, list.indexOf(0, 20)))) : undefined;
  if (ours && comment.version !== 1) unsupported('its scale was recorded by a later Unblend. Use that to read it');
  return comment;
}

async function chunksOf(file: Bytes, littleEndian: boolean): Promise<Chunks> {
  let comment: WavComment | undefined;
  let format: Format | undefined;
  let data: { start: number; size: number } | undefined;
  let longSize: number | undefined;
  const finished = viewOf(await file.read(4, 4)).getUint32(0, littleEndian) + 8 === file.size;
  for (let at = 12; !(format && data); ) {
    if (at + 8 > file.size) damaged(`it has no ${format ? 'samples' : 'description of its samples'}`);
    const head = await file.read(at, 8);
    const [name, start] = [signatureOf(head, 0, 4), at + 8];
    let size = viewOf(head).getUint32(4, littleEndian);
    if (!/^[ -~]{4}$/.test(name)) damaged('one of its chunks has no name');
    if (name === 'fmt ') format = formatOf(viewOf(await file.read(start, Math.min(size, 40))), littleEndian);
    if (name === 'LIST') comment ??= commentIn(await file.read(start, size));
    if (name === 'ds64') longSize = longAt(viewOf(await file.read(start + 8, 8)), 0);
    if (name === 'data') {
      // A recorder that writes to a pipe cannot go back to fill in the size.
      const stub = size === 0 ? !finished : size >= 0x7ffff000 && size <= 0x80000000 && start + size > file.size;
      if (stub || size === 0xffffffff) size = longSize || file.size - start;
      data = { start, size };
    }
    at = start + size + (size % 2);
  }
  return { format, comment, ...data };
}

/** The 16-bit value of each byte under the two laws of ITU-T G.711. */
function expand(byte: number, coding: number): number {
  const code = byte ^ (coding === Coding.aLaw ? 0xd5 : 0xff);
  const [exponent, fraction] = [(code >> 4) & 7, code & 15];
  const aLaw = exponent === 0 ? 16 * fraction + 8 : (16 * fraction + 264) << (exponent - 1);
  const size = coding === Coding.aLaw ? aLaw : ((8 * fraction + 132) << exponent) - 132;
  return code & 128 ? -size : size;
}

/** Samples of one byte, as signed numbers: silence is 0, as it is in every other kind. */
function signed(read: ReadNumbers, coding: number): ReadNumbers {
  const levels = Int16Array.from({ length: 256 }, (_, byte) =>
    coding === Coding.whole ? byte - 128 : expand(byte, coding),
  );
  return async (start, count) => {
    const bytes = await read(start, count);
    const values = coding === Coding.whole ? new Int8Array(count) : new Int16Array(count);
    for (let t = 0; t < count; t++) values[t] = levels[bytes[t] as number] as number;
    return values;
  };
}

/** The samples as they were before Unblend made them playable. */
function restored(read: ReadNumbers, { scale, missing }: WavComment, channels: number): ReadNumbers {
  return async (start, count) => {
    const values = await read(start, count);
    for (let at = 0; at < count; at++) (values[at] as number) *= scale;
    const place = (sample: number): number => Math.max(0, sample * channels - start);
    for (const [first, end] of missing) values.fill(Number.NaN, place(first), place(end));
    return values;
  };
}

function typeOf({ coding, width }: Format): NumberType {
  const type = coding === Coding.floating ? `f${width}` : width === 1 ? 'u1' : coding === Coding.whole && `i${width}`;
  return type && isNumberType(type)
    ? type
    : unsupported(`its samples have ${width} bytes. Export it as 16-, 24- or 32-bit WAV`);
}

export async function open(file: Bytes, context: Context): Promise<Stack> {
  const littleEndian = signatureOf(await file.read(0, 4), 0, 4) !== 'RIFX';
  const { format, start, size, comment } = await chunksOf(file, littleEndian);
  const { channels, width, rate, bits, coding } = format;
  const length = Math.floor(size / (channels * width));
  if (length === 0) unsupported('it holds no samples');
  const stored = numbersIn(file, start, length * channels, typeOf(format), littleEndian);
  const ours = comment?.length === length && coding === Coding.floating;
  const read = ours ? restored(stored, comment, channels) : width === 1 ? signed(stored, coding) : stored;
  const time = { name: 'time', unit: 's', step: 1 / rate, length };
  const fileAxes = overrideAxes([time, { name: 'channel', length: channels }], context.axes);
  return {
    ...stridedStack(read, fileAxes),
    metadata: { format: 'wav', bits, fileAxes },
  };
}
