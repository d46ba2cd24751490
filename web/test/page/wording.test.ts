// What the page makes of the library's messages, and of lists of numbers.
import { expect, test } from '@playwright/test';
import fc from 'fast-check';
import { fit, methods } from 'unblend';
import { numberRanges, numbersIn } from '../../app/ui/number-ranges.ts';
import { inPageTerms } from '../../app/work/page-terms.ts';

test('a message names the page’s controls, and gives no advice that only a program could follow', () => {
  const label = methods.find(({ name }) => name === 'fastica').label;
  expect(inPageTerms("It failed. Leave out the option 'transfer', or use the method 'fastica'.")).toBe(
    `It failed. Leave out the setting “Stored values”, or use the method “${label}”.`,
  );
  expect(inPageTerms("It is 2.5 times too bright. Give the option 'white'. Or use the transfer 'linear'.")).toBe(
    'It is 2.5 times too bright. Or use the stored values “Linear”.',
  );
  expect(inPageTerms("The frame of the correction 'dark-frame' has 3 channels.")).toBe(
    'The dark frame has 3 channels.',
  );
});

test('the library’s refusals of the page’s settings name no option', async () => {
  const channels = [Float64Array.of(4e6, 1e6, 5e6, 9e6), Float64Array.of(2e6, 3e6, 5e6, 7e6)];
  for (const options of [{ method: 'pnl', transfer: 'absorbance' }, { transfer: 'srgb' }] as const) {
    const error = await fit({ channels }, options).catch((error) => error);
    expect(inPageTerms(error.message)).not.toMatch(/option| '\w+'/);
  }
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
