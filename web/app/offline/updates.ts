import { signal } from '@preact/signals';

/** Switches to a newer release. It is set once one has been downloaded whole. */
export const update = signal<() => void>();

function offer(worker: ServiceWorker | null): void {
  // The first release to be installed is the one that is running.
  if (!worker || !navigator.serviceWorker.controller) return;
  const reloadIfActive = () => worker.state === 'activated' && location.reload();
  const offerIfInstalled = () => {
    if (worker.state !== 'installed') return;
    update.value = () => {
      worker.addEventListener('statechange', reloadIfActive);
      worker.postMessage('take over');
      reloadIfActive();
    };
  };
  worker.addEventListener('statechange', offerIfInstalled);
  offerIfInstalled();
}

/** Keeps the site for use without a network. Where the browser refuses, the page works as long as it is online. */
export async function keepOffline(): Promise<void> {
  try {
    const registration = await navigator.serviceWorker.register('service-worker.js');
    registration.addEventListener('updatefound', () => offer(registration.installing));
    offer(registration.waiting ?? registration.installing);
  } catch {
    // Service workers are denied here.
  }
}
