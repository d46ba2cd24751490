import type { Axis } from './data/metadata.ts';

/** How to read files, where they do not say or say wrong. */
export interface ReadOptions {
  /**
   * What the file's axes are, in place of `metadata.fileAxes`: `['channel', 'y', 'x']`, or, to split 200 pages,
   * `['z', { name: 'channel', length: 4 }, 'y', 'x']`. An entry may also set `step` and `unit`.
   */
  axes?: (string | (Axis & { length?: number }))[];
  /** One name a channel, in place of the file's. */
  names?: string[];
  /** The array to read from a MATLAB, HDF5 or npz file, the sheet of a workbook or the spectrum of an OPUS file. */
  variable?: string;
  /** One of `metadata.images`, or the signals of one rate in an EDF file, from 0. By default it is the largest. */
  series?: number;
  /** One of `metadata.levels`, from 0. By default it is the full resolution. */
  level?: number;
  /** Whether a table's or a matrix's channels are its columns or its rows. By default, whichever are fewer. */
  channelsIn?: 'columns' | 'rows';
  /** Exchange the channels and the samples once they are read, with their names and positions. */
  transpose?: boolean;
  /** Whether a table's first column (or row) is its axis. By default it is if it rises or falls in regular steps. */
  axisColumn?: boolean;
  /** Whether a table's first line with numbers holds the columns' names or positions, rather than data. */
  header?: boolean;
  /** Read words among a table's numbers, such as OVER or <0.01, as missing values. */
  textAsMissing?: boolean;
  /** Read only a table's longest block of numbers, whatever the lines around it hold. */
  longestBlock?: boolean;
  /** What separates a table's cells. A space stands for any run of blanks. */
  delimiter?: ',' | ';' | '\t' | '|' | ' ';
  decimal?: '.' | ',';
  /** The samples a second of a signal, in place of whatever axis the file gives it. */
  sampleRate?: number;
  /** Keep the bands that an ENVI header marks as bad. */
  keepBadBands?: boolean;
  /** Read a TIFF's alpha as a channel, where a program has marked a fourth band as alpha. */
  keepAlpha?: boolean;
  /** False keeps several files in the order given. By default they are sorted by name, with 2 before 10. */
  sort?: boolean;
  /** The files to mirror left to right, by their places in `metadata.files`, from 0. */
  mirror?: number[];
}

/** What a file leaves open, and the ways to settle it. A program can put this to its user. */
export interface Question {
  /** The cause, in words that name no option. */
  text: string;
  answers: Answer[];
}

export interface Answer {
  /** Such as 'The comma is a decimal mark'. */
  label: string;
  /** What to add to the options when reading again. */
  options: ReadOptions;
}
