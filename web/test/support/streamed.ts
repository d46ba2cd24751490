import { type Dataset, encode, load, type Model, open, type Signals, write } from 'unblend';

/** `mixed` as a file that has been opened but not read. */
export async function datasetOf(mixed: Signals): Promise<Dataset> {
  const format = mixed.shape ? 'tiff' : 'wav';
  return open([new File([await encode(mixed, format)], `mixed.${format}`)]);
}

/** What `write` gives, piece by piece, from a file of `mixed`. */
export async function streamed(model: Model, mixed: Signals, options?: Parameters<typeof write>[4]): Promise<Signals> {
  const parts: Uint8Array<ArrayBuffer>[] = [];
  const sink = new WritableStream<Uint8Array>({ write: (chunk) => void parts.push(chunk.slice()) });
  await write(model, await datasetOf(mixed), 'npy', sink, options);
  const axes = mixed.shape ? ['z', 'y', 'x'].slice(-mixed.shape.length) : ['time'];
  return load([new File(parts, 'sources.npy')], { axes: ['channel', ...axes] });
}
