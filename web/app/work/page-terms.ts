// The library's messages name its options. The page shows them with the names of its own controls.
import { methods } from '../../lib/index.ts';

/** The label of the control that sets each option. */
const controls = new Map(
  Object.entries({
    amounts: 'Amounts',
    axes: 'Axes and files',
    criterion: 'Criterion',
    exclude: 'Channels to use',
    kind: 'Kind of data',
    method: 'Method',
    sampleRate: 'Sample rate',
    series: 'Image',
    transfer: 'Stored values',
    variable: 'Variable',
  }),
);

/** The label of each value that a message may suggest. */
const values = new Map([
  ['linear', 'Linear'],
  ['srgb', 'sRGB'],
  ['absorbance', 'Transmitted light'],
  ...methods.map(({ name, label }): [string, string] => [name, label]),
]);

/** An option that no control of the table above sets, or one of the library's calls. */
const forProgrammers = /\boptions? '\w+'|\b(from|but) '(known|sources)'|\bUse open, fit and write/i;

function inOwnWords(sentence: string): string {
  return sentence
    .replace(/\b(the) option '(\w+)'/gi, (whole, the, name) =>
      controls.has(name) ? `${the} setting “${controls.get(name)}”` : whole,
    )
    .replace(/\b(method|transfer) '([\w-]+)'/g, (whole, noun, name) =>
      values.has(name) ? `${noun === 'method' ? noun : 'stored values'} “${values.get(name)}”` : whole,
    );
}

/** Advice that cannot be followed on the page is left out. The first sentence, which gives the cause, always stays. */
export function inPageTerms(message: string): string {
  const [cause = '', ...advice] = message.split(/(?<=\.) (?=[A-Z])/).map(inOwnWords);
  return [cause, ...advice.filter((sentence) => !forProgrammers.test(sentence))].join(' ');
}
