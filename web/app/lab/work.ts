import { useEffect, useState } from 'preact/hooks';

/** A computation that shows its result as it grows. */
export interface Work<Result> {
  result?: Result;
  state: 'running' | 'done' | 'stopped' | 'failed';
  fraction?: number;
  error?: string;
  stop(): void;
  restart(): void;
}

type Task<Result> = (signal: AbortSignal, show: (result: () => Result, fraction?: number) => void) => Promise<Result>;

/** The least time between two drawings of a growing result, in milliseconds. */
const redrawInterval = 150;

/** Runs `task` whenever `inputs` change, and cancels the one before. */
export function useWork<Result>(task: Task<Result>, inputs: unknown[]): Work<Result> {
  const [attempt, setAttempt] = useState(0);
  const [work, setWork] = useState<Omit<Work<Result>, 'restart'>>({ state: 'running', stop() {} });
  useEffect(() => {
    const controller = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    let latest: () => Partial<Work<Result>>;
    const update = (changes: Partial<Work<Result>>): void => {
      clearTimeout(timer);
      timer = undefined;
      if (!controller.signal.aborted) setWork((before) => ({ ...before, ...changes }));
    };
    const stop = (): void => {
      update({ state: 'stopped' });
      controller.abort();
    };
    setWork({ state: 'running', stop });
    task(controller.signal, (result, fraction) => {
      latest = () => ({ result: result(), fraction });
      timer ??= setTimeout(() => update(latest()), redrawInterval);
    }).then(
      (result) => update({ result, state: 'done' }),
      (cause: Error) => update({ state: 'failed', error: cause.message }),
    );
    return () => controller.abort();
  }, [...inputs, attempt]);
  return { ...work, restart: () => setAttempt(attempt + 1) };
}
