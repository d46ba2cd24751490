// What the page's batches and the command line decide alike.
import { placesOfChannels } from './formats/file-groups.ts';
import { isImage, type Signals } from './signals.ts';

/** The format of a recording's sources, unless the user asks for another. */
export function defaultFormat(x: Pick<Signals, 'shape' | 'axes' | 'metadata'>): 'tiff' | 'wav' | 'csv' {
  if (isImage(x)) return 'tiff';
  return x.metadata?.format === 'wav' ? 'wav' : 'csv';
}

/**
 * Whether a table has a model's channels as its samples, and so must be transposed to suit it.
 * A reader takes the fewer of the rows and the columns for the channels, so two tables of one kind may lie differently.
 */
export const suitsWhenTransposed = (shape: number[] | undefined, channelCount: number, channels: number): boolean =>
  shape?.length === 1 && shape[0] === channels && channelCount !== channels;

/** Headings that say what was measured, and not of what. */
const quantity =
  /^#?((raman |norm\w*\.? )?(intensit|absorb|transmi|reflect)\p{L}*|abs|counts?|cps|signal|values?|spectrum|%?[ART]|y|a\.? ?u\.?)\s*([([/].*)?$/iu;

/** The names of a file's reference spectra. A lone one under a heading such as "Intensity" is named after its file. */
export function namesOfSpectra(stem: string, count: number, headings: string[] | undefined): string[] {
  if (count > 1) return headings ?? Array.from({ length: count }, (_, j) => `${stem} ${j + 1}`);
  const [heading] = headings ?? [];
  return [heading && !quantity.test(heading) ? heading : stem];
}

/** Whether `labels` are the expected ones, in their order, but for the recording's name in each. */
export function differOnlyByRecording(expected: string[] | undefined, labels: string[] | undefined): boolean {
  if (!expected || !labels || `${expected}` === `${labels}`) return false;
  return placesOfChannels(expected, labels)?.every((place, c) => place === c) ?? false;
}
