// A dark frame or a flat field takes megabytes, and a record is written at every change. So each frame is stored once,
// among the files, and records hold its key.
import { readStore } from './database.ts';

interface FrameKey {
  storedAs: string;
}

const keys = new WeakMap<object, string>();

/** Two FNV-1a hashes, of the even and of the odd characters. */
function hashOf(text: string): string {
  const [basis, prime] = [0x811c9dc5, 0x01000193];
  let [even, odd] = [basis, basis];
  for (let i = 0; i < text.length; i += 2) {
    even = Math.imul(even ^ text.charCodeAt(i), prime);
    odd = Math.imul(odd ^ text.charCodeAt(i + 1), prime);
  }
  return `${text.length} ${even >>> 0} ${odd >>> 0}`;
}

const isKey = (frame: object): frame is FrameKey => 'storedAs' in frame;

/** It is the same for the same frame, and for the key that stands for it. */
export function keyOfFrame(frame: object): string {
  if (isKey(frame)) return frame.storedAs;
  const key = keys.get(frame) ?? `frame ${hashOf(JSON.stringify(frame))}`;
  keys.set(frame, key);
  return key;
}

/** A copy of plain data, with every correction's frame replaced. */
function replacingFrames<T>(value: T, replace: (frame: object) => object): T {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((each) => replacingFrames(each, replace)) as T;
  const entries = Object.entries(value).map(([name, each]) => [
    name,
    name === 'frame' && each ? replace(each) : replacingFrames(each, replace),
  ]);
  return Object.fromEntries(entries);
}

/** The frames in a record, or what stands for them, by their keys. */
export function framesIn(record: object): Map<string, object> {
  const frames = new Map<string, object>();
  replacingFrames(record, (frame) => frames.set(keyOfFrame(frame), frame));
  return frames;
}

export const withFrameKeys = <T>(record: T): T =>
  replacingFrames(record, (frame): FrameKey => ({ storedAs: keyOfFrame(frame) }));

/** A frame that has gone stays a key. Applying the model then fails, and the user can give the frame again. */
export async function withFrames<T extends object>(record: T): Promise<T> {
  const frames = framesIn(record);
  for (const [key, standIn] of frames) {
    frames.set(key, (await readStore<object | undefined>('files', (files) => files.get(key))) ?? standIn);
  }
  return replacingFrames(record, (standIn) => frames.get(keyOfFrame(standIn)) ?? standIn);
}
