import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, type Page, test } from '@playwright/test';
import { build, createServer } from 'vite';
import { serveFolder } from '../../harness/server.ts';

// Everything here runs outside the checkout, on the package as npm installs it.
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'unblend-')));
const app = join(scratch, 'app');
const installed = join(app, 'node_modules/unblend');

const run = (folder: string, program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd: folder, encoding: 'utf8', stdio: 'pipe' }).trim();

function install(folder: string, source: string): void {
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  run(folder, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', source);
}

/** Separates two known sources, also through a file if asked, and shows them. */
const program = (withFiles: boolean, setUp = '') => `
  import { configure, separate ${withFiles ? ', encode, load' : ''} } from 'unblend';
  ${setUp}
  let mixed = { channels: [Float64Array.of(4, 1, 5, 9), Float64Array.of(2, 3, 5, 7)] };
  ${withFiles ? "mixed = await load(await encode({ ...mixed, shape: [2, 2] }, 'tiff'));" : ''}
  const { sources } = await separate(mixed, { method: 'pp' });
  const text = sources.channels.map((source) => Array.from(source, Math.round).join(' ')).join(' / ');
  if (globalThis.document) document.body.textContent = text; else console.log(text);`;
const answer = '4 0 4 8 / 0 3 3 3';

function writePage(script: string, head = '', source = program(true)): void {
  writeFileSync(join(app, 'main.js'), source);
  writeFileSync(join(app, 'index.html'), `<!doctype html>${head}<body><script type="module" src="${script}"></script>`);
}

/** Opens the folder's page, waits for the answer, and returns the text of every script that it fetched. */
async function expectAnswer(page: Page, folder: string): Promise<string> {
  const served = await serveFolder(folder);
  const fetched: Promise<string>[] = [];
  page.on('response', (response) => response.url().endsWith('.js') && fetched.push(response.text()));
  await page.goto(served.url);
  await expect(page.locator('body')).toHaveText(answer);
  const scripts = (await Promise.all(fetched)).join('');
  await served.close();
  return scripts;
}

function esbuild(...flags: string[]): void {
  run(
    '.',
    'go',
    'run',
    'github.com/evanw/esbuild/cmd/esbuild',
    join(app, 'main.js'),
    '--bundle',
    '--format=esm',
    ...flags,
  );
}

const importMap =
  '<script type="importmap">{"imports":{"unblend":"./node_modules/unblend/dist/lib/index.js"}}</script>';

test.beforeAll(() => {
  const [{ filename }] = JSON.parse(
    run('.', 'npm', 'pack', '--ignore-scripts', '--json', '--pack-destination', scratch),
  );
  install(app, join(scratch, filename));
});

test.afterAll(() => rmSync(scratch, { recursive: true }));

test('the tarball has maps and notices, and needs no script and no other package', () => {
  const { scripts, dependencies } = JSON.parse(readFileSync(join(installed, 'package.json'), 'utf8'));
  expect([Object.keys(scripts), dependencies]).toEqual([['prepare'], undefined]);
  expect(JSON.parse(readFileSync(join(installed, 'dist/lib/index.js.map'), 'utf8')).sourcesContent).not.toHaveLength(0);
  const notices = readFileSync(join(installed, 'dist/lib/THIRD-PARTY-NOTICES.txt'), 'utf8');
  for (const name of ['Go', 'gonum.org/v1/gonum', 'comlink', 'commander', 'fflate'])
    expect(notices).toContain(`\n${name}\n=`);
});

test('its types check a right call and refuse a wrong one', () => {
  writeFileSync(
    join(app, 'typed.ts'),
    `import { load, separate } from 'unblend';
     export * as lab from 'unblend/lab';
     const mixed = await load(new Blob());
     export const mixing: number[][] = (await separate(mixed, { method: 'cone', sources: 2 })).model.mixing;
     // @ts-expect-error
     await separate(mixed, { method: 'magic' });`,
  );
  const tsc = resolve('node_modules/typescript/bin/tsc');
  expect(run(app, 'node', tsc, '--strict', '--noEmit', '--module', 'nodenext', '--target', 'es2022', 'typed.ts')).toBe(
    '',
  );
});

test('runs in Node, as it is and bundled', () => {
  writePage('main.js');
  expect(run(app, 'node', 'main.js')).toBe(answer);
  esbuild('--platform=node', `--outfile=${scratch}/bundled.mjs`);
  expect(run(scratch, 'node', 'bundled.mjs')).toBe(answer);
});

test('npx runs its command line', () => {
  writeFileSync(join(app, 'mixed.csv'), 'a,b\n4,2\n1,3\n5,5\n9,7\n');
  const unblend = (words: string) => run(app, 'npx', '--no', '--', 'unblend', ...words.split(' '));
  expect(unblend('--version')).toBe(JSON.parse(readFileSync('package.json', 'utf8')).version);
  unblend('fit mixed.csv --method pp --output model.json');
  unblend('apply model.json mixed.csv --output sources.csv');
  const [, ...rows] = readFileSync(join(app, 'sources.csv'), 'utf8').trim().split('\n');
  const source = (j: number) => rows.map((row) => Math.round(Number(row.split(',').at(j)))).join(' ');
  expect(`${source(-2)} / ${source(-1)}`).toBe(answer);
});

test('runs from a plain module script, and separating alone fetches no reader', async ({ page, context }) => {
  writePage('main.js', importMap);
  expect(await expectAnswer(page, app)).toMatch(/^(?=.*ImageJ)(?=.*IHDR\\?["'])/s);
  writePage('main.js', importMap, program(false));
  // Four letters alone turn up by chance in the module's base64, but never before a quote.
  expect(await expectAnswer(await context.newPage(), app)).not.toMatch(/ImageJ|IHDR\\?["']|preact/);
});

test('runs in an esbuild bundle, which holds readers only if it uses them', async ({ page, context }) => {
  writePage('bundle.js');
  esbuild(`--outfile=${app}/bundle.js`);
  expect(await expectAnswer(page, app)).toContain('ImageJ');
  writePage('bundle.js', '', program(false));
  esbuild(`--outfile=${app}/bundle.js`);
  expect(await expectAnswer(await context.newPage(), app)).not.toContain('ImageJ');
});

test('runs in Vite, in development and built', async ({ page, context }) => {
  writePage('main.js');
  const settings = { root: app, configFile: false, logLevel: 'error', base: './' } as const;
  const server = await (await createServer({ ...settings, server: { port: 0, host: '127.0.0.1' } })).listen();
  await page.goto(server.resolvedUrls.local[0]);
  await expect(page.locator('body')).toHaveText(answer);
  await server.close();
  await build(settings);
  await expectAnswer(await context.newPage(), join(app, 'dist'));
});

test('runs under a strict content security policy, from files that the page serves', async ({ page }) => {
  cpSync(join(installed, 'dist/lib/assets'), join(app, 'mine'), { recursive: true });
  const policy = `<meta http-equiv="Content-Security-Policy" content="default-src 'self' 'wasm-unsafe-eval'">`;
  const setUp = "configure({ worker: 'mine/compute.js', filesWorker: 'mine/files.js', module: 'mine/unblend.wasm' });";
  writePage('bundle.js', policy, program(true, setUp));
  esbuild(`--outfile=${app}/bundle.js`);
  await expectAnswer(page, app);
});

test('installs from a git address, building itself', { tag: '@long' }, () => {
  test.skip(!existsSync('.git'), 'this is not a git checkout');
  test.slow();
  const folder = join(scratch, 'from-git');
  install(folder, `git+${pathToFileURL('.')}`);
  writeFileSync(join(folder, 'main.js'), program(true));
  expect(run(folder, 'node', 'main.js')).toBe(answer);
});

test('another Go module can use algo', () => {
  const folder = join(scratch, 'go');
  mkdirSync(folder);
  writeFileSync(
    join(folder, 'go.mod'),
    `module example\ngo 1.26.0\nrequire unblend v0.0.0\nreplace unblend => ${resolve('.')}\n`,
  );
  writeFileSync(join(folder, 'main.go'), readFileSync('docs/api.md', 'utf8').match(/```go\n(.*?)```/s)[1]);
  expect(run(folder, 'go', 'run', '-mod=mod', '.')).toBe('[[4.0 0.0 4.0 8.0] [0.0 3.0 3.0 3.0]]');
});
