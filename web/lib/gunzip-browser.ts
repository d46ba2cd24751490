/** Decodes gzip in base 64. */
export function gunzipBase64(text: string): Promise<BufferSource> {
  const characters = atob(text);
  const compressed = new Uint8Array(characters.length);
  for (let i = 0; i < characters.length; i++) compressed[i] = characters.charCodeAt(i);
  return new Response(new Blob([compressed]).stream().pipeThrough(new DecompressionStream('gzip'))).arrayBuffer();
}
