import type * as Unblend from 'unblend';

type Library = typeof Unblend;

/** Imports the library, and the other build that may be timed beside it. */
interface Builds {
  current(): Promise<Library>;
  earlier(): Promise<Library>;
}

// The same rule as in main.py.
const [warmUpRuns, warmUpSeconds] = [200, 0.7];
const [timedRuns, timedSeconds] = [31, 1.5];

const arrayTypes = {
  uint8: Uint8Array,
  uint16: Uint16Array,
  int16: Int16Array,
  int32: Int32Array,
  float32: Float32Array,
  float64: Float64Array,
};

/** A Case of harness.py. With no `call`, there is nothing to do yet. */
interface Job {
  stop?: boolean;
  call?: string;
  options: Record<string, unknown>;
  withChannels: boolean;
  /** Only the answer is wanted, so the call is not warmed up or repeated. */
  once: boolean;
  files?: string[];
  channels?: number;
  type: keyof typeof arrayTypes;
  shape: number[];
}

interface Result {
  sources?: Unblend.Signals;
  channels?: Unblend.TypedArray[];
}

/** A call to time. `refill` replaces the input that the call before it used up, and is not timed. */
type Run = (() => Promise<Result>) & { refill?: () => void };

async function prepare(library: Library, job: Job, server: string): Promise<Run> {
  const inputs: ArrayBuffer[] = [];
  for (let i = 0; i < (job.files?.length ?? job.channels ?? 0); i++) {
    inputs.push(await (await fetch(`${server}input/${i}`)).arrayBuffer());
  }
  const call = Reflect.get(library, job.call ?? '') as (...args: unknown[]) => Promise<Result>;
  if (job.files) {
    const files = job.files.map((name, i) => new File(inputs.slice(i, i + 1), name));
    return () => call(files, job.options);
  }
  const signals = { channels: inputs.map((bytes) => new arrayTypes[job.type](bytes)), shape: job.shape };
  if (job.call === 'copy') {
    const both = signals.channels.flatMap((channel) => [channel, Float32Array.from(channel)]);
    return async () => ({ channels: both.map((channel) => channel.slice()) });
  }
  if (job.call === 'handOver') {
    const given = { ...signals };
    const refill = (): void => {
      given.channels = signals.channels.map((channel) => channel.slice());
    };
    return Object.assign(() => library.separate(given, { ...job.options, handOver: true }), { refill });
  }
  const separate = (): Promise<Result> => library.separate(signals, job.options);
  const eight = Array.from({ length: 8 }, () => separate);
  if (job.call === 'batch') return () => Promise.all(eight.map((run) => run())).then(() => ({}));
  if (job.call === 'queue') return () => eight.reduce((before, run) => before.then(run), Promise.resolve({}));
  if (job.call === 'uncached') return () => library.fit(signals, { ...job.options, cache: false }).then(() => ({}));
  if (job.call !== 'apply') return () => call(signals, job.call === 'encode' ? job.options.format : job.options);
  const { model } = await library.fit(signals, job.options);
  return () => call(model, signals);
}

async function repeat(run: Run, most: number, seconds: number): Promise<[number[], Result]> {
  const times: number[] = [];
  for (let total = 0; ; ) {
    run.refill?.();
    const start = performance.now();
    const result = await run();
    const time = performance.now() - start;
    total += time;
    times.push(time);
    if (times.length === most || total >= seconds * 1000) return [times, result];
  }
}

/** Does the jobs of the server in runtime.py until it says to stop. */
export async function doJobs(builds: Builds, server: string): Promise<void> {
  const post = (body: BodyInit): Promise<Response> => fetch(server, { method: 'POST', body });
  const start = performance.now();
  const library = await builds.current();
  await library.separate({ channels: [Float64Array.of(2, 1, 3), Float64Array.of(1, 2, 3)] }, { method: 'pp' });
  await post(JSON.stringify(performance.now() - start));
  for (;;) {
    const job: Job = await (await fetch(`${server}job`)).json();
    if (job.stop) return;
    if (!job.call) continue;
    try {
      const run = await (job.call === 'earlier'
        ? prepare(await builds.earlier(), { ...job, call: 'separate' }, server)
        : prepare(library, job, server));
      if (!job.once) await repeat(run, warmUpRuns, warmUpSeconds);
      const [times, { sources, channels, ...result }] = await repeat(run, job.once ? 1 : timedRuns, timedSeconds);
      const arrays = job.withChannels ? (sources?.channels ?? channels ?? []) : [];
      const time = times.sort((a, b) => a - b)[times.length >> 1];
      await post(JSON.stringify({ time, channels: arrays.length, result: { ...result, mask: undefined } }));
      for (const array of arrays) await post(new Blob([new Float64Array(array)]));
    } catch (error) {
      await post(JSON.stringify({ error: String(error) }));
    }
  }
}
