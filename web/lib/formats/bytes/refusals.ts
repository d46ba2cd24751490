// How a reader gives up. It states its reason as a clause, and `withFileName` makes the error that the caller sees.
import { UnblendError } from '../../errors.ts';
import type { ErrorCode } from '../../generated/types.ts';
import { maxValues } from '../../input.ts';
import type { Answer } from '../read-options.ts';

class Refusal extends Error {
  readonly code: ErrorCode;
  readonly answers: Answer[];

  constructor(code: ErrorCode, reason: string, answers: Answer[] = []) {
    super(reason);
    this.code = code;
    this.answers = answers;
  }
}

const damageAdvice = 'It is damaged or cut off: copy or export it again';

export function refuse(code: ErrorCode, reason: string): never {
  throw new Refusal(code, reason);
}

export function damaged(reason: string): never {
  refuse('damaged-file', `${reason}. ${damageAdvice}`);
}

export function unsupported(reason: string): never {
  refuse('unsupported-format', reason);
}

/** Refuses a file that could be read in several ways. Each answer is one of them. */
export function ambiguous(reason: string, ...answers: Answer[]): never {
  throw new Refusal('ambiguous-file', reason, answers);
}

/** Refuses what would have to be unpacked whole, and is too large for that. */
export function checkUnpacked(values: number): void {
  if (values > maxValues) {
    refuse(
      'too-large',
      `it unpacks to ${values} values at once, and the limit is ${maxValues}. Save it as TIFF, ENVI or npy`,
    );
  }
}

/** The same for bytes whose type is not yet known. They are counted as 32-bit values. */
export const checkUnpackedBytes = (bytes: number): void => checkUnpacked(Math.ceil(bytes / 4));

/** Waits for a reader or codec that is loaded on first need. A failure to fetch it says nothing about the file. */
export const fetched = <Module>(loading: Promise<Module>): Promise<Module> =>
  loading.catch(() => refuse('io-failed', 'the code for its format could not be fetched. Check the connection'));

/** A message spells out no more answers than this. The error's `question` has them all. */
const answersInMessage = 4;

function errorOf({ code, message, answers }: Refusal, subject: string): UnblendError {
  const text = `${subject}: ${message}.`;
  if (answers.length === 0) return new UnblendError(code, text);
  const ways = answers.slice(0, answersInMessage).map(({ label, options }) => {
    const settings = Object.entries(options).map(([name, value]) => `'${name}' to ${JSON.stringify(value)}`);
    return `${settings.join(' and ')} (${label})`;
  });
  return new UnblendError(code, `${text} Set the option ${ways.join(', or ')}.`, { question: { text, answers } });
}

/** Runs a reader's `work`, and makes any failure a coded error that names the file. */
export async function withFileName<T>({ name }: { name: string }, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    const subject = `${name || 'The file'} cannot be read`;
    if (cause instanceof UnblendError) throw cause;
    if (cause instanceof Refusal) throw errorOf(cause, subject);
    if (/allocation failed|out of memory/i.test(String(cause))) {
      throw new UnblendError('too-large', `${subject} into memory.`, { cause });
    }
    // What is left is a read past the end of a record, or a decoder's complaint. Their words mean nothing to a user.
    const message = `${subject}: its content does not follow its format. ${damageAdvice}.`;
    throw new UnblendError('damaged-file', message, { cause });
  }
}
