import { useLayoutEffect, useMemo, useState } from 'preact/hooks';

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

type Progress<Result> = Pick<Work<Result>, 'result' | 'state' | 'fraction' | 'error'>;

/** Runs `task` whenever `inputs` change, and cancels the one before. */
export function useWork<Result>(task: Task<Result>, inputs: unknown[]): Work<Result> {
  const [attempt, setAttempt] = useState(0);
  const controller = useMemo(() => new AbortController(), [...inputs, attempt]);
  // Progress is kept with its run, so that no result is ever shown beside the settings of another.
  const [last, setLast] = useState<{ of?: AbortController; progress?: Progress<Result> }>({});
  const progress = last.of === controller ? last.progress : undefined;
  const update = (changes: Partial<Progress<Result>>): void => {
    if (controller.signal.aborted) return;
    setLast((before) => ({
      of: controller,
      progress: { state: 'running', ...(before.of === controller && before.progress), ...changes },
    }));
  };
  useLayoutEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let latest: () => Partial<Progress<Result>>;
    const report = (changes: Partial<Progress<Result>>): void => {
      clearTimeout(timer);
      timer = undefined;
      update(changes);
    };
    task(controller.signal, (result, fraction) => {
      latest = () => ({ result: result(), fraction });
      timer ??= setTimeout(() => report(latest()), redrawInterval);
    }).then(
      (result) => report({ result, state: 'done' }),
      (cause: Error) => report({ state: 'failed', error: cause.message }),
    );
    return () => controller.abort();
  }, [controller]);
  return {
    state: 'running',
    ...progress,
    stop() {
      update({ state: 'stopped' });
      controller.abort();
    },
    restart: () => setAttempt(attempt + 1),
  };
}

/** Two computations shown as one, which has the result of the first. It is done only when both are. */
export function together<Result>(first: Work<Result>, second: Work<unknown>): Work<Result> {
  const both = [first, second];
  const inState = (state: Work<unknown>['state']) => both.filter((work) => work.state === state);
  const [leading = first] = [...inState('running'), ...inState('failed'), ...inState('stopped')];
  return {
    ...leading,
    result: first.result,
    stop() {
      for (const work of inState('running')) work.stop();
    },
    restart() {
      const unfinished = both.filter(({ state }) => state !== 'done');
      for (const work of unfinished.length > 0 ? unfinished : both) work.restart();
    },
  };
}
