// Usage: large.js [PLANES ...] [tiff] [czi] [nd2]. Fits, separates and writes a 2048 × 2048 × 4 channel 16-bit stack from
// disk to disk, in Node and in Chromium, and prints the time and the peak memory. It reads /proc, so it needs Linux.
import { execFileSync } from 'node:child_process';
import { createWriteStream, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { Writable } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { chromium } from '@playwright/test';
import * as unblend from 'unblend';
import { launchOptions } from '../harness/browser.ts';
import { serveFolder } from '../harness/server.ts';
import { type Outcome, separateStack, writeStack } from './client/stack.ts';
import { stackWriters } from './client/stack-files.ts';

const limitMegabytes = 600;
const folder = resolve('.cache/large');
const [input, output] = [`${folder}/mixed`, `${folder}/sources.tif`];

interface Measured extends Outcome {
  megabytes: number;
  detail: string;
}

async function inThisProcess(): Promise<Measured> {
  const sink = Writable.toWeb(createWriteStream(output)) as WritableStream<Uint8Array>;
  const outcome = await separateStack(unblend, pathToFileURL(input), sink, async () => pathToFileURL(output));
  return { ...outcome, megabytes: (process.resourceUsage().maxRSS * 1024) / 1e6, detail: 'the whole process' };
}

const inNode = async (): Promise<Measured> =>
  JSON.parse(execFileSync(process.execPath, [process.argv[1] as string, 'child'], { encoding: 'utf8' }));

/** The memory of all these processes, in which a page that they share counts once. */
function megabytesOf(ids: number[]): number {
  const rollups = ids.map((id) => (existsSync(`/proc/${id}`) ? readFileSync(`/proc/${id}/smaps_rollup`, 'utf8') : ''));
  return (rollups.reduce((sum, text) => sum + Number(/^Pss:\s*(\d+)/m.exec(text)?.[1] ?? 0), 0) * 1024) / 1e6;
}

async function inChromium(): Promise<Measured> {
  const served = await serveFolder('dist/lib');
  // A profile on disk, since a private window keeps the origin's files in memory.
  const context = await chromium.launchPersistentContext(`${folder}/profile`, launchOptions);
  let watch: NodeJS.Timeout | undefined;
  try {
    const page = await context.newPage();
    await page.goto(`${served.url}blank.html`);
    await page.setContent('<input type="file">');
    await page.setInputFiles('input', input);
    const session = await context.browser()?.newBrowserCDPSession();
    const processes = (await session?.send('SystemInfo.getProcessInfo'))?.processInfo ?? [];
    const ids = processes.map(({ id }) => id);
    const idle = megabytesOf(ids);
    let peak = idle;
    // Chromium resets the peaks that the kernel keeps, so they are sampled.
    watch = setInterval(() => {
      peak = Math.max(peak, megabytesOf(ids));
    }, 100);
    const outcome: Outcome = await page.evaluate(`(async () => {
      const handle = await (await navigator.storage.getDirectory()).getFileHandle('sources.tif', { create: true });
      const [file] = document.querySelector('input').files;
      return (${separateStack})(await import('./index.js'), file, await handle.createWritable(), () => handle.getFile());
    })()`);
    return {
      ...outcome,
      megabytes: peak - idle,
      detail: `all processes, above the ${idle.toFixed(0)} of an empty page`,
    };
  } finally {
    clearInterval(watch);
    await context.close();
    await served.close();
  }
}

async function compare(planeCounts: number[], formats: string[]): Promise<void> {
  console.log(
    '| Planes | Format | Runtime | Fit, s | Write, s | Peak memory, MB | M-SSE of the last plane, dB |\n|---|---|---|---|---|---|---|',
  );
  for (const [planes, format] of planeCounts.flatMap((count) => formats.map((each) => [count, each] as const))) {
    mkdirSync(folder, { recursive: true });
    const truth = writeStack(input, planes, format);
    for (const [name, run] of Object.entries({ Node: inNode, Chromium: inChromium })) {
      const { fitSeconds, writeSeconds, megabytes, detail, lastRows } = await run();
      const { msse } = await unblend.score(truth, { channels: lastRows.map((rows) => Float32Array.from(rows)) });
      const cells = [
        fitSeconds.toFixed(1),
        writeSeconds.toFixed(1),
        `${megabytes.toFixed(0)} (${detail})`,
        msse.toFixed(0),
      ];
      console.log(`| ${planes} | ${format.toUpperCase()} | ${name} | ${cells.join(' | ')} |`);
      if (megabytes >= limitMegabytes || msse > -20) process.exitCode = 1;
    }
    rmSync(folder, { recursive: true });
  }
}

const given = process.argv.slice(2);
const [planeCounts, formats] = [given.map(Number).filter(Boolean), given.filter((word) => word in stackWriters)];
if (given[0] === 'child') console.log(JSON.stringify(await inThisProcess()));
else await compare(planeCounts.length > 0 ? planeCounts : [10, 50], formats.length > 0 ? formats : ['tiff']);
