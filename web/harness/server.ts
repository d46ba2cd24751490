import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';

const mediaTypes: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};

export interface Served {
  /** Ends with a slash. */
  url: string;
  close(): Promise<void>;
}

/** A plain file server on a free port, under a sub-path. It also has an empty page, `blank.html`. */
export async function serveFolder(folder: string): Promise<Served> {
  const prefix = '/some/where/';
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? '/', 'http://localhost');
    const name = pathname.replace(/\/$/, '/index.html').slice(prefix.length);
    const body = name === 'blank.html' ? '<!doctype html>' : await readFile(join(folder, name)).catch(() => undefined);
    if (body === undefined || !pathname.startsWith(prefix)) return void response.writeHead(404).end();
    response.writeHead(200, { 'content-type': mediaTypes[extname(name)] ?? 'application/octet-stream' }).end(body);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${prefix}`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
