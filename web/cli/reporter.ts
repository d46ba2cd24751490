// All that the commands print: results on standard output, and failures and progress on standard error.
import { type ErrorCode, type Progress, type Question, UnblendError } from '../lib/index.ts';

/** What a line of the report is about. */
export interface Subject {
  /** The files, as the user named them. */
  input: string[];
  /** Which image, of a file that holds several. */
  series?: number;
}

interface Failure {
  code: ErrorCode;
  message: string;
  question?: Question;
}

function failureOf(error: unknown): Failure {
  if (error instanceof UnblendError) return { code: error.code, message: error.message, question: error.question };
  const isFromSystem = error instanceof Error && 'syscall' in error;
  return {
    code: isFromSystem ? 'io-failed' : 'internal',
    message: error instanceof Error ? error.message : `${error}`,
  };
}

/** Says in an error which of the user's files it is about. */
export const namingFile =
  (role: string, path: string | undefined) =>
  (cause: unknown): never => {
    if (!(cause instanceof UnblendError)) throw cause;
    throw new UnblendError(cause.code, `The ${role} ${path}: ${cause.message}`, { cause });
  };

/** A library's question, with the flag that gives each answer. */
function linesOf({ message, question }: Failure): string[] {
  if (!question) return [message];
  return [
    question.text,
    ...question.answers.map(({ label, options }) => `${label}: --read '${JSON.stringify(options)}'`),
  ];
}

export function labelOf({ input, series }: Subject): string {
  const files = input.length > 2 ? `${input[0]} and ${input.length - 1} more` : input.join(' and ');
  return series === undefined ? files : `${files}, series ${series}`;
}

/** Names come from files, and must not steer the terminal. */
const printable = (text: string): string => text.replace(/\p{Cc}/gu, '\uFFFD');

const paragraph = (lines: string[]): string => `${lines.map(printable).join('\n  ')}\n`;

const eraseLine = '\r\x1b[K';

export class Reporter {
  /** Whether a recording has failed, or the report could not be written. */
  hasFailures = false;
  /** Whether the program that read the report has gone, as `head` does. */
  readerHasGone = false;
  readonly #json: boolean;
  #count = { total: 0, finished: 0, failed: 0 };
  #showsProgress = false;

  constructor(json: boolean) {
    this.#json = json;
    process.stderr.on('error', () => {});
    process.stdout.on('error', (error: NodeJS.ErrnoException) => {
      if (this.readerHasGone) return;
      this.readerHasGone = true;
      if (error.code === 'EPIPE') return;
      this.hasFailures = true;
      this.#printError([`The report could not be written (${error.message}).`]);
    });
  }

  /** Says how many results there will be. */
  expect(total: number): void {
    this.#count.total = total;
  }

  /** A listener that shows a call's progress, if standard error is a terminal. */
  progressOf(label: string): ((progress: Progress) => void) | undefined {
    if (!process.stderr.isTTY || process.env.TERM === 'dumb') return undefined;
    return ({ stage, fraction }) => {
      const { total, finished } = this.#count;
      const done = total > 1 ? `${finished} of ${total} done. ` : '';
      const line = printable(`${done}${stage} ${Math.floor(100 * fraction)}% ${label}`);
      // A line that wraps could not be erased.
      process.stderr.write(eraseLine + line.slice(0, (process.stderr.columns || 80) - 1));
      this.#showsProgress = true;
    };
  }

  /** Reports a result: `fields` to a program, or `lines` to a person. */
  succeed(subject: Subject, status: 'done' | 'skipped', fields: object, lines: string[]): void {
    this.#count.finished++;
    this.#print(this.#json ? this.#record(subject, { status, ...fields }) : paragraph(lines));
  }

  fail(subject: Subject, error: unknown): void {
    this.#count.finished++;
    this.#count.failed++;
    this.hasFailures = true;
    const failure = failureOf(error);
    if (this.#json) this.#print(this.#record(subject, { status: 'failed', error: failure }));
    const [cause, ...rest] = linesOf(failure);
    this.#printError([`${labelOf(subject)}: ${cause}`, ...rest]);
  }

  /** Reports why nothing was done. */
  refuse(error: unknown): void {
    this.#printError(linesOf(failureOf(error)));
  }

  /** Sums up a batch's failures, and waits to learn whether the report was written. */
  async finish(): Promise<void> {
    const { finished, failed } = this.#count;
    if (failed > 0 && finished > 1) this.#printError([`${failed} of ${finished} failed.`]);
    await new Promise((resolve) => process.stdout.write('', () => setImmediate(resolve)));
  }

  #record({ input, series }: Subject, fields: object): string {
    return `${JSON.stringify({ input, series, ...fields })}\n`;
  }

  #print(text: string): void {
    this.#eraseProgress();
    if (!this.readerHasGone) process.stdout.write(text);
  }

  #printError(lines: string[]): void {
    this.#eraseProgress();
    process.stderr.write(`unblend: ${paragraph(lines)}`);
  }

  #eraseProgress(): void {
    if (this.#showsProgress) process.stderr.write(eraseLine);
    this.#showsProgress = false;
  }
}
