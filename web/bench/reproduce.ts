// Runs every experiment of the Lab without the page, and prints its tables as Markdown.
// Usage: reproduce.js RUNS [NAME…]
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Descent, load, type Signals } from 'unblend';
import {
  type Cell,
  descend,
  type ExperimentName,
  experiments,
  figure1,
  figure3,
  type LandscapeName,
  landscapes,
  type Place,
  runExperiment,
  type Sample,
  sample,
  shown,
  trial,
} from 'unblend/lab';

const runs = Number(process.argv[2]);
const only = process.argv.slice(3);

function printTable(title: string, headings: string[], rows: (string | number)[][]): void {
  const lines = [headings, headings.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`);
  console.log(`${title}\n\n${lines.join('\n')}\n`);
}

const publicFolders: Partial<Record<Sample, string>> = { prints: 'fingerprints', portraits: 'portraits' };

/** The public pictures where there are any, and otherwise the simulated ones. */
async function picturesFor(name: Sample): Promise<Signals> {
  const folder = process.env.UNBLEND_DATA && publicFolders[name] && join(process.env.UNBLEND_DATA, publicFolders[name]);
  console.log(
    folder ? `On the public ${publicFolders[name]}.\n` : `On simulated ${name}, since UNBLEND_DATA is not set.\n`,
  );
  if (!folder) return sample(name);
  const files = readdirSync(folder).filter((file) => file.startsWith('source-'));
  return load(files.sort().map((file) => pathToFileURL(join(folder, file))));
}

function entry({ value, paper, answered, unanswered }: Cell, decimals?: number): string {
  const notes = [
    paper !== undefined && `paper ${shown(paper, decimals)}`,
    unanswered > 0 && `no answer in ${unanswered} of ${answered + unanswered}`,
  ].filter(Boolean);
  return (value === undefined ? 'none' : shown(value, decimals)) + (notes.length ? ` (${notes.join('; ')})` : '');
}

async function printExperiment(name: ExperimentName): Promise<void> {
  const { sample: kind } = experiments[name];
  const panels = await runExperiment(name, { runs, pictures: kind && (await picturesFor(kind)) });
  for (const { title, xLabel, x, series } of panels) {
    const rows = x.map((at, i) => [at, ...series.map(({ cells, decimals }) => entry(cells[i] as Cell, decimals))]);
    printTable(`${title}, over ${runs} runs`, [xLabel, ...series.map((each) => each.name)], rows);
  }
}

const point = (coordinates: number[] = []): string => `(${coordinates.map((value) => shown(value, 3)).join(', ')})`;

async function printMapping(): Promise<void> {
  const { after, found } = await figure1.draw({});
  const corners = (rows: number[][]): string[] => [0, 1, 2].map((j) => point(rows.map((row) => row[j] ?? 0))).sort();
  const rows = [
    ['True', ...corners(after.columns)],
    ['Found', ...corners(found)],
  ];
  printTable('The mixing columns after the mapping', ['Columns', '1', '2', '3'], rows);
}

async function printFaces(): Promise<void> {
  const faces = await picturesFor(figure3.sample);
  const trials = await Promise.all(figure3.methods.map((method) => trial({ mixing: figure3.mixing, method }, faces)));
  const rows = trials.map(({ method, scores }) => [method, scores ? shown(scores.msse, 1) : 'none']);
  printTable("With the paper's matrix", ['Method', 'M-SSE (dB)'], rows);
}

const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

/** A descent has found the sources if their centred M-SSE is below this many dB. */
const separated = -20;

async function printLandscape(name: LandscapeName): Promise<void> {
  const { starts, solutions, defaults } = landscapes[name];
  const passed = (some: Descent[]): string => `${some.filter((each) => each.independent).length} of ${some.length}`;
  const rowFrom = async (start: Place): Promise<string[]> => {
    const descents = await Promise.all(Array.from({ length: runs }, (_, seed) => descend(name, start, { seed })));
    const end = [0, 1].map((axis) => median(descents.map(({ path }) => path.at(-1)?.[axis] ?? Number.NaN)));
    const right = descents.filter(({ msse }) => msse < separated);
    return [point(start), point(end), passed(right), passed(descents.filter((each) => !right.includes(each)))];
  };
  printTable(
    `Descents, over ${runs} runs. The truth is at ${solutions(defaults).map(point).join(' and ')}.`,
    ['Start', 'Median end', 'Right ends that pass the test', 'Wrong ends that pass the test'],
    await Promise.all(starts.map(rowFrom)),
  );
}

type Part = [name: string, title: string, print: () => Promise<void>];

const partsOf = <Name extends string>(all: Record<Name, { title: string }>, print: (name: Name) => Promise<void>) =>
  (Object.keys(all) as Name[]).map((name): Part => [name, all[name].title, () => print(name)]);

const parts: Part[] = [
  ['figure-1', figure1.title, printMapping],
  ['figure-3', figure3.title, printFaces],
  ...partsOf(experiments, printExperiment),
  ...partsOf(landscapes, printLandscape),
];

const names = parts.map(([name]) => name);
if (!Number.isInteger(runs) || runs < 1 || only.some((name) => !names.includes(name))) {
  console.error(`Usage: make reproduce RUNS=<a whole number from 1> ONLY='<any of ${names.join(' ')}>'`);
  process.exit(2);
}
for (const [name, title, print] of parts) {
  if (only.length && !only.includes(name)) continue;
  console.log(`## ${title} (${name})\n`);
  await print();
}
