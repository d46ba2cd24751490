// Bruker OPUS: a directory of typed blocks. Each spectrum has a block of values and a block of parameters.
import { type Bytes, checkWithin, fieldText, signatureOf, viewOf } from '../bytes/bytes.ts';
import { toNumbers } from '../bytes/numbers.ts';
import { damaged, refuse, unsupported } from '../bytes/refusals.ts';
import type { Axis } from '../data/metadata.ts';
import { acrossSpectra, evenPositions, spectralAxes, stackOfSpectra } from '../data/spectra.ts';
import type { Context, Stack } from '../data/stack.ts';

interface Block {
  type: number;
  start: number;
  size: number;
}

type Parameters = Map<string, number | string>;

interface Spectrum extends Block {
  name: string;
  rank: number;
  isSeries: boolean;
  parameters: Parameters;
}

/** The fields of a block's type, each as its lowest bit and its number of bits. */
const typeFields = { beam: [2, 2], parameters: [4, 6], kind: [10, 7], variant: [17, 13] } as const;
const fieldOf = (type: number, [low, bits]: readonly [number, number]): number => (type >>> low) & (2 ** bits - 1);

const Beam = { sample: 1, reference: 2, ratio: 3 };
const Kind = { singleChannel: 1, interferogram: 2, phase: 3, raman: 10 };
const kindNames: Record<number, string> = {
  [Kind.singleChannel]: 'single channel',
  [Kind.interferogram]: 'interferogram',
  [Kind.phase]: 'phase',
  4: 'absorbance',
  5: 'transmittance',
  [Kind.raman]: 'Raman',
  12: 'reflectance',
};
/** The variant of a block that holds a series of spectra. */
const seriesVariant = 8;
/** What a spectrum's type is raised by for its parameters. */
const parametersType = 0x10;
/** Where the file's header keeps its fields. */
const headerPlaces = { directory: 12, entryCount: 20, end: 24 };
/** An entry of the directory has a type, a length in 32-bit words, and an offset. */
const entryBytes = 12;
/** Where a parameter keeps its fields, after a name of three letters. Its length is in 16-bit words. */
const parameterPlaces = { kind: 4, length: 6, value: 8 };
/** Any other kind of parameter is text. */
const parameterKinds = { integer: 0, float: 1 };
/** Where a series keeps its fields. From `first` on, each spectrum's values are followed by a record about it. */
const seriesPlaces = { count: 4, first: 8, valueBytes: 12, recordBytes: 16, end: 20 };
/** The value of the parameter DPF for a spectrum of integers. */
const integerFormat = 2;

async function blocksOf(file: Bytes): Promise<Block[]> {
  const header = viewOf(await file.read(0, headerPlaces.end));
  const count = header.getUint32(headerPlaces.entryCount, true);
  const words = toNumbers(
    await file.read(header.getUint32(headerPlaces.directory, true), count * entryBytes),
    'u4',
    true,
  );
  return Array.from({ length: count }, (_, i) => {
    const [type = 0, length = 0, start = 0] = words.subarray(3 * i, 3 * i + 3);
    checkWithin(file, start, 4 * length);
    return { type, start, size: 4 * length };
  });
}

async function parametersOf(file: Bytes, { start, size }: Block): Promise<Parameters> {
  const bytes = await file.read(start, size);
  const view = viewOf(bytes);
  const parameters: Parameters = new Map();
  for (let at = 0; at + parameterPlaces.value < size && signatureOf(bytes, at, 3) !== 'END'; ) {
    const [name, kind] = [signatureOf(bytes, at, 3), view.getUint16(at + parameterPlaces.kind, true)];
    const valueAt = at + parameterPlaces.value;
    const end = valueAt + 2 * view.getUint16(at + parameterPlaces.length, true);
    if (kind === parameterKinds.integer) parameters.set(name, view.getInt32(valueAt, true));
    else if (kind === parameterKinds.float) parameters.set(name, view.getFloat64(valueAt, true));
    else parameters.set(name, fieldText(bytes.subarray(valueAt, end)));
    at = end;
  }
  return parameters;
}

/** What a spectrum is to the measurement, from the least to the most likely to be wanted. */
const Rank = { auxiliary: 0, singleChannel: 1, unknownResult: 2, result: 3 };

function rankOf(kind: number, beam: number): number {
  if (beam === Beam.reference || kind === Kind.interferogram || kind === Kind.phase) return Rank.auxiliary;
  if (kind === Kind.singleChannel) return Rank.singleChannel;
  return kind in kindNames ? Rank.result : Rank.unknownResult;
}

