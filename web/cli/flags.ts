// The flags that several commands share.
import { type Command, Option, type OptionValues } from '@commander-js/extra-typings';
import { kinds, methods, stainPresets } from '../lib/index.ts';
import { outputFormats } from './formats.ts';
import { correction, correctionKinds, jsonObject, listOf, number, repeated, wholeFrom } from './values.ts';

type NoFlags = Record<never, never>;
type FlagsOf<Adder extends (command: Command) => { opts(): unknown }> = ReturnType<ReturnType<Adder>['opts']>;

export type InputFlags = FlagsOf<typeof withInputFlags<NoFlags>>;
export type OutputFlags = FlagsOf<typeof withOutputFlags<NoFlags>>;
export type FitFlags = FlagsOf<typeof withFitFlags<NoFlags>>;

const namesIn = <Name extends string>(table: readonly { name: Name }[]): Name[] => table.map(({ name }) => name);

export const withInputFlags = <Earlier extends OptionValues>(command: Command<[], Earlier>) =>
  command
    .option('--json', 'report one line of JSON a recording')
    .option('-j, --jobs <count>', 'the cores to use (default: all)', wholeFrom(1))
    .optionsGroup('Input:')
    .option('--list <file>', "more inputs, one a line; '-' reads standard input")
    .option('--files-each <count>', 'group the files by their names, so many to a recording', wholeFrom(1))
    .addOption(new Option('--join', 'take all the files for the channels of one recording').conflicts('filesEach'))
    .option('--series <index>', 'read only this image of a file that holds several, from 0', wholeFrom(0))
    .option('--level <index>', 'the level of a pyramid, from 0', wholeFrom(0))
    .option('--variable <name>', 'the array or the sheet to read')
    .option('--axes <names>', "what the file's axes are, such as channel,y,x", listOf(String))
    .option('--transpose', "exchange a table's channels and samples")
    .option('--sample-rate <hertz>', "a signal's samples a second", number)
    .option('--read <json>', "any of the library's options for reading, as JSON or its file", jsonObject);

export const withOutputFlags = <Earlier extends OptionValues>(command: Command<[], Earlier>) =>
  command
    .optionsGroup('Output:')
    .addOption(new Option('-o, --output <file>', 'for one recording').conflicts(['outputDir', 'inputRoot']))
    .option('-d, --output-dir <folder>', 'for any number: each gives NAME-sources.tif or the like')
    .option('--input-root <folder>', 'repeat the folders below this one in the output folder')
    .addOption(
      new Option('--format <format>', "(default: by the output's name, or by the data)").choices(outputFormats),
    )
    .option('--drop <sources>', 'write the channels again without these sources, from 0', listOf(wholeFrom(0)))
    .option('--as <model>', "write the channels again in this model's colours, which normalises stains")
    .option('--write <json>', "the library's options for writing, as JSON or its file", jsonObject)
    .addOption(new Option('--overwrite', 'replace outputs that exist').conflicts('skipExisting'))
    .option('--skip-existing', 'pass over recordings whose outputs exist, to resume a run');

export const withFitFlags = <Earlier extends OptionValues>(command: Command<[], Earlier>) =>
  command
    .optionsGroup('Fit:')
    .option('-n, --sources <count>', 'the number of sources (default: estimated)', wholeFrom(1))
    .addOption(new Option('--kind <kind>', 'the kind of data (default: guessed)').choices(namesIn(kinds)))
    .addOption(new Option('--method <method>', '(default: auto)').choices(namesIn(methods)))
    .addOption(
      new Option('--transfer <curve>', "(default: the kind's)").choices(['linear', 'srgb', 'absorbance'] as const),
    )
    .addOption(
      new Option('--amounts <constraint>', '(default: by the data)').choices([
        'unconstrained',
        'nonnegative',
        'sum-to-one',
      ] as const),
    )
    .option('--exclude <channels>', 'channels that take no part, from 0, such as 0,4', listOf(wholeFrom(0)))
    .option('--control <file>', 'a recording of one source alone; may be repeated', repeated(String))
    .option('--spectra <file>', 'a table of known spectra, one a column')
    .addOption(new Option('--stains <set>', 'textbook stain vectors').choices(namesIn(stainPresets)))
    .option(
      '--correct <kind>',
      `${correctionKinds.join(', ')}; settings follow, as in high-pass:cutoff=0.5; may be repeated`,
      repeated(correction),
    )
    .option('--dark-frame <file>', 'a recording made with no light', repeated(String))
    .option('--flat-field <file>', 'a recording of an even field', repeated(String))
    .addOption(
      new Option('--no-corrections', "turn off the kind's own corrections").conflicts([
        'correct',
        'darkFrame',
        'flatField',
      ]),
    )
    .option('--seed <number>', '(default: 0)', wholeFrom(0))
    .option('--options <json>', "any of the library's options for fitting, as JSON or its file", jsonObject);
