// Text to take elsewhere: a paragraph for a paper's methods, and stain vectors for other programs.
import { type Model, methods } from '../../lib/index.ts';
import { counted, listed, percent, shortNumber } from '../ui/format.ts';
import { kinds } from '../work/kinds.ts';
import { columnsOf, ownChannels, sourceNames, unitLength } from '../work/mixing-columns.ts';
import { isEdited, type Outcome } from '../work/session.ts';

export const methodLabel = ({ method }: Model): string => methods.find(({ name }) => name === method)?.label ?? method;

function curveSentence({ curves }: Model): string | undefined {
  switch (curves.kind) {
    case 'srgb':
      return 'Values were first converted from sRGB to linear light.';
    case 'absorbance':
      return `Values were first converted to absorbance against a white of ${curves.white.slice(0, 8).map(shortNumber).join(', ')}.`;
    case 'splines':
      return 'A monotone curve was learnt for each channel, to undo its distortion.';
  }
}

function leakSentence({ input, kind, result: { model } }: Outcome): string | undefined {
  const own = kind === 'fluorescence' && ownChannels(model);
  if (!own) return undefined;
  const names = sourceNames(model);
  const leaks = columnsOf(model).flatMap((column, j) =>
    column.flatMap((leak, c) =>
      c !== own[j] && leak >= 0.01 ? [`${percent(leak)} from ${names[j]} into ${input.channelNames[c]}`] : [],
    ),
  );
  return leaks.length > 0 ? `Bleed-through was ${listed(leaks)}.` : 'Bleed-through was below 1% in every channel.';
}

const solvers = {
  unconstrained: 'least squares',
  nonnegative: 'nonnegative least squares',
  'sum-to-one': 'least squares, as nonnegative fractions that sum to one',
};

export function methodsParagraph(outcome: Outcome): string {
  const { input, kind, result } = outcome;
  const { model, report } = result;
  const known = model.options?.known?.map(({ name }) => name ?? 'one source') ?? [];
  const dropped = report?.dropped?.map(({ channel }) => input.channelNames[channel] ?? '') ?? [];
  const count = sourceNames(model).length;
  return [
    `The ${model.mixing.length} channels were separated into ${counted(count, kinds[kind].source)} with Unblend ${model.release ?? ''}`.trim() +
      '.',
    curveSentence(model),
    dropped.length > 0 && `The fit left out ${listed(dropped)}.`,
    known.length > 0 && `The mixing of ${listed(known)} was fixed beforehand.`,
    known.length < count &&
      `The ${known.length > 0 ? 'rest' : 'mixing matrix'} was estimated from ${report ? 'the data' : 'other data'} by the method “${methodLabel(model)}” (seed ${model.options?.seed ?? 0}).`,
    isEdited(result) && 'The matrix was then adjusted by hand.',
    leakSentence(outcome),
    `The amounts in each sample were found by ${solvers[model.amounts]}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

const vectorsOf = (model: Model): string[][] =>
  columnsOf(model).map((column) => unitLength(column).map((entry) => entry.toFixed(5)));

/** A line for QuPath's script editor. QuPath knows haematoxylin by its American spelling. */
export function forQuPath(model: Model): string {
  const names = sourceNames(model).map((name) =>
    name.replace('Haematoxylin', 'Hematoxylin').replace(/[^\p{L}\p{N} .+-]/gu, ''),
  );
  const stains = vectorsOf(model).flatMap((vector, j) => [
    [`Stain ${j + 1}`, names[j]],
    [`Values ${j + 1}`, vector.join(' ')],
  ]);
  const white = 'white' in model.curves ? model.curves.white.map(Math.round).join(' ') : '255 255 255';
  return `setColorDeconvolutionStains('${JSON.stringify({ Name: 'Unblend', ...Object.fromEntries(stains), Background: white })}');`;
}

/** A line of ImageJ's macro language. Fiji works out a vector that is given as zeros. */
export function forFiji(model: Model): string {
  const vectors = vectorsOf(model);
  const entries = [0, 1, 2].flatMap((j) =>
    [...'rgb'].map((primary, c) => `[${primary}${j + 1}]=${vectors[j]?.[c] ?? 0}`),
  );
  return `run("Colour Deconvolution", "vectors=[User values] ${entries.join(' ')}");`;
}
