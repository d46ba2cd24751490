// A file that leaves something open is put to the user as a question.
import { button, drop, expect, settled, test, upload } from './support.ts';

test('the page asks about a word among the numbers, and reads the table as answered', async ({ page, site }) => {
  const rows = Array.from({ length: 400 }, (_, t) => {
    const [a, b] = [Math.sin(t / 3), ((t * 7) % 23) / 23];
    return `${t === 50 ? 'OVER' : (a + b).toFixed(4)},${(a - 2 * b).toFixed(4)}\n`;
  });
  await page.goto(site);
  await drop(page, [upload('probe.csv', `left,right\n${rows.join('')}`)]);
  await expect(page.getByRole('alert')).toContainText('line 52 has "OVER"');
  await expect(page.getByRole('alert')).not.toContainText('textAsMissing');
  await button(page, 'Read such cells as missing').click();
  await expect(page.getByRole('alert')).toHaveCount(0);
  await settled(page);
});

test('the page asks whether a column is the axis, and the answer can be changed later', async ({ page, site }) => {
  const rows = Array.from({ length: 200 }, (_, t) => {
    const [fast, slow] = [Math.exp(-t / 15), Math.exp(-t / 70)];
    return `${[0.2, 0.5, 0.9].map((share) => (share * fast + (1 - share) * slow).toFixed(7))}\n`;
  });
  await page.goto(site);
  await drop(page, [upload('decays.csv', rows.join(''))]);
  await button(page, 'Every column is a channel').click();
  await expect(page.getByRole('alert')).toHaveCount(0);
  await settled(page);
  await page.getByText('Axes and files').click();
  await expect(page.getByText(/The channels are/)).toContainText('Channel 3');
  await page.getByLabel('The first column is the axis').click();
  await expect(page.getByText(/The channels are/)).not.toContainText('Channel 3');
});
