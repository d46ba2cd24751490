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

/** What the page calls the corrections that a message may name. */
const corrections = new Map([
  ['dark-frame', 'dark frame'],
  ['flat-field', 'flat field'],
  ['baseline', 'removal of baselines'],
  ['spikes', 'removal of spikes'],
  ['scatter', 'scatter correction'],
  ['high-pass', 'high-pass filter'],
]);

/** Advice that only a program can follow. */
const forProgrammers = [
  /\boptions? '\w+'|'(known|sources)'/, // an option that no control of the table above sets
  /\bUse open, fit and write/, // the library's calls
  /\b(the mask|mask those|rename them)\b/, // the fields of its input
];

function inOwnWords(sentence: string): string {
  return sentence
    .replace(/\b(?:frame of the )?correction '([\w-]+)'/g, (whole, name) => corrections.get(name) ?? whole)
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
  return [cause, ...advice.filter((sentence) => !forProgrammers.some((pattern) => pattern.test(sentence)))].join(' ');
}
