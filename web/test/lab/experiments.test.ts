import { execFileSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';
import { load, score } from 'unblend';
import { descend, landscapes, mix, type Panel, runExperiment, sample, survey, trial } from 'unblend/lab';
import { publicData } from '../support/data.ts';

const valuesOf = (panel: Panel, name: string): number[] =>
  panel.series.find((series) => series.name === name)?.cells.map(({ value }) => value ?? Number.NaN) ?? [Number.NaN];

test('a trial scores the mixture that mix returns', async () => {
  const recipe = { snr: 60, seed: 3 };
  const faces = await sample('portraits');
  const { truth, mixed } = await mix(recipe, faces);
  const { found, scores } = await trial({ ...recipe, method: 'camns', show: true }, faces);
  expect([mixed.shape, found?.shape]).toEqual([faces.shape, faces.shape]);
  expect((await score(truth, found)).msse).toBeCloseTo(scores.msse, 2);
});

test('an experiment is the mean of its trials, and counts those with no answer apart', async () => {
  const recipe = { samples: 400, snr: 10, purity: 1 };
  const fractions: number[] = [];
  const [panel] = await runExperiment('table-1', { ...recipe, runs: 8, onUpdate: (_, part) => fractions.push(part) });
  const trials = await Promise.all(
    Array.from({ length: 8 }, (_, seed) => trial({ ...recipe, sources: 4, method: 'pp', seed })),
  );
  const errors = trials.flatMap(({ scores }) => scores?.msse ?? []);
  expect(errors.length).toBeGreaterThan(0);
  expect(errors.length).toBeLessThan(8);
  expect(panel.series[0].cells[0]).toEqual({
    value: expect.closeTo(errors.reduce((sum, each) => sum + each) / errors.length, 9),
    answered: errors.length,
    unanswered: 8 - errors.length,
    paper: -293.3578,
  });
  expect(fractions).toEqual(Array.from({ length: 201 }, (_, done) => done / 200));
});

test("Figure 4's SNR in norms is twice as many decibels in powers", async () => {
  const pictures = { channels: (await mix({ sources: 3, samples: 900, purity: 1 })).truth.channels };
  const [norms] = await runExperiment('figure-4', { pictures, runs: 1 });
  const [powers] = await runExperiment('figure-4', { pictures, runs: 1, convention: 'powers' });
  expect(valuesOf(norms, 'PP')[norms.x.indexOf(25)]).toBe(valuesOf(powers, 'PP')[powers.x.indexOf(50)]);
  expect(valuesOf(norms, 'PP').at(-1)).toBeLessThan(valuesOf(powers, 'PP').at(-1) - 30);
});

test("in Figure 4, on the public portraits, auto is below the paper's three methods at every noise level", async () => {
  const pictures = await load([1, 2, 3, 4].map((n) => pathToFileURL(publicData('portraits', `source-${n}.png`))));
  const [errors] = await runExperiment('figure-4', { pictures, runs: 1 });
  for (const rival of ['PP', 'ATGP-FIPPI', 'CAMNS-LP']) {
    for (const [i, error] of valuesOf(errors, rival).entries()) expect(valuesOf(errors, 'auto')[i]).toBeLessThan(error);
  }
});

test("Figure 2's minima are where the rotation is undone, in the mean over samples", async () => {
  const minima = [
    [0.414, -0.414],
    [-2.414, 2.414],
  ];
  for (const [i, start] of landscapes['landscape-2'].starts.entries()) {
    const descents = await Promise.all(
      Array.from({ length: 10 }, (_, seed) => descend('landscape-2', start, { seed, samples: 10_000 })),
    );
    for (const [axis, want] of minima[i].entries()) {
      const mean = descents.reduce((sum, { path }) => sum + path.at(-1)[axis], 0) / descents.length;
      expect(mean / want).toBeCloseTo(1, 1);
    }
  }
});

test('a survey has a gap where the system is singular', async () => {
  const { across, up, heights } = await survey('landscape-2', 3, { criterion: 'reduced' });
  expect(heights.map((row) => row.map(Number.isNaN))).toEqual(up.map((b) => across.map((a) => a * b === 1)));
  expect(heights.flat()).toContainEqual(Number.NaN);
});

test('bad settings are refused by name, and an experiment can be cancelled', async () => {
  const refusals: [() => Promise<unknown>, RegExp][] = [
    [() => runExperiment('table-9' as never), /no experiment "table-9"/],
    [() => runExperiment('table-1', { kernel: 'cauchy' }), /no setting "kernel"/],
    [() => runExperiment('table-1', { runs: 0.5 }), /runs is 0.5/],
    [() => runExperiment('table-1', { correlation: 2 }), /correlation is 2/],
    [() => runExperiment('bias', { pictures: { channels: [] } }), /takes no pictures/],
    [() => survey('landscape-2', 0), /grid is 0/],
    [() => descend('landscape-3', [0, 100]), /start's second coordinate is 100/],
    [() => sample('cats' as never), /no sample "cats"/],
  ];
  for (const [call, message] of refusals) {
    await expect(call()).rejects.toMatchObject({ code: 'bad-option', message: expect.stringMatching(message) });
  }
  const controller = new AbortController();
  const onUpdate = (_: unknown, fraction: number) => fraction > 0 && controller.abort();
  await expect(runExperiment('bias', { runs: 10_000, signal: controller.signal, onUpdate })).rejects.toMatchObject({
    code: 'cancelled',
  });
});

const reproduce = (env: NodeJS.ProcessEnv, ...names: string[]): string =>
  execFileSync(process.execPath, ['.cache/scripts/reproduce.js', '1', ...names], { encoding: 'utf8', env });

test('make reproduce prints each kind of experiment', () => {
  const printed = reproduce({}, 'figure-1', 'figure-3', 'table-2', 'landscape-3');
  expect(printed.match(/^## /gm)).toHaveLength(4);
  expect(printed).toContain('On simulated prints');
  expect(printed).toMatch(/\| PP \| −(29|30|31)\d\.\d \(paper −295\.9\)/);
  expect(printed).toMatch(/\| 1 of 1 \| 0 of 0 \|\n.* 0 of 0 \| 0 of 1 \|\n/);
});

test('make reproduce uses the public pictures where they are', () => {
  const printed = reproduce({ UNBLEND_DATA: publicData() }, 'table-2');
  expect(printed).toContain('On the public fingerprints');
  expect(printed).toMatch(/\| CAMNS-LP \| −(2[5-9]|3\d)\d\.\d /);
});
