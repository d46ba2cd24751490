// From files to one Source: find each file's format, read its header, and join them.

import { UnblendError } from '../errors.ts';
import { isImage } from '../signals.ts';
import type { Bytes } from './bytes/bytes.ts';
import { withFileName } from './bytes/refusals.ts';
import { join, mirrored, type Part } from './data/join.ts';
import type { Metadata } from './data/metadata.ts';
import { withNoData } from './data/no-data.ts';
import { joinPlanes } from './data/restack.ts';
import type { Description, Source } from './data/source.ts';
import { arrange, isColourPicture, type Stack } from './data/stack.ts';
import { withoutTints } from './data/tints.ts';
import { transposed } from './data/transpose.ts';
import { stemOf } from './file-groups.ts';
import { type Identified, identify } from './identify.ts';
import { compareFileNames } from './natural-order.ts';
import type { ReadOptions } from './read-options.ts';

function sortedByName(files: Identified[]): Identified[] {
  if (files.some(({ file }) => file.name === '')) return files;
  return files.toSorted((a, b) => compareFileNames(a.file.name, b.file.name));
}

function partOf(file: Bytes, stack: Stack, candidates: string[]): Promise<Part> {
  return withFileName(file, async () => {
    const source = withNoData(arrange(stack, candidates), stack.noData);
    return { ...source, name: file.name, read: (region) => withFileName(file, () => source.read(region)) };
  });
}

/** The axes that may be a file's channels, best first. Several colour pictures are one channel each. */
function channelCandidates(stacks: Stack[]): string[] {
  if (stacks.length === 1) return ['channel', 'colour', 'page'];
  return stacks.every(isColourPicture) ? [] : ['channel', 'colour'];
}

/** Files of one spectrum each become samples, which are known by their files if by nothing else. */
function namedByFiles(joined: Source, parts: Part[]): Source {
  const { description } = joined;
  const stems = parts.map(({ name }) => stemOf(name));
  if (stems.length !== description.channelCount || !stems.every(Boolean)) return joined;
  return { ...joined, description: { ...description, names: description.names ?? stems } };
}

function axesAtRate(description: Description, sampleRate: number | undefined): Description['axes'] {
  if (sampleRate === undefined) return description.axes;
  if (isImage(description)) throw new UnblendError('bad-option', "The option 'sampleRate' does not suit a picture.");
  return description.axes.with(-1, { name: 'time', unit: 's', step: 1 / sampleRate });
}

export async function openSource(files: Bytes[], options: ReadOptions): Promise<Source> {
  const unsorted = await identify(files);
  const found = options.sort === false ? unsorted : sortedByName(unsorted);
  const context = { ...options, several: found.length > 1 };
  const opening = found.map(async ({ file, open }) => ({ file, stack: await withFileName(file, () => open(context)) }));
  const restacked = joinPlanes(await Promise.all(opening));
  const opened = restacked.length > 1 && !options.axes ? await withoutTints(restacked) : restacked;
  const stacks = opened.map(({ stack }) => stack);
  const { mirror = [], level } = options;
  if (level && stacks.some(({ metadata }) => !metadata.levels)) {
    throw new UnblendError('bad-option', "The option 'level' must be 0 for a file that has no pyramid.");
  }
  if (mirror.some((place) => place >= opened.length)) {
    throw new UnblendError('bad-option', `The option 'mirror' must hold numbers from 0 to ${opened.length - 1}.`);
  }
  if (new Set(stacks.flatMap(({ portion }) => portion ?? [])).size > 1) {
    throw new UnblendError(
      'unsupported-format',
      'The files hold different depths or times of one OME recording, not its channels. Join them with bfconvert.',
    );
  }
  const candidates = channelCandidates(stacks);
  const parts = await Promise.all(opened.map(({ file, stack }) => partOf(file, stack, candidates)));
  const joined = join(parts.map((part, i) => (mirror.includes(i) ? mirrored(part) : part)));
  const { description, bandRows, read } = options.transpose ? transposed(namedByFiles(joined, parts)) : joined;
  const { names = description.names } = options;
  if (names && names.length !== description.channelCount) {
    throw new UnblendError(
      'bad-option',
      `The option 'names' has ${names.length} names for ${description.channelCount} channels.`,
    );
  }
  const metadata: Metadata = { ...description.metadata, files: parts.map(({ name }) => name) };
  if (options.mirror) {
    const fileOfChannel = parts.flatMap((part, i) => Array<number>(part.description.channelCount).fill(i));
    metadata.mirrored = fileOfChannel.flatMap((file, c) => (mirror.includes(file) ? [c] : []));
  }
  const axes = axesAtRate(description, options.sampleRate);
  const openLevel = (level: number): Promise<Source> => openSource(files, { ...options, level });
  return { description: { ...description, axes, names, metadata }, bandRows, openLevel, read };
}
