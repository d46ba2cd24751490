import type { Question } from './formats/read-options.ts';
import type { ErrorCode } from './generated/types.ts';

/** Every failure of the library. `code` is stable; `message` names the cause and the way out. */
export class UnblendError extends Error {
  override readonly name = 'UnblendError';
  readonly code: ErrorCode;
  /** With the code 'ambiguous-file': the read options that would settle it, where any would. */
  readonly question?: Question;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions & { question?: Question }) {
    super(message, options);
    this.code = code;
    this.question = options?.question;
  }
}

/** Returns `cause` if it is coded already, and otherwise a coded error that says `what` and quotes it. */
export function coded(cause: unknown, code: ErrorCode, what: string): UnblendError {
  if (cause instanceof UnblendError) return cause;
  return new UnblendError(code, `${what} (${cause instanceof Error ? cause.message : String(cause)}).`, { cause });
}

/** The error of a call whose signal was aborted. */
export const cancelled = (cause: unknown): UnblendError =>
  new UnblendError('cancelled', 'The call was cancelled.', { cause });
