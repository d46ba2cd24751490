import { signal } from '@preact/signals';
import { isImage, load, type Signals } from '../../lib/index.ts';
import { type Sample, sample } from '../../lib/lab.ts';
import { PickFiles } from '../ui/actions.tsx';
import { type Choices, Select } from '../ui/controls.tsx';

export type SourceName = Sample | 'own';

const choices: Choices<SourceName> = [
  ['pictures', 'Three scenes'],
  ['prints', 'Three fingerprints'],
  ['portraits', 'Four faces'],
  ['sounds', 'Three sounds'],
  ['own', 'My own pictures'],
];

/** The user's own pictures. They stay chosen from one view to the next. */
export const ownFiles = signal<File[]>([]);

/** With these limits, every method answers within seconds. The side is in pixels. */
const mostPictures = 8;
const longestSide = 640;

/** A picture's mean over its channels, with its middle scaled to fill the given size. Nothing is smoothed. */
function greyAt({ channels, shape = [] }: Signals, height: number, width: number): Float32Array {
  const [rows = 1, columns = 1] = shape.slice(-2);
  const step = Math.min(rows / height, columns / width);
  const nearest = (i: number, length: number, full: number): number =>
    Math.floor(full / 2 + (i + 0.5 - length / 2) * step);
  return new Float32Array(height * width).map((_, t) => {
    const from = nearest(Math.floor(t / width), height, rows) * columns + nearest(t % width, width, columns);
    return channels.reduce((sum, channel) => sum + (channel[from] ?? 0), 0) / channels.length;
  });
}

async function ownPictures(files: File[], signal: AbortSignal): Promise<Signals> {
  if (files.length < 2 || files.length > mostPictures) {
    throw new Error(
      `Choose from 2 to ${mostPictures} picture files above. They stay on this computer, so no link holds them.`,
    );
  }
  const pictures = await Promise.all(files.map((file) => load(file, { signal })));
  const other = files.find((_, i) => !isImage(pictures[i] ?? {}));
  if (other) throw new Error(`${other.name} is not a picture. Choose PNG, JPEG or TIFF files.`);
  const [rows = 1, columns = 1] = [-2, -1].map((axis) =>
    Math.min(...pictures.map(({ shape }) => shape?.at(axis) ?? 1)),
  );
  const shrink = Math.min(1, longestSide / Math.max(rows, columns));
  const [height, width] = [Math.ceil(rows * shrink), Math.ceil(columns * shrink)];
  return { channels: pictures.map((picture) => greyAt(picture, height, width)), shape: [height, width] };
}

const decoded = new WeakMap<File[], Signals>();
const drawn = new Map<Sample, Signals>();

/** The sources of that name. They are made once. */
export async function sourcesNamed(name: SourceName, signal: AbortSignal): Promise<Signals> {
  const files = ownFiles.value;
  const known = name === 'own' ? decoded.get(files) : drawn.get(name);
  const sources = known ?? (await (name === 'own' ? ownPictures(files, signal) : sample(name, { signal })));
  if (name === 'own') decoded.set(files, sources);
  else drawn.set(name, sources);
  return sources;
}

const namesOf = (files: File[]): string => files.map(({ name }) => name).join(', ');

/** Says which sources a result was made from, for its caption. */
export function sourcesInWords(name: SourceName): string {
  if (name === 'own') return namesOf(ownFiles.value);
  return `${choices.find(([choice]) => choice === name)?.[1]} (simulated)`;
}

export function SourceChoice({ value, onChange }: { value: SourceName; onChange(name: SourceName): void }) {
  return (
    <>
      <Select label="Sources" value={value} choices={choices} onChange={onChange} />
      {value === 'own' && (
        <div class="row lab-files">
          <PickFiles onPick={(files) => (ownFiles.value = files)}>Choose pictures</PickFiles>
          <span class="muted">{namesOf(ownFiles.value) || 'One file for each source'}</span>
        </div>
      )}
    </>
  );
}
