import { execFileSync } from 'node:child_process';
import { fit, score, separate } from 'unblend';
import { pureMixture } from '../../harness/mixtures.ts';
import { expect, test } from '../support/fixtures.ts';

const pp = { method: 'pp' } as const;
const small = pureMixture(3, 2000);

function inFreshNode(program: string, ...flags: string[]): string {
  const prelude = `import * as unblend from 'unblend';
    const noise = (n) => Float64Array.from({ length: n }, Math.random);`;
  const options = { encoding: 'utf8', stdio: 'pipe', timeout: 100_000, env: {} } as const;
  return execFileSync(process.execPath, [...flags, '--input-type=module', '-e', prelude + program], options).trim();
}

test('twenty calls at once each get their own answer, and cancelling some harms no other', async () => {
  const cases = Array.from({ length: 20 }, (_, seed) => pureMixture(3, 20_000, seed));
  const outcomes = await Promise.all(
    cases.map(async ({ truth, mixed }, i) => {
      const controller = new AbortController();
      const onProgress = i % 5 === 0 ? () => controller.abort() : undefined;
      const running = separate(mixed, { ...pp, signal: controller.signal, onProgress });
      if (i % 5 === 1) controller.abort();
      return running.then(
        async ({ sources }) => (await score(truth, sources)).msse < -250,
        (error) => error.code,
      );
    }),
  );
  expect(outcomes).toEqual(cases.map((_, i) => (i % 5 < 2 ? 'cancelled' : true)));
});

test('a cancelled call rejects before any timer can fire, in a browser', async ({ library }) => {
  const events = await library.evaluate(async ({ mixed }) => {
    const events: string[] = [];
    const controller = new AbortController();
    const onProgress = () => {
      setTimeout(() => events.push('timer'));
      controller.abort();
    };
    await unblend.separate(mixed, { signal: controller.signal, onProgress }).catch((error) => events.push(error.code));
    events.push((await unblend.separate(mixed, { method: 'pp' })).report.method);
    return events;
  }, small);
  expect(events).toEqual(['cancelled', 'timer', 'pp']);
});

test('a signal that is already aborted, or a listener that throws, cancels', async () => {
  await expect(fit(small.mixed, { signal: AbortSignal.abort() })).rejects.toMatchObject({ code: 'cancelled' });
  const onProgress = () => {
    throw new Error('mine');
  };
  await expect(fit(small.mixed, { onProgress })).rejects.toMatchObject({
    code: 'cancelled',
    cause: { message: 'mine' },
  });
});

test('a dead worker costs only the call that it was running', () => {
  const printed = inFreshNode(`
    const workers = [];
    process.on('worker', (worker) => workers.push(worker));
    const mixed = { channels: [noise(4e6), noise(4e6)] };
    const doomed = unblend.separate(mixed, { onProgress: () => workers[0].terminate() });
    console.log(await doomed.catch((error) => error.code), (await unblend.fit(mixed, { method: 'pp' })).report.method);`);
  expect(printed).toBe('worker-failed pp');
});

test('exhausted memory costs only the call that met it', () => {
  const program = `
    const huge = { channels: [new Uint8Array(7e7), new Uint8Array(7e7)], mask: new Uint8Array(7e7) };
    const failure = await unblend.fit(huge).catch((error) => error);
    const next = await unblend.fit({ channels: [noise(99), noise(99)] }, { method: 'pp' });
    console.log(failure.code, /memory/.test(failure.message), next.report.method);`;
  expect(inFreshNode(program, '--wasm-max-mem-pages=1000')).toBe('worker-failed true pp');
});

test('a thousand calls leave memory flat, and an idle worker lets Node exit', { tag: '@long' }, () => {
  const program = `
    const mixed = { channels: [noise(20000), noise(20000), noise(20000)] };
    const { signal } = new AbortController();
    const megabytesAfter = async (calls) => {
      for (let i = 0; i < calls; i++) await unblend.separate(mixed, { method: 'pp', signal, onProgress() {} });
      gc();
      await new Promise((resolve) => setTimeout(resolve, 100));
      return process.memoryUsage().rss / 1e6;
    };
    const before = await megabytesAfter(400);
    console.log((await megabytesAfter(1000)) - before);`;
  // Keeping each call's input or output would add 480 MB.
  expect(Number(inFreshNode(program, '--expose-gc'))).toBeLessThan(60);
});

test('the module loads in a browser that has no decoder of base 64 for bytes', async ({ library }) => {
  const count = await library.evaluate(async () => {
    Object.assign(Uint8Array, { fromBase64: undefined });
    return (await unblend.example('sensors')).mixed.channels.length;
  });
  expect(count).toBe(2);
});

test('a wrong address fails with its cause, and the right one then works', async ({ library }) => {
  const outcomes = await library.evaluate(async ({ mixed }) => {
    const outcomes: string[] = [];
    for (const [worker, module] of [
      ['missing.js', 'missing.wasm'],
      ['assets/compute.js', 'missing.wasm'],
      ['assets/compute.js', 'blank.html'],
      ['assets/compute.js', 'assets/unblend.wasm'],
    ]) {
      unblend.configure({ worker, module });
      outcomes.push(await unblend.fit(mixed, { method: 'pp' }).then(({ report }) => report.method, String));
    }
    return outcomes;
  }, small);
  expect(outcomes).toEqual(
    [/script could not be loaded/, /404/, /module could not be loaded/, /^pp$/].map(expect.stringMatching),
  );
});
