// Decompresses one message of Zstandard, which would hold up the page for a tenth of a second.
import { decompress } from 'fzstd';

addEventListener('message', ({ data }: MessageEvent<ArrayBuffer>) => {
  const bytes = decompress(new Uint8Array(data));
  postMessage(bytes, { transfer: [bytes.buffer] });
});
