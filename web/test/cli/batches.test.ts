// Which files make a recording, and where its sources may go.
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { apply, load } from 'unblend';
import { expect, field, model, test } from './support.ts';

const verdicts = (rows: { input: string[]; status: string; error?: { code: string } }[]): string[] =>
  rows.map(({ input, status, error }) => `${input} ${error?.code ?? status}`);

test('a bad file costs only itself, and the number of jobs changes no byte', async ({ folder }) => {
  const names = ['a.tif', '-b c.tif', 'é#%.tif'];
  for (const [seed, name] of names.entries()) await folder.save(name, field(seed));
  folder.put('cut.tif', folder.read('a.tif').subarray(0, 2000));
  await folder.save('two.tif', { channels: field(1).sources, shape: [24, 32] });
  folder.put('list.txt', [...names, 'absent.tif', 'cut.tif', 'two.tif', './a.tif', ''].join('\r\n'));
  const { status, rows, stderr } = await folder.report('apply model.json --list - -d out --jobs 3 < list.txt');
  expect([status, stderr]).toEqual([1, expect.stringContaining('3 of 6 failed.')]);
  expect(verdicts(rows).filter((row) => !row.endsWith('done'))).toEqual([
    'absent.tif io-failed',
    'cut.tif damaged-file',
    'two.tif model-mismatch',
  ]);
  expect(folder.list('out')).toHaveLength(3);
  await folder.shell('unblend apply model.json --list list.txt -d alone --jobs 1');
  for (const [seed, name] of names.entries()) {
    const output = name.replace('.tif', '-sources.tif');
    await folder.expectSources(`out/${output}`, field(seed).sources);
    expect(folder.read(`alone/${output}`).equals(folder.read(`out/${output}`))).toBe(true);
  }
});

test('files of one channel are grouped by their names, and never across recordings or folders', async ({ folder }) => {
  await folder.saveChannels((c) => `in/A_ch0${c}.tif`, field(1));
  await folder.saveChannels((c) => `in/C${c + 1}-field2.tif`, field(2));
  await folder.saveChannels((c) => `in/well7/ch${c}.tif`, field(3));
  await folder.save('in/stack.tif', field(4));
  // B lacks its last channel, and another folder has a file of just that name.
  await folder.saveChannels((c) => `in/${c < 2 ? '' : 'well7/'}B_ch0${c}.tif`, field(5));
  const { status, rows } = await folder.report('apply model.json in/*.tif in/well7/* -d out');
  expect(status).toBe(1);
  expect(rows.filter(({ error }) => error).map(({ error }) => error.message)).toEqual([
    'A recording has 3 files, and the names put 2 in this one.',
    'A recording has 3 files, and the names put 1 in this one.',
  ]);
  expect(folder.list('out')).toHaveLength(4);
  for (const [i, name] of ['A', 'field2', 'well7', 'stack'].entries()) {
    await folder.expectSources(`out/${name}-sources.tif`, field(i + 1).sources);
  }
});

test("files named after the model's channels take its order", async ({ folder }) => {
  const channels = ['DAPI', 'GFP', 'Cy5'];
  folder.put('named.json', JSON.stringify({ ...model, channels }));
  await folder.saveChannels((c) => `cell2_${channels[c]}.tif`, field(1));
  await folder.shell('unblend apply named.json *.tif -d out; unblend apply named.json cell2* -o one.tif');
  for (const output of ['out/cell2-sources.tif', 'one.tif']) await folder.expectSources(output, field(1).sources);
});

test('without a model, files whose names show several recordings are not joined unasked', async ({ folder }) => {
  const dyes = ['blue', 'green', 'red'];
  for (const [seed, name] of ['A', 'B'].entries())
    await folder.saveChannels((c) => `${name}_${dyes[c]}.tif`, field(seed));
  const fit = '-n 2 --method pp';
  for (const words of ['separate *.tif -o all.tif', 'fit *.tif -o all.json']) {
    const { status, stderr } = await folder.shell(`unblend ${words}`);
    expect([status, stderr]).toEqual([2, expect.stringContaining('Add --files-each 3')]);
  }
  expect((await folder.shell(`unblend separate *.tif --files-each 3 -d out ${fit}`)).status).toBe(0);
  await folder.expectSources('out/B-sources.tif', field(1).sources);
  expect((await folder.report(`fit A_* -o a.json ${fit}`)).rows).toMatchObject([{ status: 'done', recordings: [{}] }]);
  expect((await folder.report('info *.tif --join')).rows).toMatchObject([{ channelCount: 6 }]);
});

