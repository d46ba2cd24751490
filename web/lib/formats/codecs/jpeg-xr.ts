import jpegXr from 'jpegxr';
import type { Chunk } from '../bytes/bytes.ts';
import { codecRunner } from './webassembly.ts';

const run = codecRunner('jpegxr', jpegXr);

export const decodeJpegXr = (packed: Chunk) => run((codec) => codec.decode(packed));
