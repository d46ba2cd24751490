// Tables and archives that the page itself writes. Their libraries are loaded when first needed.

/** Text that a spreadsheet would take for a formula stays text. */
export async function csvOf(rows: (string | number | undefined)[][]): Promise<Blob> {
  const { default: papa } = await import('papaparse');
  return new Blob([papa.unparse(rows, { escapeFormulae: true }), '\r\n'], { type: 'text/csv' });
}

/** A zip file without its 64-bit extension holds no more than this. */
export const zipLimit = 4e9;

/** Stores the files as they are, a piece at a time. Names that repeat are numbered. */
export async function writeZip(files: File[], sink: WritableStream<Uint8Array>, signal: AbortSignal): Promise<void> {
  const { Zip, ZipPassThrough } = await import('fflate');
  const [writer, chunks, piece] = [sink.getWriter(), [] as Uint8Array[], 2 ** 21];
  const zip = new Zip((_, chunk) => void chunks.push(chunk));
  async function flush(): Promise<void> {
    if (signal.aborted) await writer.abort();
    for (const chunk of chunks.splice(0)) await writer.write(chunk);
  }
  for (const [i, file] of files.entries()) {
    const repeated = files.findIndex(({ name }) => name === file.name) < i;
    const entry = new ZipPassThrough((repeated ? `${i + 1}-` : '') + file.name.replace(/[\\/:]/g, '-'));
    zip.add(entry);
    for (let start = 0; start === 0 || start < file.size; start += piece) {
      entry.push(new Uint8Array(await file.slice(start, start + piece).arrayBuffer()), start + piece >= file.size);
      await flush();
    }
  }
  zip.end();
  await flush();
  await writer.close();
}
