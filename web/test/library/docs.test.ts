import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from '@playwright/test';

for (const page of ['README.md', ...readdirSync('docs').map((name) => `docs/${name}`)]) {
  if (!page.endsWith('.md')) continue;
  const text = readFileSync(page, 'utf8');

  // An example is a whole program. The comment after a console.log is what it prints.
  for (const [i, [, program]] of [...text.matchAll(/```js\n(.*?)```/gs)].entries()) {
    test(`${page}: example ${i + 1} prints what it says`, () => {
      // The folder is inside the checkout, where 'unblend' names the built package.
      const cwd = test.info().outputPath();
      mkdirSync(cwd, { recursive: true });
      const options = { cwd, encoding: 'utf8', env: {} } as const;
      const printed = execFileSync(process.execPath, ['--input-type=module', '-e', program], options);
      const promised = [...program.matchAll(/console\.log\(.*; \/\/ (.*)/g)].map(([, line]) => `${line}\n`);
      expect(printed).toBe(promised.join(''));
    });
  }

  test(`${page}: its links lead to files`, () => {
    const targets = [...text.matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => join(dirname(page), target));
    expect(targets.filter((target) => !existsSync(target))).toEqual([]);
  });
}
