// The site holds the WebAssembly module compressed by Zstandard. That is a fifth smaller than a host's gzip makes it,
// and a sixth of what a host without compression would send.

async function download(address: string): Promise<ArrayBuffer> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address} answered ${response.status}`);
  return response.arrayBuffer();
}

/** Downloads, decompresses and compiles the module in the library's folder. */
export async function loadModule(folder: string): Promise<WebAssembly.Module> {
  const worker = new Worker(`${folder}decompress.js`);
  try {
    const bytes = await new Promise<Uint8Array<ArrayBuffer>>((resolve, reject) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = (event) => {
        event.preventDefault();
        reject(new Error('it could not be decompressed'));
      };
      download(`${folder}unblend.wasm.zst`).then((compressed) => worker.postMessage(compressed, [compressed]), reject);
    });
    return await WebAssembly.compile(bytes);
  } finally {
    worker.terminate();
  }
}
