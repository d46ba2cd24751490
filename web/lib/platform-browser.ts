import type { Platform } from './platform.ts';

export const platform: Platform = {
  cores: () => navigator.hardwareConcurrency,
  start(script, onDeath) {
    const embedded = typeof script === 'string';
    const address = embedded ? URL.createObjectURL(new Blob([script], { type: 'text/javascript' })) : script.href;
    const worker = new Worker(address, { type: embedded ? 'classic' : 'module' });
    worker.addEventListener('error', (event) => {
      event.preventDefault();
      onDeath(event.message ?? 'its script could not be loaded; under a content security policy, see configure');
    });
    return {
      endpoint: worker,
      setBusy() {},
      end() {
        worker.terminate();
        if (embedded) URL.revokeObjectURL(address);
      },
    };
  },
  async compile(address) {
    const response = await fetch(address);
    if (!response.ok) throw new Error(`${address} answered ${response.status}`);
    // Streaming compilation would need the server to know the media type.
    return WebAssembly.compile(await response.arrayBuffer());
  },
};
