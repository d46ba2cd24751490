import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from '@playwright/test';

/** An example is a whole program. The comment after a console.log is what it prints. */
function expectToPrintWhatItSays(program: string): void {
  // The folder is inside the checkout, where 'unblend' names the built package.
  const cwd = test.info().outputPath();
  mkdirSync(cwd, { recursive: true });
  const options = { cwd, encoding: 'utf8', env: {} } as const;
  const printed = execFileSync(process.execPath, ['--input-type=module', '-e', program], options);
  const promised = [...program.matchAll(/console\.log\(.*; \/\/ (.*)/g)].map(([, line]) => `${line}\n`);
  expect(printed).toBe(promised.join(''));
}

for (const page of ['README.md', 'CHANGELOG.md', ...readdirSync('docs').map((name) => `docs/${name}`)]) {
  if (!page.endsWith('.md')) continue;
  const text = readFileSync(page, 'utf8');

  for (const [i, [, program]] of [...text.matchAll(/```js\n(.*?)```/gs)].entries()) {
    test(`${page}: example ${i + 1} prints what it says`, () => {
      expectToPrintWhatItSays(program);
    });
  }

  test(`${page}: its links lead to files`, () => {
    const targets = [...text.matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => join(dirname(page), target));
    expect(targets.filter((target) => !existsSync(target))).toEqual([]);
  });
}

// These files are the examples exactly as the docs of release 0.1.0 gave them. They must never be edited.
const released = 'web/test/fixtures/docs-0.1.0';

for (const name of readdirSync(released).filter((each) => each.endsWith('.js'))) {
  test(`the example ${name} of release 0.1.0 still prints what it says`, () => {
    expectToPrintWhatItSays(readFileSync(join(released, name), 'utf8'));
  });
}

test('the Go example of release 0.1.0 still finds its two sources', () => {
  // Its samples are [2 1; 1 3] times [2 0 2 4; 0 1 1 1], and each column comes back with a largest entry of 1.
  const printed = execFileSync('go', ['run', join(released, 'api.go')], { encoding: 'utf8' });
  expect(printed).toBe('[[4.0 0.0 4.0 8.0] [0.0 3.0 3.0 3.0]]\n');
});
