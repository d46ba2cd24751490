// The command among other programs: signals, pipes, terminals, a full disk and a job runner.
import { type ChildProcess, spawn } from 'node:child_process';
import { existsSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram } from '../../harness/browser.ts';
import { ended, expect, type Folder, field, model, program, test } from './support.ts';

/** An ENVI cube of zeros, which takes no room on the disk. */
function putLargeCube(folder: Folder, lines: number, bands = 3): number {
  const bytes = 2048 * lines * bands * 4;
  const fields = `samples = 2048\nlines = ${lines}\nbands = ${bands}\ndata type = 4\ninterleave = bil\nbyte order = 0`;
  folder.put('large.hdr', `ENVI\n${fields}\n`);
  folder.put('large.img', '');
  truncateSync(join(folder.path, 'large.img'), bytes);
  return bytes;
}

/** Starts to write a large output, and returns once part of it is on the disk. */
async function whileWriting(folder: Folder, ...flags: string[]): Promise<ChildProcess> {
  const child = folder.start('apply', 'model.json', 'large.img', '-o', 'out/large.npy', ...flags);
  const isBegun = (name: string) => name.endsWith('.partial') && statSync(join(folder.path, name)).size > 0;
  await expect.poll(() => folder.list().some(isBegun), { intervals: [5] }).toBe(true);
  return child;
}

test('an interruption leaves no partial output, and keeps the one that was to be replaced', async ({ folder }) => {
  putLargeCube(folder, 40_000);
  folder.put('out/large.npy', 'earlier work');
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGKILL'] as const) {
    const child = await whileWriting(folder, '--overwrite');
    child.kill(signal);
    expect((await ended(child)).signal).toBe(signal);
    // No program can tidy up after SIGKILL, but what is left has no output's name.
    const left = signal === 'SIGKILL' ? [expect.stringMatching(/^\.unblend-.*\.partial$/)] : [];
    expect(folder.list('out')).toEqual([...left, 'large.npy']);
    expect(`${folder.read('out/large.npy')}`).toBe('earlier work');
  }
});

test('an output that another program makes meanwhile is not replaced', async ({ folder }) => {
  putLargeCube(folder, 6000);
  const child = await whileWriting(folder);
  folder.put('out/large.npy', "another's work");
  expect(await ended(child)).toMatchObject({ status: 1, stderr: expect.stringContaining('exists') });
  expect([folder.list('out'), `${folder.read('out/large.npy')}`]).toEqual([['large.npy'], "another's work"]);
});

test('a write that runs out of room leaves nothing', async ({ folder }) => {
  await folder.save('a.tif', field(1));
  const { status, stderr } = await folder.shell('ulimit -f 2; unblend apply model.json a.tif -d out');
  expect([status, stderr, folder.list('out')]).toEqual([1, expect.stringContaining('could not be written'), []]);
});

test('a folder that may not be written to fails each recording by name, and is left empty', async ({ folder }) => {
  test.skip(process.getuid() === 0 && !findProgram('setpriv'), 'root may write anywhere');
  await folder.save('a.tif', field(1));
  // Without this capability, root too is bound by a folder's permissions.
  const bound = process.getuid() === 0 ? 'setpriv --bounding-set=-dac_override' : '';
  const { status, stderr } = await folder.shell(
    `mkdir -m 555 out; ${bound} "$NODE" "$PROGRAM" apply model.json a.tif -d out`,
  );
  expect([status, stderr, folder.list('out')]).toEqual([
    1,
    expect.stringMatching(/a\.tif: .* could not be written/),
    [],
  ]);
});

