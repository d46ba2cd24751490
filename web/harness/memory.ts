// The memory that Chromium takes. It reads /proc, so it needs Linux.
import { existsSync, readFileSync } from 'node:fs';
import type { BrowserContext } from '@playwright/test';

/** The memory of all these processes, in which a page that they share counts once. */
function megabytesOf(ids: number[]): number {
  const rollups = ids.map((id) => (existsSync(`/proc/${id}`) ? readFileSync(`/proc/${id}/smaps_rollup`, 'utf8') : ''));
  return (rollups.reduce((sum, text) => sum + Number(/^Pss:\s*(\d+)/m.exec(text)?.[1] ?? 0), 0) * 1024) / 1e6;
}

/** Runs `work`, and gives the megabytes of all the browser's processes before it and at their peak. */
export async function withMemory<T>(context: BrowserContext, work: () => Promise<T>) {
  const session = await context.browser()?.newBrowserCDPSession();
  const processes = (await session?.send('SystemInfo.getProcessInfo'))?.processInfo ?? [];
  const ids = processes.map(({ id }) => id);
  const idle = megabytesOf(ids);
  let peak = idle;
  // Chromium resets the peaks that the kernel keeps, so they are sampled.
  const watch = setInterval(() => {
    peak = Math.max(peak, megabytesOf(ids));
  }, 100);
  try {
    return { result: await work(), idle, peak };
  } finally {
    clearInterval(watch);
  }
}
