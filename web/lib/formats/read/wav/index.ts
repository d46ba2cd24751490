// WAV: whole-number and floating-point samples as they are stored, in RIFF, RIFX and RF64 files.
import { type Bytes, fieldText, longAt, signatureOf, startsWith, viewOf } from '../../bytes/bytes.ts';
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

/** Where the chunk "fmt " keeps its fields. The extensible form has its true coding further on. */
const places = { coding: 0, channels: 2, rate: 4, frameBytes: 12, bits: 14, trueCoding: 24, end: 40 };
/** A sample's container has fewer spare bits than this. */
const mostSpareBits = 16;
/** The sizes that a recorder writes when it cannot go back to fill in the true one, as when it writes to a pipe. */
const placeholderSizes = { unknown: 0xffffffff, least: 0x7ffff000, most: 0x80000000 };

function formatOf(view: DataView, littleEndian: boolean): Format {
  const short = (at: number): number => view.getUint16(at, littleEndian);
  const [tag, channels, bits] = [short(places.coding), short(places.channels), short(places.bits)];
  const coding = tag === Coding.extensible ? view.getUint32(places.trueCoding, littleEndian) : tag;
  if (!Object.values(Coding).includes(coding)) {
    unsupported(`its sound is compressed (coding ${coding}). Export it as PCM or floating-point WAV`);
  }
  const rate = view.getUint32(places.rate, littleEndian);
  const width = short(places.frameBytes) / channels;
  const spareBits = 8 * width - bits;
  if (!(rate > 0 && bits && Number.isInteger(width) && spareBits >= 0 && spareBits < mostSpareBits)) {
    damaged('its header describes no possible sound');
  }
  return { coding, channels, rate, width, bits };
}

interface Chunks {
  format: Format;
  /** The stretch of the file that holds the samples. */
  start: number;
  size: number;
  comment?: WavComment;
}

/** Unblend's comment is the first entry of its LIST chunk, and starts after "INFO", "ICMT" and a length. */
function commentIn(list: Uint8Array): WavComment | undefined {
  const [textAt, jsonAt] = [12, 12 + commentKeyword.length];
  const ours =
    signatureOf(list, 0, 8) === 'INFOICMT' && signatureOf(list, textAt, commentKeyword.length) === commentKeyword;
  const comment = ours ? JSON.parse(fieldText(list.subarray(jsonAt))) : undefined;
  if (ours && comment.version !== 1) unsupported('its scale was recorded by a later Unblend. Use that to read it');
  return comment;
}

async function chunksOf(file: Bytes, littleEndian: boolean): Promise<Chunks> {
  let comment: WavComment | undefined;
  let format: Format | undefined;
  let data: { start: number; size: number } | undefined;
  let longSize: number | undefined;
  // The file and each chunk start with a name and a length. The file's own is followed by "WAVE".
  const finished = viewOf(await file.read(4, 4)).getUint32(0, littleEndian) + 8 === file.size;
  for (let at = 12; !(format && data); ) {
    if (at + 8 > file.size) damaged(`it has no ${format ? 'samples' : 'description of its samples'}`);
    const head = await file.read(at, 8);
    const [name, start] = [signatureOf(head, 0, 4), at + 8];
    let size = viewOf(head).getUint32(4, littleEndian);
    if (!/^[ -~]{4}$/.test(name)) damaged('one of its chunks has no name');
    if (name === 'fmt ') format = formatOf(viewOf(await file.read(start, Math.min(size, places.end))), littleEndian);
    if (name === 'LIST') comment ??= commentIn(await file.read(start, size));
    if (name === 'ds64') longSize = longAt(viewOf(await file.read(start + 8, 8)), 0);
    if (name === 'data') {
      const { unknown, least, most } = placeholderSizes;
      const isPlaceholder = size === 0 ? !finished : size >= least && size <= most && start + size > file.size;
      if (isPlaceholder || size === unknown) size = longSize || file.size - start;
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
  const littleEndian = !(await startsWith(file, 'RIFX'));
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