test('a folder stands for its files, and fit passes over a stray one but not a lost channel', async ({ folder }) => {
  await folder.saveChannels((c) => `in/A_ch0${c}.tif`, field(1));
  await folder.save('in/overview.npy', field(2), 'npy');
  await folder.save('in/more/b.tif', field(3));
  folder.put('in/.DS_Store', 'hidden');
  const { rows } = await folder.report('fit in -n 2 --method pp -o a.json');
  const channels = 'in/A_ch00.tif,in/A_ch01.tif,in/A_ch02.tif';
  expect(verdicts(rows)).toEqual([`${channels} done`, 'in/more bad-input', 'in/overview.npy bad-input']);
  await folder.shell('unblend apply a.json in in/more -d out');
  await folder.expectSources('out/A-sources.tif', field(1).sources);
  await folder.expectSources('out/b-sources.tif', field(3).sources);
  folder.put('in/A_ch01.tif', 'II*\0 and no more');
  const { status, stderr } = await folder.shell('unblend fit in -o b.json');
  expect([status, stderr]).toEqual([2, expect.stringContaining('in/A_ch01.tif cannot be one')]);
});

test('each image of a file is a recording, and none is passed over in silence', async ({ folder }) => {
  const path = 'web/test/fixtures/microscopes/stack.nd2';
  folder.put('run.nd2', readFileSync(path));
  const { images } = (await load(pathToFileURL(path))).metadata;
  expect(images.length).toBeGreaterThan(1);
  const refused = await folder.shell('unblend apply model.json run.nd2 -o one.tif');
  expect([refused.status, refused.stderr]).toEqual([2, expect.stringContaining('Choose one with --series')]);
  await folder.shell('unblend apply model.json run.nd2 -d out; unblend apply model.json run.nd2 --series 1 -o one.tif');
  expect(folder.list('out')).toHaveLength(images.length);
  for (const series of images.keys()) {
    const { channels } = await apply(model, await load(pathToFileURL(path), { series }));
    await folder.expectSources(`out/run-series${series}-sources.tif`, channels as Float32Array[]);
  }
  expect(folder.read('one.tif').equals(folder.read('out/run-series1-sources.tif'))).toBe(true);
});

test('recordings that would share an output fail, unless their folders are kept', async ({ folder }) => {
  for (const [seed, name] of ['p1/A01', 'p2/A01', 'p2/B01'].entries()) await folder.save(`in/${name}.tif`, field(seed));
  const { rows } = await folder.report('apply model.json in/*/*.tif -d flat --overwrite');
  expect(verdicts(rows)).toEqual(['in/p1/A01.tif io-failed', 'in/p2/A01.tif io-failed', 'in/p2/B01.tif done']);
  expect(folder.list('flat')).toEqual(['B01-sources.tif']);
  expect((await folder.shell('unblend apply model.json in/*/*.tif -d out --input-root in')).status).toBe(0);
  await folder.expectSources('out/p2/A01-sources.tif', field(1).sources);
  const outside = await folder.shell('unblend apply model.json in/p2/B01.tif -d out --input-root in/p1');
  expect(outside.stderr).toContain('It is not within in/p1');
});

test('an output is replaced only when asked, and never if it is an input', async ({ folder }) => {
  await folder.save('a.tif', field(1));
  const original = folder.read('a.tif');
  folder.put('old.tif', 'earlier work');
  await folder.shell('ln -s . here; ln a.tif linked.tif; mkfifo pipe.tif');
  const statuses = async (words: string) => (await folder.report(`apply model.json a.tif ${words}`)).rows[0];
  expect((await statuses('-o old.tif')).error.message).toContain('Add --overwrite');
  expect((await statuses('-o old.tif --skip-existing')).status).toBe('skipped');
  expect(`${folder.read('old.tif')}`).toBe('earlier work');
  for (const output of ['here/a.tif', 'linked.tif']) {
    expect((await statuses(`-o ${output} --overwrite`)).error.message).toContain('is also an input');
  }
  expect((await statuses('-o pipe.tif --overwrite')).error.message).toContain('is not a plain file');
  expect(folder.read('a.tif').equals(original)).toBe(true);
  await statuses('-o old.tif --overwrite');
  await folder.expectSources('old.tif', field(1).sources);
});

test('a run that writes among its inputs is resumed without separating its own outputs', async ({ folder }) => {
  for (const output of ['a', 'b/out']) {
    const [input] = output.split('/');
    await folder.save(`${input}/1.tif`, field(1));
    expect((await folder.report(`apply model.json ${input} -d ${output}`)).status).toBe(0);
    await folder.save(`${input}/2.tif`, field(2));
    const { rows } = await folder.report(`apply model.json ${input} -d ${output} --skip-existing`);
    expect(verdicts(rows)).toEqual([`${input}/1.tif skipped`, `${input}/2.tif done`]);
    await folder.expectSources(`${output}/2-sources.tif`, field(2).sources);
  }
});

test('files that differ only by their endings are not told to keep their folders', async ({ folder }) => {
  for (const name of ['a.tif', 'a.tiff']) await folder.save(name, field(1));
  const { status, stderr } = await folder.shell('unblend apply model.json a.tif a.tiff -d out');
  expect([status, stderr]).toEqual([1, expect.stringContaining('Rename one of them')]);
});

test('names that show no recording are not counted off, and the way out is given', async ({ folder }) => {
  await folder.saveChannels((c) => `leaf_${c}_600.tif`, field(1));
  const { rows } = await folder.report('apply model.json *.tif -d out');
  expect(rows.map(({ error }) => error.message)).toEqual(Array(3).fill(expect.stringContaining('Mark the channel')));
});
