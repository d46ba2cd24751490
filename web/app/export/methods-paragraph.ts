// A paragraph for a paper's methods. It gives every setting of the fit, and the model that came of it.
import { type Axis, type Model, methods, type ReadOptions } from '../../lib/index.ts';
import { kinds } from '../kinds/index.ts';
import { counted, listed, stemOf } from '../ui/format.ts';
import { intervalsText } from '../ui/number-ranges.ts';
import { removesBackground } from '../work/corrections/corrected-samples.ts';
import { namesInFit } from '../work/fit-data.ts';
import { fitOptions } from '../work/fit-options.ts';
import { type Input, imageName } from '../work/input.ts';
import { planeCount } from '../work/layout.ts';
import {
  columnsOf,
  fewChannels,
  hasBrightness,
  isNumbered,
  ownChannels,
  placesOfKnown,
  sourceNames,
} from '../work/mixing-columns.ts';
import { presetIn } from '../work/priors/known-sources.ts';
import { editedSources } from '../work/result.ts';
import { droppedByFit, type Outcome } from '../work/session.ts';
import { warningsOf } from '../work/warnings.ts';
import { correctionSentences, outputSentences } from './correction-sentences.ts';
import { channelsNamed, perChannel, type Sentence } from './wording.ts';

export const methodLabel = (method: string): string => methods.find(({ name }) => name === method)?.label ?? method;

function readingSentence(input: Input): Sentence {
  const { origin, mirrored, channelNames, description } = input;
  const [image, series = 0] = [imageName(input), description.metadata?.series];
  const { axes, variable, level, keepAlpha, keepBadBands, sampleRate }: ReadOptions = origin.read;
  const { channelsIn, axisColumn, header, textAsMissing, transpose }: ReadOptions = origin.read;
  const ways = [
    variable && `the variable ${variable}`,
    image !== undefined && `image ${series + 1} (“${image}”)`,
    level !== undefined && `pyramid level ${level}`,
    axes && `the axes ${axes.map((axis) => (typeof axis === 'string' ? axis : axis.name)).join(', ')}`,
    channelsIn && `the channels in ${channelsIn}`,
    axisColumn !== undefined && (axisColumn ? 'the first column as the axis' : 'no column as an axis'),
    header !== undefined && (header ? 'the first row as names' : 'the first row as data'),
    textAsMissing && 'text as missing values',
    transpose && 'channels and samples exchanged',
    keepAlpha && 'alpha as a channel',
    keepBadBands && 'the bad bands kept',
    sampleRate !== undefined && `a sample rate of ${sampleRate} Hz`,
    ...mirrored.map((c) => `${channelNames[c]} mirrored`),
  ].filter((way) => typeof way === 'string');
  return ways.length > 0 && `The data were read with ${listed(ways)}.`;
}

function openingSentence({ input, result: { kind, model } }: Outcome): string {
  const { channelNames } = input;
  const channels =
    channelNames.length > fewChannels ? `${channelNames[0]} to ${channelNames.at(-1)}` : channelNames.join(', ');
  const names = sourceNames(model);
  const named = names.length > fewChannels ? names.filter((name) => !isNumbered(name)) : names;
  const list = `${named.length < names.length ? 'among them ' : ''}${named.join(', ')}`;
  return (
    `The ${channelNames.length} channels (${channels}) were separated into ${counted(names.length, kinds[kind].source)} ` +
    `${named.length > 0 ? `(${list}) ` : ''}with ${['Unblend', model.release].join(' ').trim()}, as data of the kind “${kinds[kind].label}”.`
  );
}

function curveSentence({ settings, result: { model } }: Outcome): Sentence {
  const { curves } = model;
  switch (curves.kind) {
    case 'linear':
      return settings.transfer && 'Values were taken as linear.';
    case 'srgb':
      return `Values were first converted from sRGB to linear light, with white ${perChannel(curves.white)}.`;
    case 'absorbance':
      return `Values were first converted to absorbance against ${settings.white ? 'a picked' : 'an estimated'} white ${perChannel(curves.white)}.`;
    case 'splines':
      return 'A monotone curve, given in the model file, was learnt for each channel to undo its distortion.';
  }
}

const askedAmounts = { unconstrained: 'of either sign', nonnegative: 'nonnegative', 'sum-to-one': 'fractions of one' };

/** What was asked of the fit comes first, since asking for the method that it chose need not give the same result. */
function fitSentences(outcome: Outcome): Sentence[] {
  const { settings, result } = outcome;
  const { model, report } = result;
  if (!report) return [`The mixing came from the model “${settings.loaded?.name}”, which was fitted on other data.`];
  const { method = 'auto', criterion, amounts, sources, unimodal } = fitOptions(result.kind, settings);
  const asked = [
    `the method “${methodLabel(method)}”${method === 'auto' ? ` (which chose “${methodLabel(model.method)}”)` : ''}`,
    criterion && model.options?.criterion && `the criterion “${criterion}”`,
    sources ? `the number of sources set to ${sources}` : 'the number of sources estimated',
    amounts && `the amounts asked to be ${askedAmounts[amounts]}`,
    unimodal &&
      `each compound’s amounts held to one peak along the ${unimodal}${settings.together ? ' of each run' : ''}`,
    `seed ${model.options?.seed ?? 0}`,
  ].filter((part) => typeof part === 'string');
  return [`The mixing was fitted with ${listed(asked)}.`, ...dataSentences(outcome)];
}

