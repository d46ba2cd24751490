import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';

/** Larger than the module, so that zlib's thread hands it over in one piece. */
const chunkSize = 16 * 2 ** 20;

/** Decodes gzip in base 64. Node's web streams would take four times as long. */
export function gunzipBase64(text: string): Promise<BufferSource> {
  return promisify(gunzip)(Buffer.from(text, 'base64'), { chunkSize });
}
