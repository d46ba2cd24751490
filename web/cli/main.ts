#!/usr/bin/env node
// The command line. It reaches the data only through the library's public API: see docs/command-line.md.
import { Command, CommanderError } from '@commander-js/extra-typings';
import { version } from '../../package.json';
import { describeFiles } from './describe.ts';
import { fitTogether } from './fit.ts';
import { withFitFlags, withInputFlags, withOutputFlags } from './flags.ts';
import { Reporter } from './reporter.ts';
import { applyToEach, separateEach } from './separate.ts';
import { repeated } from './values.ts';
import { removePartialFilesOnExit } from './whole-file.ts';

const exitCodes = { success: 0, someFailed: 1, badCommand: 2 };

/** Runs a command. It throws only for a fault in the command itself, and reports each recording's. */
async function run(json: boolean | undefined, command: (reporter: Reporter) => Promise<void>): Promise<void> {
  const reporter = new Reporter(json === true);
  try {
    await command(reporter);
    await reporter.finish();
    process.exitCode = reporter.hasFailures ? exitCodes.someFailed : exitCodes.success;
  } catch (error) {
    reporter.refuse(error);
    process.exitCode = exitCodes.badCommand;
  }
}

const inputs = ['[inputs...]', 'files, or folders of them'] as const;

const program = new Command('unblend')
  .description('Separates mixed images, spectra and signals into their sources.')
  .version(version)
  .exitOverride()
  .addHelpText(
    'after',
    `
Examples:
  unblend separate stack.czi --output dyes.tif
  unblend fit field1.czi field2.czi --sources 4 --output model.json
  unblend apply model.json plate/*.czi --output-dir unmixed --skip-existing

Exit codes: 0 if all went well, 1 if a recording failed, 2 if the command was refused.`,
  );

withFitFlags(withOutputFlags(withInputFlags(program.command('separate'))))
  .description('fit a model to each recording, and write its sources')
  .argument(...inputs)
  .action((paths, flags) => run(flags.json, (reporter) => separateEach(paths, flags, reporter)));

withFitFlags(withInputFlags(program.command('fit')))
  .description('fit one model to all the recordings')
  .argument(...inputs)
  .optionsGroup('Output:')
  .requiredOption('-o, --output <file>', 'the model, as JSON')
  .option('--overwrite', 'replace it if it exists')
  .action((paths, flags) => run(flags.json, (reporter) => fitTogether(paths, flags, reporter)));

withOutputFlags(withInputFlags(program.command('apply')))
  .description("write each recording's sources under a model")
  .argument('<model>', 'a model from the page or from fit, or a TIFF file of sources')
  .argument(...inputs)
  .optionsGroup('Checks:')
  .option('--usual <file>', 'warn of changes from this recording; repeat it for one file a channel', repeated(String))
  .action((model, paths, flags) => run(flags.json, (reporter) => applyToEach(model, paths, flags, reporter)));

withInputFlags(program.command('info'))
  .description('say how each recording is read')
  .argument(...inputs)
  .action((paths, flags) => run(flags.json, (reporter) => describeFiles(paths, flags, reporter)));

removePartialFilesOnExit();
try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) throw error;
  process.exitCode = error.exitCode === 0 ? exitCodes.success : exitCodes.badCommand;
}
