// WAV: 16-bit signals as they are, and all others as 32-bit floating point within ±1.

import { UnblendError } from '../../errors.ts';
import { isImage, type TypedArray } from '../../signals.ts';
import { bytesOf, type Chunk, joinBytes, utf8 } from '../bytes/bytes.ts';
import type { OnFraction } from '../data/load.ts';
import type { Block, Description, Source } from '../data/source.ts';
import { sampleRateOf } from '../data/units.ts';
import { Coding, commentKeyword, type WavComment } from '../read/wav/comment.ts';
import { blocksOf, cannotWrite, firstRowOf, floatsOf, partOf, valueCount, type Writer } from './blocks.ts';
import { interleaved } from './interleave.ts';

/** For signals whose axis gives no rate: that of a CD, which every player takes. */
const usualRate = 44_100;

/** The share of the progress that finding the scale and the missing samples takes. */
const commentShare = 0.4;

const words = (...values: number[]): Chunk => bytesOf(Uint32Array.from(values));

const chunk = (name: string, ...parts: Uint8Array[]): Chunk => {
  const content = joinBytes(parts);
  return joinBytes([utf8(name), words(content.length), content, new Uint8Array(content.length % 2)]);
};

const framesOf = (block: Block): TypedArray =>
  interleaved(block.channels.map((_, c) => floatsOf(block, c, Float32Array)));

/** Finds the scale and the missing samples. It takes a pass of its own. */
async function commentFor(source: Source, report: OnFraction): Promise<WavComment> {
  const { channelCount } = source.description;
  const missing: WavComment['missing'] = [];
  let [length, peak] = [0, 1];
  const noteMissing = (t: number): void => {
    const last = missing.at(-1);
    if (last && last[1] >= t) last[1] = t + 1;
    else missing.push([t, t + 1]);
  };
  for await (const block of blocksOf(source, report)) {
    const frames = framesOf(block);
    peak = Math.max(
      peak,
      finitePeak(frames, (at) => noteMissing(length + Math.floor(at / channelCount))),
    );
    length += frames.length / channelCount;
  }
  return { version: 1, length, scale: 2 ** Math.ceil(Math.log2(peak)), missing };
}

function finitePeak(values: TypedArray, onOther: (at: number) => void): number {
  let peak = 0;
  for (let at = 0; at < values.length; at++) {
    const size = Math.abs(values[at] as number);
    if (!(size < Infinity)) onOther(at);
    else if (size > peak) peak = size;
  }
  return peak;
}

function playable(frames: TypedArray, scale: number): TypedArray {
  const factor = 1 / scale;
  for (let at = 0; at < frames.length; at++) {
    const value = frames[at] as number;
    frames[at] = Number.isFinite(value) ? value * factor : 0;
  }
  return frames;
}

function header(description: Description, rate: number, whole: boolean, comment: WavComment): Chunk {
  const { channelCount } = description;
  const width = whole ? 2 : 4;
  const size = valueCount(description) * width;
  const format = [
    bytesOf(Uint16Array.of(whole ? Coding.whole : Coding.floating, channelCount)),
    words(rate, rate * channelCount * width),
    bytesOf(Uint16Array.of(channelCount * width, 8 * width, ...(whole ? [] : [0]))),
  ];
  const chunks = [chunk('fmt ', ...format)];
  if (!whole) chunks.push(chunk('fact', words(comment.length)));
  if (!whole && (comment.scale !== 1 || comment.missing.length > 0)) {
    chunks.push(chunk('LIST', utf8('INFO'), chunk('ICMT', utf8(`${commentKeyword}${JSON.stringify(comment)}\0`))));
  }
  const rest = joinBytes([utf8('WAVE'), ...chunks, utf8('data'), words(size)]);
  if (rest.length + size >= 2 ** 32 || rate * channelCount * width >= 2 ** 32) {
    throw new UnblendError('too-large', 'A WAV file holds at most 4 GB, in all and in a second. Write npy.');
  }
  return joinBytes([utf8('RIFF'), words(rest.length + size), rest]);
}

export const writeWav: Writer = async (source, { sampleRate }, report) => {
  const { description } = source;
  if (isImage(description) || description.shape.length > 1) {
    cannotWrite('WAV holds signals along one axis, and these have several. Write TIFF, npy or CSV.');
  }
  const rate = sampleRate ?? Math.max(1, Math.round(sampleRateOf(description) ?? usualRate));
  const comment = await commentFor(source, partOf(report, 0, commentShare));
  const whole =
    comment.missing.length === 0 && (await firstRowOf(source)).every((channel) => channel instanceof Int16Array);
  const start = header(description, rate, whole, comment);
  async function* chunks(): AsyncGenerator<Chunk> {
    yield start;
    for await (const block of blocksOf(source, partOf(report, commentShare, 1))) {
      yield bytesOf(whole ? interleaved(block.channels) : playable(framesOf(block), comment.scale));
    }
  }
  return { type: 'audio/wav', chunks: chunks() };
};
