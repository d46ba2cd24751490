// npy: one array of floating-point numbers, with the channels first and NaN for what is missing.
import { bytesOf, type Chunk, joinBytes, utf8 } from '../bytes/bytes.ts';
import { guessAxes } from '../data/array-axes.ts';
import { axesRecordOf } from '../data/axes-record.ts';
import type { Description } from '../data/source.ts';
import { asciiJson, channelByChannel, firstRowOf, needsDoubles, type Writer } from './blocks.ts';

/** The signature, the version and the header's length take this many bytes. */
const prefixBytes = 10;
/** The values start on a multiple of this many bytes. */
const alignment = 64;

function header(dtype: string, shape: number[]): Chunk {
  const fields = `{'descr': '${dtype}', 'fortran_order': False, 'shape': (${shape.join(', ')}), }`;
  const length = Math.ceil((prefixBytes + fields.length + 1) / alignment) * alignment - prefixBytes;
  return joinBytes([
    Uint8Array.of(0x93, ...utf8('NUMPY'), 1, 0, length & 255, length >> 8),
    utf8(`${fields.padEnd(length - 1)}\n`),
  ]);
}

/**
 * A second array that names the axes, for a shape from which they would be guessed wrongly.
 * NumPy reads the first array of a file, and leaves any that follow.
 */
function appendix(description: Description): Chunk[] {
  const guessed = guessAxes([description.channelCount, ...description.shape], { format: 'npy', several: false });
  const meant = ['channel', ...description.axes.map(({ name }) => name)];
  const role = (name = ''): string => (/^(channel|colour|x|y)$/.test(name) ? name : '');
  if (guessed.every(({ name }, i) => role(name) === role(meant[i]))) return [];
  const json = utf8(asciiJson(axesRecordOf(description)));
  return [header(`|S${json.length}`, []), json];
}

export const writeNpy: Writer = async (source, _, report) => {
  const { description } = source;
  const doubles = needsDoubles(await firstRowOf(source));
  async function* chunks(): AsyncGenerator<Chunk> {
    yield header(doubles ? '<f8' : '<f4', [description.channelCount, ...description.shape]);
    for await (const [, values] of channelByChannel(source, doubles ? Float64Array : Float32Array, report))
      yield bytesOf(values);
    yield* appendix(description);
  }
  return { type: 'application/x-npy', chunks: chunks() };
};
