// What the page makes of the library's messages, and of lists of numbers.
import { expect, test } from '@playwright/test';
import fc from 'fast-check';
import { fit, methods } from 'unblend';
import { numberRanges, numbersIn } from '../../app/ui/number-ranges.ts';
import { inPageTerms } from '../../app/work/page-terms.ts';

test('a message names the page’s controls, and gives no advice that only a program could follow', async () => {
  const channels = [Float64Array.of(4e6, 1e6, 5e6, 9e6), Float64Array.of(2e6, 3e6, 5e6, 7e6)];
  const shownFor = (options) => fit({ channels }, options).catch((error) => inPageTerms(error.message));
  const label = (method: string) => methods.find(({ name }) => name === method).label;

  const curves = await shownFor({ method: 'pnl', transfer: 'absorbance' });
  expect(curves).toContain(`The method “${label('pnl')}”`);
  expect(curves).toContain('the setting “Stored values”');
  const range = await shownFor({ transfer: 'srgb' });
  expect(range).toContain('beyond the range of an sRGB picture');
  for (const message of [curves, range]) expect(message).not.toMatch(/option|'\w+'(?!s)/);
});

test('a list of channels is read back as it was written, and a wrong one is refused', () => {
  const lists = fc.uniqueArray(fc.nat(29)).map((places) => places.sort((a, b) => a - b));
  fc.assert(
    fc.property(lists, (places) => expect(numbersIn(numberRanges(places), 30)).toEqual(places)),
    { seed: 1 },
  );
  expect(numbersIn('1 – 3; 7', 7)).toEqual([0, 1, 2, 6]);
  for (const text of ['0', '8', '3-1', 'two', '1-', '1.5']) expect(numbersIn(text, 7)).toBeUndefined();
});
