export const Coding = { whole: 1, floating: 3, aLaw: 6, muLaw: 7, extensible: 0xfffe };

/** How Unblend's comment in a WAV file starts. JSON follows. */
export const commentKeyword = 'unblend ';

/** What was done to make signals playable. */
export interface WavComment {
  version: 1;
  /** The samples in a channel. If an editor has changed that, the rest no longer holds. */
  length: number;
  /** The power of two that the samples were divided by. */
  scale: number;
  /** The runs of missing samples, each from its first up to its end. They are stored as silence. */
  missing: [number, number][];
}
