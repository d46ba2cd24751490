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

async function fillCache(): Promise<void> {
  await (await caches.open(cacheName)).addAll(RELEASE.files);
}

async function isCacheFull(): Promise<boolean> {
  const stored = await (await caches.open(cacheName)).keys();
  return RELEASE.files.every((name) => stored.some(({ url }) => url === scope + name));
}

/** Keeps the files of the two releases before, which other tabs may still be running. */
async function activate(): Promise<void> {
  const earlier = (await caches.keys()).filter((name) => name.startsWith(prefix) && name !== cacheName);
  await Promise.all(earlier.slice(0, -2).map((name) => caches.delete(name)));
  await self.clients.claim();
}

/**
 * Anything on the same origin can clear the cache. This release's page may then name files that have left the server,
 * so the server's own page is used for this visit, while the cache is filled again for the next.
 */
async function answerForPage(event: WorkerEvent): Promise<Response> {
  const ownPage = new Response(RELEASE.page, { headers: { 'content-type': 'text/html; charset=utf-8' } });
  if (await isCacheFull().catch(() => false)) return ownPage;
  // Filling fails if the server has a newer release, which the browser then installs in place of this one.
  event.waitUntil(fillCache().catch(() => {}));
  return fetch(scope, { cache: 'no-cache' }).catch(() => ownPage);
}

/** A tab that still runs an earlier release finds its files in that release's cache. */
async function answerForFile(request: Request): Promise<Response> {
  const find = async () => (await caches.match(request, { cacheName })) ?? caches.match(request);
  return (await find().catch(() => undefined)) ?? fetch(request);
}

function answer(event: WorkerEvent): Promise<Response> {
  const { origin, pathname } = new URL(event.request.url);
  const isPage = [scope, `${scope}index.html`].includes(origin + pathname);
  return isPage ? answerForPage(event) : answerForFile(event.request);
}

self.addEventListener('install', (event) => event.waitUntil(fillCache()));
self.addEventListener('activate', (event) => event.waitUntil(activate()));
self.addEventListener('fetch', (event) => event.respondWith(answer(event)));
self.addEventListener('message', () => void self.skipWaiting());

export {};