/** Which data the fit was given. */
function dataSentences(outcome: Outcome): Sentence[] {
  const { input, settings } = outcome;
  const { region, together, exclude = [], excludeRanges, skippedRanges } = settings;
  const { channelAxis, axes } = input.description;
  const plane = region && planeCount(input.description) > 1 ? ` of plane ${region.plane + 1}` : '';
  const dropped = droppedByFit(outcome);
  const ranges = (ends: number[][], axis?: Axis) => `${intervalsText(ends)}${axis?.unit ? ` ${axis.unit}` : ''}`;
  return [
    together && `One model was fitted on ${listed(namesInFit(input, settings))} together.`,
    region &&
      `The fit used only the ${region.width} × ${region.height} pixels from x = ${region.left}, y = ${region.top}${plane}.`,
    exclude.length > 0 && `The fit was told to leave out ${channelsNamed(input, exclude)}.`,
    excludeRanges && `The channels at ${ranges(excludeRanges, channelAxis)} were left out.`,
    skippedRanges &&
      `The samples of ${stemOf(input.origin.name)} at ${ranges(skippedRanges, axes?.[0])} took no part in the fit.`,
    dropped.length > 0 && `The fit itself left out ${channelsNamed(input, dropped)}.`,
  ];
}

function knownSentences({ input: { channelNames }, settings, result: { kind, basis, model } }: Outcome): Sentence[] {
  const { known = [], leaks = [] } = fitOptions(kind, settings);
  const [places, names, preset] = [placesOfKnown(known, basis), sourceNames(model), presetIn(settings)];
  const knownNames = places.map((place) => names[place ?? -1] ?? '');
  return [
    preset && `The stain vectors were Ruifrok and Johnston’s for ${preset.name}.`,
    ...(known.length > 0 && channelNames.length > fewChannels
      ? [`The mixing of ${listed(knownNames)} was fixed beforehand, as in the model file.`]
      : known.map(({ column }, i) => `The mixing of ${knownNames[i]} was fixed beforehand at ${perChannel(column)}.`)),
    ...leaks.map(
      ({ from, to, value }) =>
        `The leak from ${channelNames[from]} into ${channelNames[to]} was fixed at ${+(100 * value).toPrecision(5)}%.`,
    ),
  ];
}

function editSentences({ result }: Outcome): Sentence[] {
  const [names, fitted] = [sourceNames(result.model), columnsOf(result.basis)];
  return editedSources(result).map((j) => {
    const from = result.model.mixing.length > fewChannels ? '' : `, from ${perChannel(fitted[j] ?? [])}`;
    return `The mixing of ${names[j]} was then edited by hand${from}.`;
  });
}

const solvers: Record<Model['amounts'], string> = {
  unconstrained: 'least squares',
  nonnegative: 'nonnegative least squares',
  'sum-to-one': 'nonnegative least squares, and divided by their sum',
};

function modelSentences({ result: { model } }: Outcome): Sentence[] {
  const { offset, weights, scales, amounts } = model;
  const fullyConstrained = amounts === 'sum-to-one' && !hasBrightness(model);
  const solver = fullyConstrained ? 'least squares, as nonnegative fractions that sum to one' : solvers[amounts];
  const names = sourceNames(model);
  const further = removesBackground(model);
  const columns = columnsOf(model).map((column, j) => `${names[j]} ${perChannel(column)}`);
  return [
    model.mixing.length > fewChannels
      ? 'The mixing matrix is in the model file.'
      : `The mixing, channel by channel, was ${columns.join('; ')}.`,
    offset.some((value) => value !== 0)
      ? `${further ? 'Further offsets' : 'Offsets'} ${perChannel(offset)} were subtracted.`
      : `No ${further ? 'further ' : ''}offset was subtracted.`,
    `The amounts in each sample were found by ${solver}${weights ? `, with the channels’ residuals multiplied by weights ${perChannel(weights)}` : ''}.`,
    scales && `A pure sample of each source was taken to hold the amounts ${perChannel(scales)}.`,
  ];
}

/** Leaks that are smaller than this, of either sign, are not listed. */
const leastLeak = 0.01;

function leakSentence({ input, result: { kind, model } }: Outcome): Sentence {
  const own = kinds[kind].mixing(model).asLeaks && ownChannels(model);
  if (!own) return undefined;
  const names = sourceNames(model);
  const leaks = columnsOf(model).flatMap((column, j) =>
    column.flatMap((entry, c) => {
      const leak = entry / (column[own[j] ?? 0] ?? 1);
      const isListed = c !== own[j] && Math.abs(leak) >= leastLeak;
      return isListed ? [`${(100 * leak).toFixed(1)}% from ${names[j]} into ${input.channelNames[c]}`] : [];
    }),
  );
  return leaks.length > 0
    ? `The bleed-through removed was ${listed(leaks)}.`
    : 'The bleed-through removed was below 1% in every channel.';
}

export function methodsParagraph(outcome: Outcome): string {
  const warnings = warningsOf(outcome).map(({ text }) => text);
  const { report, matches } = outcome.result;
  const lackOfFit = report?.lackOfFit;
  const sentences: Sentence[] = [
    openingSentence(outcome),
    readingSentence(outcome.input),
    ...correctionSentences(outcome),
    curveSentence(outcome),
    ...fitSentences(outcome),
    ...knownSentences(outcome),
    ...editSentences(outcome),
    ...modelSentences(outcome),
    leakSentence(outcome),
    lackOfFit !== undefined && `The fitted model’s lack of fit was ${+lackOfFit.toPrecision(3)}%.`,
    matches && `The spectra were matched by correlation against the library ${outcome.settings.library?.name}.`,
    ...outputSentences(outcome),
    warnings.length > 0 && `The fit warned: “${warnings.join(' ')}”`,
  ];
  return sentences.filter(Boolean).join(' ');
}