/** The spectra and series in the order of the file, so that a processed one follows its original. */
async function spectraOf(file: Bytes, blocks: Block[]): Promise<Spectrum[]> {
  const spectra: Spectrum[] = [];
  const seen = new Map<string, number>();
  const ofType = (wanted: number): Block[] => blocks.filter(({ type }) => type === wanted);
  for (const block of blocks.toSorted((a, b) => a.start - b.start)) {
    const [kind, beam] = [fieldOf(block.type, typeFields.kind), fieldOf(block.type, typeFields.beam)];
    if (!kind || !beam || fieldOf(block.type, typeFields.parameters) !== 0) continue;
    const variant = fieldOf(block.type, typeFields.variant);
    // Where a type comes twice, its blocks and those of its parameters are in the same order.
    const described = ofType(block.type + parametersType)[ofType(block.type).indexOf(block)];
    const isSeries = variant === seriesVariant;
    if (isSeries && !described) unsupported('it is an OPUS series without parameters. Export it as SPC or JCAMP-DX');
    if (!(variant === 0 || isSeries) || !described) continue;
    const title = `${beam === Beam.reference ? 'reference ' : ''}${kindNames[kind] ?? `result of kind ${kind}`}${isSeries ? ' series' : ''}`;
    const number = (seen.get(title) ?? 0) + 1;
    seen.set(title, number);
    const name = number > 1 ? `${title} ${number}` : title;
    const parameters = await parametersOf(file, described);
    spectra.push({ ...block, name, rank: rankOf(kind, beam), isSeries, parameters });
  }
  return spectra;
}

function choose(spectra: Spectrum[], wanted: string | undefined): Spectrum {
  if (spectra.length === 0) unsupported('it is an OPUS file that holds no spectrum');
  const byRank = (a: Spectrum, b: Spectrum): number => a.rank - b.rank || Number(a.isSeries) - Number(b.isSeries);
  if (wanted === undefined) return spectra.toSorted(byRank).at(-1) as Spectrum;
  return (
    spectra.find(({ name }) => name === wanted) ??
    refuse('bad-option', `it has no spectrum named "${wanted}", but has ${spectra.map(({ name }) => name).join(', ')}`)
  );
}

function axisOf({ type, parameters }: Spectrum): Axis {
  const raman = fieldOf(type, typeFields.kind) === Kind.raman;
  const byUnit: Record<string, Axis> = {
    WN: raman ? spectralAxes.ramanShift : spectralAxes.wavenumber,
    MI: spectralAxes.micrometres,
  };
  return byUnit[`${parameters.get('DXU')}`] ?? spectralAxes.unknown;
}

/** Says which spectrum was chosen, where that is not plain. */
function notesOn(chosen: Spectrum, spectra: Spectrum[]): string[] | undefined {
  if (chosen.rank <= Rank.singleChannel)
    return [`The file holds no result such as absorbance, so its ${chosen.name} is read.`];
  const hasRival = spectra.some((each) => each !== chosen && each.rank === chosen.rank);
  return hasRival ? [`Of the file's results, its ${chosen.name} is read.`] : undefined;
}

/** Where the spectra of a block start, the bytes from one to the next, and those that the values of one may fill. */
async function layoutOf(file: Bytes, { start, size, isSeries }: Spectrum) {
  if (!isSeries) return { start, count: 1, stride: size, valueBytes: size };
  const header = viewOf(await file.read(start, seriesPlaces.end));
  const field = (name: keyof typeof seriesPlaces): number => header.getUint32(seriesPlaces[name], true);
  const [first, valueBytes] = [field('first'), field('valueBytes')];
  const stride = valueBytes + field('recordBytes');
  // The count includes any spectra that were measured and not stored.
  const count = Math.min(field('count'), Math.floor((size - first) / stride));
  if (!(count > 0) || stride % 4 !== 0) damaged('its series holds no possible spectrum');
  return { start: start + first, count, stride, valueBytes };
}

export async function open(file: Bytes, context: Context): Promise<Stack> {
  const spectra = await spectraOf(file, await blocksOf(file));
  const spectrum = choose(spectra, context.variable);
  const { parameters, name } = spectrum;
  // The number of points, the first and the last x value, and the factor by which the values are scaled.
  const [points = 0, first = 0, last = 0] = ['NPT', 'FXV', 'LXV'].map((key) => Number(parameters.get(key)));
  const scale = Number(parameters.get('CSF') ?? 1);
  const { start, count, stride, valueBytes } = await layoutOf(file, spectrum);
  if (!(Number.isInteger(points) && points > 0 && 4 * points <= valueBytes && Number.isFinite(scale))) {
    damaged(`the parameters of its ${name} do not fit its values`);
  }
  const type = parameters.get('DPF') === integerFormat ? 'i4' : 'f4';
  const read = acrossSpectra(points, async (from, length) => {
    const stored = toNumbers(await file.read(start + from * stride, length * stride), type, true);
    const valuesAt = (at: number) => new Float64Array(stored.subarray(at, at + points)).map((value) => value * scale);
    return Array.from({ length }, (_, i) => valuesAt((i * stride) / 4));
  });
  const variables = spectra.map((each) => ({ name: each.name, shape: [Number(each.parameters.get('NPT')) || 0] }));
  const notes = context.variable === undefined ? notesOn(spectrum, spectra) : undefined;
  const metadata = { format: 'opus', variable: name, variables, ...(notes && { notes }) } as const;
  return stackOfSpectra(
    { axis: axisOf(spectrum), positions: evenPositions(first, last, points), count, read, metadata },
    context,
  );
}
