// Serves one whole release from a cache. A new release waits until the user asks for it, or closes every tab.

/** Set by build/site.go. The page is part of this script, so it cannot come from another release than its files. */
declare const RELEASE: { id: string; page: string; files: string[] };

// TypeScript's own types for a service worker cannot be in one program with those of a page.
interface WorkerEvent {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Response | Promise<Response>): void;
}

declare const self: {
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
};

const { scope } = self.registration;
const prefix = `unblend ${scope} `;
const cacheName = prefix + RELEASE.id;

async function install(): Promise<void> {
  await (await caches.open(cacheName)).addAll(RELEASE.files);
}

/** Keeps the files of the two releases before, which other tabs may still be running. */
async function activate(): Promise<void> {
  const earlier = (await caches.keys()).filter((name) => name.startsWith(prefix) && name !== cacheName);
  await Promise.all(earlier.slice(0, -2).map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function answer(request: Request): Promise<Response> {
  const { origin, pathname } = new URL(request.url);
  if ([scope, `${scope}index.html`].includes(origin + pathname)) {
    return new Response(RELEASE.page, { headers: { 'content-type': 'text/html; charset=utf-8' } });
  }
  return (await caches.match(request, { cacheName })) ?? (await caches.match(request)) ?? fetch(request);
}

self.addEventListener('install', (event) => event.waitUntil(install()));
self.addEventListener('activate', (event) => event.waitUntil(activate()));
self.addEventListener('fetch', (event) => event.respondWith(answer(event.request)));
self.addEventListener('message', () => void self.skipWaiting());

export {};