test('a large file is streamed, in less memory than it has bytes', async ({ folder }) => {
  const [lines, bands] = [4000, 30];
  const bytes = putLargeCube(folder, lines, bands);
  const mixing = Array.from({ length: bands }, (_, c) => [1, c / bands]);
  folder.put('model.json', JSON.stringify({ ...model, mixing, offset: mixing.map(() => 0) }));
  folder.put('peak.cjs', "process.on('exit', () => console.error(String(process.resourceUsage().maxRSS)))");
  const { status, stderr } = await folder.shell(
    '"$NODE" -r ./peak.cjs "$PROGRAM" apply model.json large.img -o large.npy --jobs 2',
  );
  expect(status).toBe(0);
  expect(statSync(join(folder.path, 'large.npy')).size).toBeGreaterThan(2048 * lines * 2 * 4);
  const peakKilobytes = Number(stderr.trim().split('\n').at(-1));
  expect(1024 * peakKilobytes).toBeLessThan(bytes * 0.7);
});

test('a closed pipe costs no output, and a report that cannot be stored is a failure', async ({ folder }) => {
  for (const seed of [1, 2, 3]) await folder.save(`${seed}.tif`, field(seed));
  const child = folder.start('apply', 'model.json', '1.tif', '2.tif', '3.tif', '-d', 'out', '--json', '--jobs', '1');
  child.stdout.destroy();
  expect(await ended(child)).toMatchObject({ status: 0, stderr: '' });
  expect(folder.list('out')).toHaveLength(3);
  test.skip(!existsSync('/dev/full'), 'this system has no device that is always full');
  const { status, stderr } = await folder.shell('unblend info 1.tif > /dev/full');
  expect([status, stderr]).toEqual([1, expect.stringContaining('The report could not be written')]);
});

test('a terminal shows progress, which is erased for each result', async ({ folder }) => {
  test.skip(process.platform !== 'linux', "the terminal comes from util-linux's script");
  for (const seed of [1, 2]) await folder.save(`${seed}.tif`, field(seed));
  const { stdout } = await folder.shell(
    `TERM=xterm script -qec '"$NODE" "$PROGRAM" apply model.json 1.tif 2.tif -d out --jobs 1' /dev/null`,
  );
  const shown = stdout.split('\r\x1b[K');
  expect(shown).toContainEqual(expect.stringMatching(/^1 of 2 done\. Separating and writing \d+% 2\.tif$/));
  expect(shown.at(-1)).toMatch(/^2\.tif → out\/2-sources\.tif\r\n$/);
});

test("the docs' command for GNU parallel resumes after an interruption", async ({ folder }) => {
  test.skip(!findProgram('parallel') && !process.env.CI, 'GNU parallel is not installed');
  const seeds = [0, 1, 2, 3, 4, 5];
  for (const seed of seeds) await folder.save(`data/plate${seed % 2}/field ${seed >> 1}.czi`, field(seed));
  folder.put('bin/unblend', `#!/bin/sh\nexec '${process.execPath}' '${program}' "$@"`);
  await folder.shell('chmod +x bin/unblend');
  const [, documented] = readFileSync('docs/command-line.md', 'utf8').match(/```sh\n(find .*?)```/s);
  const env = {
    ...process.env,
    PATH: [join(folder.path, 'bin'), process.env.PATH].join(':'),
    PARALLEL_HOME: folder.path,
    PARALLEL: '--jobs 2',
  };
  const start = () => spawn('bash', ['-c', documented], { cwd: folder.path, env, detached: true });
  const outputs = () => folder.list().filter((name) => name.endsWith('-sources.tif'));
  const modified = (names: string[]) => names.map((name) => statSync(join(folder.path, name)).mtimeMs);

  const first = start();
  await expect.poll(() => outputs().length, { intervals: [5] }).toBeGreaterThan(1);
  // Ctrl-C sends this to the whole group of processes.
  process.kill(-first.pid, 'SIGINT');
  await ended(first);
  const early = outputs();
  const times = modified(early);
  expect(early.length).toBeLessThan(seeds.length);

  expect((await ended(start())).status).toBe(0);
  expect(modified(early)).toEqual(times);
  for (const seed of seeds) {
    await folder.expectSources(`unmixed/plate${seed % 2}/field ${seed >> 1}-sources.tif`, field(seed).sources);
  }
});
