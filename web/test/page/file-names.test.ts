// Which files of a batch are taken to be the channels of one recording.
import { expect, test } from '@playwright/test';
import fc from 'fast-check';
import { namesOfSpectra } from '../../lib/batch-rules.ts';
import { groupByName } from '../../lib/formats/file-groups.ts';

const stem = (name: string): string => name.replace(/\.\w+$/, '');

/** The groups that have a file for every channel. */
function recordings(names: string[], count: number, example: string[] = []): string[][] {
  const groups = groupByName(names, count, example.map(stem));
  expect(groups.flatMap(({ places }) => places).sort()).toEqual([...names.keys()].sort());
  return groups
    .filter(({ places }) => places.length === count)
    .map(({ places }) => places.map((place) => names[place]));
}

type Naming = (field: number, channel: number) => string;
const dyes = ['Cy5', 'DAPI', 'GFP', 'TRITC'];

/** These say by themselves which part is the channel. */
const marked: Naming[] = [
  (field, c) => `${'ABCDEFGHIJKL'[field]}_ch0${c}.tif`,
  (field, c) => `C${c + 1}-field${field}.tif`,
  (field, c) => `cell${field}_w${c + 1}${dyes[c]}.TIF`,
  (field, c) => `r01c0${field}f01-ch${c + 1}sk1.tiff`,
  (field, c) => `scene_s${field}c${c + 1}_ORG.tif`,
];
const unmarked: Naming[] = [
  (field, c) => `${dyes[c]}_${field}.tif`,
  (field, c) => `f${field}_${c + 1}.png`,
  (field, c) => `${c + 1}_take${field}.wav`,
  (field, c) => `well ${field} ${dyes[c]} 40x.tif`,
];

test('whatever is missing, extra or out of order, a recording has its own files in the order of its channels', () => {
  const batches = fc.record({
    naming: fc.constantFrom(...marked, ...unmarked),
    exampleNaming: fc.option(fc.constantFrom(...marked)),
    count: fc.integer({ min: 2, max: 4 }),
    fields: fc.integer({ min: 1, max: 11 }),
    missing: fc.array(fc.nat(44), { maxLength: 3 }),
    shuffle: fc.array(fc.nat(), { minLength: 50, maxLength: 50 }),
  });
  const holds = fc.property(batches, ({ naming, exampleNaming, count, fields, missing, shuffle }) => {
    const channels = [...Array(count).keys()];
    const all = Array.from({ length: fields }, (_, field) => channels.map((c) => naming(field + 1, c)));
    const present = all.flat().filter((_, i) => !missing.includes(i));
    const given = [...present, 'A_overlay.tif', 'notes.tif'].map((name, i) => ({ name, key: shuffle[i] }));
    const names = given.sort((a, b) => a.key - b.key).map(({ name }) => name);
    // Marked names need no example, so theirs may follow another convention.
    const example = channels.map((c) => ((marked.includes(naming) && exampleNaming) || naming)(0, c));
    const whole = all.filter((files) => files.every((name) => present.includes(name)));
    expect(recordings(names, count, example).sort()).toEqual(whole.sort());
  });
  fc.assert(holds, { seed: 1, numRuns: 400 });
});

test('files follow the labels of a stack, and not the alphabet', () => {
  expect(recordings(['b_GFP.tif', 'b_Cy5.tif', 'a_Cy5.tif', 'a_GFP.tif'], 2, ['GFP', 'Cy5']).sort()).toEqual([
    ['a_GFP.tif', 'a_Cy5.tif'],
    ['b_GFP.tif', 'b_Cy5.tif'],
  ]);
});

test('with no example, the last part that varies is the channel, and files are never just counted off', () => {
  expect(recordings(['a_left.wav', 'a_right.wav', 'b_left.wav', 'b_right.wav'], 2)).toEqual([
    ['a_left.wav', 'a_right.wav'],
    ['b_left.wav', 'b_right.wav'],
  ]);
  expect(recordings(['IMG_11.jpg', 'IMG_12.jpg', 'IMG_14.jpg', 'IMG_15.jpg'], 2)).toEqual([]);
  expect(recordings(['a_red.tif', 'a_green.tif', 'a_both.tif', 'b_red.tif', 'b_green.tif', 'b_both.tif'], 2)).toEqual(
    [],
  );
  expect(recordings(['C1-field1.tif', 'C1-field2.tif'], 2)).toEqual([]);
});

test('a lone spectrum is named after its file, unless its heading names the compound', () => {
  for (const heading of ['Intensity', '#Intensity', 'Intensität', 'Raman intensity [a.u.]', 'Abs', '%T', 'Counts/s']) {
    expect(namesOfSpectra('lactose', 1, [heading]), heading).toEqual(['lactose']);
  }
  for (const heading of ['Ribose', 'Talc', 'Abscisic acid', 'YFP']) {
    expect(namesOfSpectra('reference', 1, [heading])).toEqual([heading]);
  }
  expect(namesOfSpectra('sugars', 2, undefined)).toEqual(['sugars 1', 'sugars 2']);
});
