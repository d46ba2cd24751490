// What the page's batches and the command line decide alike.
import { placesOfChannels } from './formats/file-groups.ts';
import { isImage, type Signals } from './signals.ts';

/** The format of a recording's sources, unless the user asks for another. */
export function defaultFormat(x: Pick<Signals, 'shape' | 'axes' | 'metadata'>): 'tiff' | 'wav' | 'csv' {
  if (isImage(x)) return 'tiff';
  return x.metadata?.format === 'wav' ? 'wav' : 'csv';
}

/** Whether `labels` are the expected ones, in their order, but for the recording's name in each. */
export function differOnlyByRecording(expected: string[] | undefined, labels: string[] | undefined): boolean {
  if (!expected || !labels || `${expected}` === `${labels}`) return false;
  return placesOfChannels(expected, labels)?.every((place, c) => place === c) ?? false;
}
