// Every screen, in both schemes and on a phone: no violation for axe, and nothing wider than the window.
import { button, drop, expect, expectAccessible, openSample, pick, test, upload } from './support.ts';

const looks = [
  { colorScheme: 'light', viewport: { width: 1280, height: 800 }, samples: ['Cells', 'Bent sensors'] },
  { colorScheme: 'dark', viewport: { width: 390, height: 800 }, samples: ['Stained tissue', 'Aerial scene', 'Sounds'] },
] as const;

for (const { samples, ...look } of looks) {
  test.describe(`${look.colorScheme}, at ${look.viewport.width} px`, () => {
    test.use(look);
    test('the page is accessible', { tag: look.colorScheme === 'dark' ? '@long' : [] }, async ({ page, site }) => {
      await page.goto(site);
      for (const sample of samples) {
        await openSample(page, sample);
        await page.locator('.square canvas').first().waitFor();
        for (const summary of await page.locator('summary').all())
          await summary.evaluate((element) => element.parentElement.setAttribute('open', ''));
        await button(page, 'Save the model').click();
        await expectAccessible(page);
        await page.goBack();
      }
      await pick(button(page, 'Apply to files').first(), [upload('empty.tif', '')]);
      await expect(page.getByText('0 of 1 recording separated')).toBeVisible();
      await drop(page, [upload('empty.tif', '')]);
      await expect(page.getByRole('alert')).toBeVisible();
      await expectAccessible(page);
    });
  });
}
