// Where each recording's sources go, and whether they may.
import { statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { defaultFormat } from '../lib/batch-rules.ts';
import { stemOf } from '../lib/formats/file-groups.ts';
import { type OutputFormat, UnblendError } from '../lib/index.ts';
import type { OutputFlags } from './flags.ts';
import { endingOf, formatForName } from './formats.ts';
import { withHeader } from './paths.ts';
import type { Recording } from './recordings.ts';
import { labelOf, type Reporter } from './reporter.ts';
import { alreadyExists } from './whole-file.ts';

export interface Task extends Recording {
  output: string;
  format: OutputFormat;
}

/** What is the same for all names of one file, links included. It is undefined if there is no such file. */
function identityOf(path: string): string | undefined {
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    return `${dev} ${ino}`;
  } catch {
    return undefined;
  }
}

/** Returns a test of whether an output exists. It throws if the output is one of `inputs`, or is not to be replaced. */
export function outputChecker(inputs: string[], mayExist: boolean | undefined): (output: string) => boolean {
  const protectedFiles = new Set(inputs.flatMap(withHeader).map(identityOf));
  return (output) => {
    const identity = identityOf(output);
    if (!identity) return false;
    if (protectedFiles.has(identity)) {
      throw new UnblendError('io-failed', `The output ${output} is also an input. Write to another name or folder.`);
    }
    if (!statSync(output).isFile()) throw new UnblendError('io-failed', `The output ${output} is not a plain file.`);
    if (!mayExist) throw alreadyExists(output);
    return true;
  };
}

const folderOf = ({ input }: Recording): string => dirname(resolve(input[0] ?? ''));

/** The folders between `root` and a recording's files. */
function foldersBelow(root: string, recording: Recording): string {
  const folders = relative(root, folderOf(recording));
  if (isAbsolute(folders) || folders.split(sep)[0] === '..') {
    throw new UnblendError('bad-input', `It is not within ${root}, which --input-root names.`);
  }
  return folders;
}

const suffixFor = ({ drop, as }: OutputFlags): string => (drop || as ? '-remixed' : '-sources');

function taskFor(recording: Recording, flags: OutputFlags): Task {
  const { output, outputDir = '', inputRoot, format: asked } = flags;
  if (output !== undefined) return { ...recording, output, format: formatForName(output, asked) };
  const format = asked ?? defaultFormat(recording.dataset);
  const folders = inputRoot === undefined ? '' : foldersBelow(inputRoot, recording);
  const name = recording.name + suffixFor(flags) + endingOf(format);
  return { ...recording, output: join(outputDir, folders, name), format };
}

/**
 * For a run that is resumed. If it writes among its inputs, a folder or a pattern now also names what it has written.
 * Those files are no recordings, and neither is the output folder.
 */
export function withoutEarlierOutputs(paths: string[], flags: OutputFlags): string[] {
  const folder = flags.skipExisting && flags.outputDir && identityOf(flags.outputDir);
  if (!folder) return paths;
  const isOutput = (path: string): boolean =>
    stemOf(basename(path)).endsWith(suffixFor(flags)) && identityOf(dirname(path)) === folder;
  return paths.filter((path) => identityOf(path) !== folder && !isOutput(path));
}

/** Names each recording's output. Recordings that would share one all fail, since none has the better claim. */
export function tasksFor(recordings: Recording[], flags: OutputFlags, reporter: Reporter): Task[] {
  const claims = new Map<string, Task[]>();
  for (const recording of recordings) {
    try {
      const task = taskFor(recording, flags);
      // Many file systems do not tell capitals from small letters.
      const key = task.output.normalize().toLowerCase();
      claims.set(key, [...(claims.get(key) ?? []), task]);
    } catch (error) {
      reporter.fail(recording, error);
    }
  }
  return [...claims.values()].flatMap((tasks) => {
    if (tasks.length === 1) return tasks;
    for (const task of tasks) {
      const rival = tasks.find((other) => other !== task) as Task;
      const advice =
        folderOf(rival) === folderOf(task)
          ? 'Rename one of them, or name each output with --output.'
          : 'Keep their folders with --input-root, or name each output with --output.';
      const message = `${labelOf(rival)} would also be written to ${task.output}. ${advice}`;
      reporter.fail(task, new UnblendError('io-failed', message));
    }
    return [];
  });
}
