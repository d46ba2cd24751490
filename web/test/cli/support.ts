// Runs the built command in a folder of its own, on mixtures whose sources are known.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { test as base, expect } from '@playwright/test';
import { encode, type Model, type OutputFormat, type Signals } from 'unblend';
import { mix, random } from '../../harness/mixtures.ts';
import { readTiff, upload } from '../page/support.ts';

export { expect };

export const program = resolve('dist/lib/cli.js');

export const mixing = [
  [1, 0.2],
  [0.3, 1],
  [0.5, 0.5],
];

export const model: Model = {
  version: 2,
  method: 'pp',
  mixing,
  offset: [0, 0, 0],
  curves: { kind: 'linear' },
  amounts: 'unconstrained',
};

/** Two sparse sources, which differ with the seed, and their three channels. */
export function field(seed: number, shape = [24, 32]) {
  const next = random(seed);
  const length = shape.reduce((a, b) => a * b);
  const sources = [0, 1].map(() => Float32Array.from({ length }, () => Math.max(0, 1000 * next() - 400)));
  return { sources, channels: mix(mixing, sources), shape };
}

export async function ended(child: ChildProcess) {
  const printed = [child.stdout, child.stderr].map((stream) => (stream && !stream.destroyed ? text(stream) : ''));
  const [[status, signal], stdout, stderr] = await Promise.all([once(child, 'exit'), ...printed]);
  return { status, signal, stdout, stderr };
}

export class Folder {
  constructor(readonly path: string) {
    mkdirSync(path, { recursive: true });
    this.put('model.json', JSON.stringify(model));
  }

  put(name: string, content: string | Uint8Array): void {
    mkdirSync(dirname(join(this.path, name)), { recursive: true });
    writeFileSync(join(this.path, name), content);
  }

  read = (name: string): Buffer => readFileSync(join(this.path, name));

  /** Everything below a folder, hidden files included. */
  list = (name = '.'): string[] => (readdirSync(join(this.path, name), { recursive: true }) as string[]).sort();

  async save(name: string, x: Signals, format: OutputFormat = 'tiff'): Promise<void> {
    this.put(name, new Uint8Array(await (await encode(x, format)).arrayBuffer()));
  }

  /** Saves each channel as a file, and returns their names. */
  async saveChannels(nameOf: (channel: number) => string, { channels, shape }: Signals): Promise<string[]> {
    for (const [c, channel] of channels.entries()) await this.save(nameOf(c), { channels: [channel], shape });
    return channels.map((_, c) => nameOf(c));
  }

  start = (...words: string[]): ChildProcess => spawn(process.execPath, [program, ...words], { cwd: this.path });

  /** Runs a line of the shell, in which `unblend` is the command. */
  shell(line: string) {
    const env = { ...process.env, NODE: process.execPath, PROGRAM: program };
    const script = `unblend() { "$NODE" "$PROGRAM" "$@"; }; set -o pipefail; ${line}`;
    return ended(spawn('bash', ['-c', script], { cwd: this.path, env, stdio: ['ignore', 'pipe', 'pipe'] }));
  }

  /** Runs the command with --json, and gives its lines in the order of their files. */
  async report(words: string) {
    const result = await this.shell(`unblend ${words} --json`);
    const lines = result.stdout.split('\n').filter(Boolean);
    return { ...result, rows: lines.sort().map((line) => JSON.parse(line)) };
  }

  /** Reads a TIFF file with geotiff.js, and compares it with the true sources. */
  async expectSources(name: string, sources: (Float32Array | Float64Array)[], tolerance = 0.01): Promise<void> {
    const { channels } = await readTiff(upload(name, this.read(name)), sources.length);
    const errors = sources.map((source, j) =>
      Array.from(source).reduce((most, value, t) => Math.max(most, Math.abs(value - channels[j][t])), 0),
    );
    expect(Math.max(...errors), name).toBeLessThan(tolerance);
  }
}

export const test = base.extend<{ folder: Folder }>({
  folder: ({ playwright: _ }, use, info) => use(new Folder(info.outputPath())),
});
