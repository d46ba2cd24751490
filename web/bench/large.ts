// Usage: large.js [PLANES ...] [tiff] [czi] [nd2]. Fits, separates and writes a 2048 × 2048 × 4 channel 16-bit stack from
// disk to disk, in Node and in Chromium, and prints the time and the peak memory. It reads /proc, so it needs Linux.
// EARLIER_BUILD may name the dist/lib folder of another build, to be measured too.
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

const [limitMegabytes, limitDecibels] = [600, -20];
/** How often Chromium's memory is looked at, and the least rise that counts. */
const [sampleMilliseconds, stepMegabytes] = [50, 5];
const folder = resolve('.cache/large');
const [input, output] = [`${folder}/mixed`, `${folder}/sources.tif`];

interface Measured extends Outcome {
  /** Of all threads and processes. */
  cpuSeconds: number;
  megabytes: number;
  detail: string;
}

async function inThisProcess(build: string): Promise<Measured> {
  const library: typeof unblend = await import(pathToFileURL(resolve(build, 'node/index.js')).href);
  const sink = Writable.toWeb(createWriteStream(output)) as WritableStream<Uint8Array>;
  const outcome = await separateStack(library, pathToFileURL(input), sink, async () => pathToFileURL(output));
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  const cpuSeconds = (userCPUTime + systemCPUTime) / 1e6;
  return { ...outcome, cpuSeconds, megabytes: (maxRSS * 1024) / 1e6, detail: 'the whole process' };
}

const inNode = async (build: string): Promise<Measured> =>
  JSON.parse(execFileSync(process.execPath, [process.argv[1] as string, 'child', build], { encoding: 'utf8' }));

/** The sum over these processes of a size that one of their files in /proc gives. */
function megabytesIn(ids: number[], file: string, size: RegExp): number {
  const texts = ids.map((id) => (existsSync(`/proc/${id}`) ? readFileSync(`/proc/${id}/${file}`, 'utf8') : ''));
  return (texts.reduce((sum, text) => sum + Number(size.exec(text)?.[1] ?? 0), 0) * 1024) / 1e6;
}

/** The memory of all these processes, in which a page that they share counts once. */
const megabytesOf = (ids: number[]): number => megabytesIn(ids, 'smaps_rollup', /^Pss:\s*(\d+)/m);

/** Quick to read, but a shared page counts once for each process. */
const residentMegabytesOf = (ids: number[]): number => megabytesIn(ids, 'status', /^VmRSS:\s*(\d+)/m);

async function inChromium(build: string): Promise<Measured> {
  const served = await serveFolder(build);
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
    let [peak, residentPeak] = [idle, 0];
    // Chromium resets the peaks that the kernel keeps, so they are sampled. The exact figure takes the kernel so long
    // that it would slow the work down, and is read only when the quick one is at a new height.
    watch = setInterval(() => {
      const resident = residentMegabytesOf(ids);
      if (resident < residentPeak + stepMegabytes) return;
      [peak, residentPeak] = [Math.max(peak, megabytesOf(ids)), resident];
    }, sampleMilliseconds);
    const cpuSeconds = async (): Promise<number> =>
      ((await session?.send('SystemInfo.getProcessInfo'))?.processInfo ?? []).reduce((sum, p) => sum + p.cpuTime, 0);
    const start = await cpuSeconds();
    const outcome: Outcome = await page.evaluate(`(async () => {
      const handle = await (await navigator.storage.getDirectory()).getFileHandle('sources.tif', { create: true });
      const [file] = document.querySelector('input').files;
      return (${separateStack})(await import('./index.js'), file, await handle.createWritable(), () => handle.getFile());
    })()`);
    return {
      ...outcome,
      cpuSeconds: (await cpuSeconds()) - start,
      megabytes: peak - idle,
      detail: `all processes, above the ${idle.toFixed(0)} of an empty page`,
    };
  } finally {
    clearInterval(watch);
    await context.close();
    await served.close();
    rmSync(`${folder}/profile`, { recursive: true });
  }
}

const { EARLIER_BUILD } = process.env;
const runs = ['dist/lib', ...(EARLIER_BUILD ? [EARLIER_BUILD] : [])].flatMap((build) =>
  Object.entries({ Node: inNode, Chromium: inChromium }).map(([runtime, measure]) => ({
    name: build === EARLIER_BUILD ? `${runtime}, earlier build` : runtime,
    isChecked: build !== EARLIER_BUILD,
    run: () => measure(build),
  })),
);

async function compare(planeCounts: number[], formats: string[]): Promise<void> {
  console.log(
    '| Planes | Format | Runtime | Fit, s | Write, s | CPU, s | Peak memory, MB | M-SSE of the last plane, dB |\n|---|---|---|---|---|---|---|---|',
  );
  for (const [planes, format] of planeCounts.flatMap((count) => formats.map((each) => [count, each] as const))) {
    mkdirSync(folder, { recursive: true });
    const truth = writeStack(input, planes, format);
    for (const { name, isChecked, run } of runs) {
      const { fitSeconds, writeSeconds, cpuSeconds, megabytes, detail, lastRows } = await run();
      const { msse } = await unblend.score(truth, { channels: lastRows.map((rows) => Float32Array.from(rows)) });
      const cells = [
        fitSeconds.toFixed(1),
        writeSeconds.toFixed(1),
        cpuSeconds.toFixed(1),
        `${megabytes.toFixed(0)} (${detail})`,
        msse.toFixed(0),
      ];
      console.log(`| ${planes} | ${format.toUpperCase()} | ${name} | ${cells.join(' | ')} |`);
      if (isChecked && (megabytes >= limitMegabytes || msse > limitDecibels)) process.exitCode = 1;
    }
    rmSync(folder, { recursive: true });
  }
}

const given = process.argv.slice(2);
const [planeCounts, formats] = [given.map(Number).filter(Boolean), given.filter((word) => word in stackWriters)];
if (given[0] === 'child') console.log(JSON.stringify(await inThisProcess(given[1] as string)));
else await compare(planeCounts.length > 0 ? planeCounts : [10, 50], formats.length > 0 ? formats : ['tiff']);
