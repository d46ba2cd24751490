// The page shows the library's ranges, and says which leak the data leave open.
import { fit, load } from 'unblend';
import { random } from '../../harness/mixtures.ts';
import { controlOf, dyesIn, leaks, recorded, stack } from './dyes.ts';
import { button, card, drop, enter, expect, pick, settled, test } from './support.ts';

test('an open leak is named with its range, and a control settles it', async ({ page, site }) => {
  // GFP is wherever DAPI is, in a share that varies, so its least share cannot be told from DAPI's leak.
  const share = random(7);
  const [nuclei, own, third] = dyesIn(1);
  const file = await stack(
    'field.tif',
    recorded([nuclei, own.map((amount, t) => amount + (0.3 + share()) * nuclei[t]), third], leaks),
  );
  const { report } = await fit(await load(new File([file.buffer], file.name)));
  const [low, high] = [report.sources[0].low[1], report.sources[0].high[1]].map((leak) => (100 * leak).toFixed(1));

  await page.goto(site);
  await drop(page, [file]);
  await settled(page);
  const cell = page.getByRole('cell').filter({ has: page.getByLabel('DAPI in GFP') });
  await expect(cell).toHaveText(`${+low} to ${+high}`);
  await enter(page.getByLabel('Name of source 1'), 'Nuclei');
  await expect(card(page, 'Result').locator('.notice')).toContainText([`Nuclei into GFP (${low}% to ${high}%;`]);

  await pick(button(page, 'Choose a control'), [await stack('control.tif', controlOf([1, 0.3, 0.05]))]);
  await expect(card(page, 'Result')).toContainText('Nuclei is known');
  await settled(page);
  await expect(card(page, 'Result')).not.toContainText('Nuclei into GFP');
  await expect(page.getByRole('cell').filter({ has: page.getByLabel('Nuclei in GFP') })).toHaveText('');
});
