// The calling thread's side of reading: it holds the files, and hands their bytes to the worker on request.
import { transfer } from 'comlink';
import { openOnDisk } from '#disk';
import type { Services } from '../../call-options.ts';
import { cancelled, coded, UnblendError } from '../../errors.ts';
import { typeOf } from '../../signals.ts';
import { isZarrHeader } from '../read/zarr/names.ts';
import type { Bytes } from './bytes.ts';

export type Files = Blob | URL | (Blob | URL)[];

export function ofBlob(blob: Blob, name: string): Bytes {
  return {
    name,
    size: blob.size,
    read: async (offset, length) => new Uint8Array(await blob.slice(offset, offset + length).arrayBuffer()),
  };
}

async function download(address: URL, signal?: AbortSignal): Promise<Bytes> {
  const response = await fetch(address, { signal });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const name = address.protocol.startsWith('http') ? address.pathname.split('/').at(-1) : '';
  return ofBlob(await response.blob(), name ?? '');
}

/** `withPath` names a file by its path within the folder that the user chose. A folder on disk gives several. */
async function handleOf(file: Blob | URL, withPath: boolean, signal?: AbortSignal): Promise<Bytes | Bytes[]> {
  if (/Blob|File]/.test(typeOf(file))) {
    const { name = '', webkitRelativePath } = file as File;
    return ofBlob(file as Blob, (withPath && webkitRelativePath) || name);
  }
  if (!(file instanceof URL)) {
    throw new UnblendError(
      'bad-input',
      'A file must be a Blob, a File or a URL. Wrap bytes in new Blob([bytes]), and a path in pathToFileURL(path).',
    );
  }
  try {
    return await (file.protocol === 'file:' ? openOnDisk(file) : download(file, signal));
  } catch (cause) {
    if (signal?.aborted) throw cancelled(cause);
    throw coded(cause, 'io-failed', `${file.href.slice(0, 200)} could not be opened`);
  }
}

export async function handlesOf(files: Files, signal?: AbortSignal): Promise<Bytes[]> {
  const list = Array.isArray(files) || typeOf(files) === '[object FileList]' ? [...(files as Blob[])] : [files as Blob];
  if (list.length === 0) throw new UnblendError('bad-input', 'There are no files to read.');
  const isZarr = list.some((file) => isZarrHeader((file as File | undefined)?.name ?? ''));
  return (await Promise.all(list.map((file) => handleOf(file, isZarr, signal)))).flat();
}

/** The WebAssembly of the codecs, in base64. */
const codecs = {
  jpegxr: () => import('../../generated/codec-jpegxr.ts'),
  libjpeg: () => import('../../generated/codec-libjpeg.ts'),
  openjpeg: () => import('../../generated/codec-openjpeg.ts'),
  zstd: () => import('../../generated/codec-zstd.ts'),
};

export type CodecName = keyof typeof codecs;

export function readingServices(handles: Bytes[]): Services {
  return {
    codec: async (name: CodecName) => (await codecs[name]()).default,
    async read(file: number, offset: number, length: number) {
      const handle = handles[file] as Bytes;
      try {
        const bytes = await handle.read(offset, length);
        return transfer(bytes, [bytes.buffer]);
      } catch (cause) {
        throw coded(cause, 'io-failed', `${handle.name || 'The file'} could not be read`);
      }
    },
  };
}
