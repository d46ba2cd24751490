function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  // The browser's own decoder, where it has one, takes a fifth of the time.
  const native = Uint8Array as { fromBase64?: typeof fromBase64 };
  if (native.fromBase64) return native.fromBase64(text);
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < characters.length; i++) bytes[i] = characters.charCodeAt(i);
  return bytes;
}

/** Decodes gzip in base 64. */
export function gunzipBase64(text: string): Promise<BufferSource> {
  return new Response(new Blob([fromBase64(text)]).stream().pipeThrough(new DecompressionStream('gzip'))).arrayBuffer();
}
