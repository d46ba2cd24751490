// Scripts that make QuPath and Fiji separate a slide into the same stains as the page does.
import type { Model } from '../../lib/index.ts';
import type { Input } from '../work/input.ts';
import { isColourPicture } from '../work/layout.ts';
import { columnsOf, dot, sourceNames, unitLength } from '../work/mixing-columns.ts';

export interface Script {
  program: string;
  text: string;
}

interface Stains {
  names: string[];
  /** Two or three, at unit length. */
  vectors: number[][];
  /** The stored red, green and blue where there is no stain. */
  white: number[];
}

const cross = ([a = 0, b = 0, c = 0]: number[], [x = 0, y = 0, z = 0]: number[]): number[] => [
  b * z - c * y,
  c * x - a * z,
  a * y - b * x,
];

/** Unit vectors that span less area or volume than this cannot be inverted at the five decimals that are copied. */
const leastSpan = 1e-3;

/** Both programs take values below 1 as 1, so their absorbances are wrong for a picture whose white is this dark. */
const leastWhite = 32;

/** The model in the terms of colour deconvolution, if it is one: two or three distinct absorbances in red, green and blue. */
function stainsOf({ description }: Input, model: Model): Stains | undefined {
  const { curves, offset, weights } = model;
  const isRgb = model.mixing.length === 3 && (!description.names || isColourPicture(description));
  if (curves.kind !== 'absorbance' || !isRgb || weights?.includes(0)) return undefined;
  const vectors = columnsOf(model).map(unitLength);
  const [first = [], second, third] = vectors;
  if (!second) return undefined;
  const normal = cross(first, second);
  const span = third ? Math.abs(dot(normal, third)) : Math.hypot(...normal);
  const white = curves.white.map((value, c) => value * 10 ** -(offset[c] ?? 0));
  const usable = span > leastSpan && white.every((value) => value >= leastWhite);
  return usable ? { names: sourceNames(model), vectors, white } : undefined;
}

const decimals = (value: number): string => value.toFixed(5);

const isHaematoxylin = (name = ''): boolean => /^ha?ematoxylin$/i.test(name);

/** QuPath's types for two stains have haematoxylin first. */
function imageType([first, second = '', third]: string[]): string {
  const type = { eosin: 'BRIGHTFIELD_H_E', dab: 'BRIGHTFIELD_H_DAB' }[second.toLowerCase()];
  return isHaematoxylin(first) && !third && typeof type === 'string' ? type : 'BRIGHTFIELD_OTHER';
}

/** Setting the type resets QuPath's stains, so it comes first. QuPath adds the residual of two stains by itself. */
function forQuPath({ names, vectors, white }: Stains): string {
  const stains = vectors
    .map((vector, j) => {
      const plain = names[j]?.replace(/[^\p{L}\p{N} .+-]/gu, '').trim() || `Stain ${j + 1}`;
      return { name: isHaematoxylin(plain) ? 'Hematoxylin' : plain, vector };
    })
    .sort((a, b) => Number(isHaematoxylin(b.name)) - Number(isHaematoxylin(a.name)));
  const entries = stains.flatMap(({ name, vector }, j) => [
    [`Stain ${j + 1}`, name],
    [`Values ${j + 1}`, vector.map(decimals).join(' ')],
  ]);
  const background = white.map((value) => +value.toFixed(2)).join(' ');
  return [
    `setImageType('${imageType(stains.map(({ name }) => name))}');`,
    `setColorDeconvolutionStains('${JSON.stringify({ Name: 'Unblend', ...Object.fromEntries(entries), Background: background })}');`,
  ].join('\n');
}

/**
 * The direction that least squares leaves as the residual of two stains: their cross product, divided by the squares of
 * the channels' weights. Given zeros, Fiji would make up a third vector that changes the other two stains.
 */
function residualOf([first = [], second = []]: number[][], weights: number[] | undefined): number[] {
  return unitLength(cross(first, second).map((entry, c) => entry / (weights?.[c] ?? 1) ** 2));
}

/** Fiji's absorbance is −log((value + 1) / 255), so the macro first scales a copy of the picture to that white. */
function forFiji({ vectors, white }: Stains, weights: number[] | undefined): string {
  const three = vectors.length === 3 ? vectors : [...vectors, residualOf(vectors, weights)];
  const entries = three.flatMap((vector, j) => vector.map((entry, c) => `[${'rgb'[c]}${j + 1}]=${decimals(entry)}`));
  return [
    'run("Select None"); run("Duplicate...", "title=Balanced"); run("RGB Stack");',
    ...white.map(
      (value, c) => `setSlice(${c + 1}); run("Macro...", "code=v=round(v*${decimals(255 / value)})-1 slice");`,
    ),
    'run("RGB Color");',
    `run("Colour Deconvolution", "vectors=[User values] ${entries.join(' ')}");`,
  ].join('\n');
}

export function stainScripts(input: Input, model: Model): Script[] {
  const stains = stainsOf(input, model);
  if (!stains) return [];
  const scripts = [{ program: 'QuPath', text: forQuPath(stains) }];
  // Fiji's Colour Deconvolution takes only 8-bit colour.
  const isEightBit = input.subsample.channels[0]?.BYTES_PER_ELEMENT === 1;
  return isEightBit ? [...scripts, { program: 'Fiji', text: forFiji(stains, model.weights) }] : scripts;
}
