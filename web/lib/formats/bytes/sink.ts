import { coded, UnblendError } from '../../errors.ts';

/** Lets `produce` put chunks into `sink`, which is closed on success and aborted on failure. */
export async function intoSink(
  sink: WritableStream<Uint8Array>,
  produce: (put: (chunk: Uint8Array) => Promise<void>) => Promise<void>,
): Promise<void> {
  if (typeof sink?.getWriter !== 'function' || sink.locked) {
    throw new UnblendError('bad-input', 'The sink must be an unlocked WritableStream. In Node, use Writable.toWeb.');
  }
  const writer = sink.getWriter();
  const failed = (cause: unknown): never => {
    throw coded(cause, 'io-failed', 'The result could not be written');
  };
  try {
    await produce((chunk) => writer.write(chunk).catch(failed));
    await writer.close().catch(failed);
  } catch (error) {
    // A sink that is stuck in a write would hold up the answer.
    writer.abort(error).catch(() => {});
    throw coded(error, 'io-failed', 'What was to be written could not be read');
  } finally {
    writer.releaseLock();
  }
}
