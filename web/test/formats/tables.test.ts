// Tables as people and instruments save them: each gives the clean table's numbers, or a message with the cause.
import { expect, test } from '@playwright/test';
import fc from 'fast-check';
import { encode, load, type ReadOptions, type Signals, separate, type UnblendError } from 'unblend';
import { failure } from '../support/failure.ts';

const read = (text: string, options?: ReadOptions) => load(new File([text], 'table.csv'), options);
const valuesOf = ({ channels }: Signals): number[][] => channels.map((channel) => [...channel]);

const axis = Array.from({ length: 40 }, (_, t) => 980 + 2.5 * t);
const channels = [1, 2, 3].map((c) => axis.map((_, t) => Math.round(2e5 * Math.sin(c * t * t + c)) / 100));
const names = ['oak', 'ash', 'elm'];
const rows = axis.map((position, t) => [position, ...channels.map((channel) => channel[t])]);
const header = ['Wavelength (nm)', ...names];

type Cells = (string | number)[][];
const joined = (cells: Cells, delimiter = ',', end = '\n'): string =>
  cells.map((row) => row.join(delimiter) + end).join('');
const spelt = (spell: (value: number) => string): Cells => [header, ...rows.map((row) => row.map(spell))];
const turned = (cells: Cells): Cells => cells[0].map((_, c) => cells.map((row) => row[c]));
const table = [header, ...rows];
const clean = joined(table);
const withLine = (at: number, line: string): string => clean.split('\n').toSpliced(at, 0, line).join('\n');
const withCell = (row: number, column: number, cell: string): string =>
  joined(table.with(row, table[row].with(column, cell as never)));
const commas = spelt((value) => `${value}`.replace('.', ','));
const local = (locale: string): Cells => spelt((value) => value.toLocaleString(locale));

const named: Record<string, string> = {
  commas: clean,
  semicolons: joined(table, ';'),
  tabs: joined(table, '\t'),
  'single spaces': joined(table, ' '),
  'aligned columns': joined(
    table.map((row) => row.map((cell) => `${cell}`.padStart(17))),
    '',
  ),
  'a comma and a space': joined(table, ', '),
  'a comma and a tab': joined(table, ',\t'),
  'decimal commas and semicolons': joined(commas, ';'),
  'decimal commas and tabs': joined(commas, '\t'),
  'three decimals after a comma, and tabs': joined(
    spelt((value) => value.toFixed(3).replace('.', ',')),
    '\t',
  ),
  'decimal commas and spaces': joined(commas, '  '),
  'decimal commas in quotes': joined(commas.map((row) => row.map((cell) => `"${cell}"`))),
  'English thousands': joined(local('en-GB'), '\t'),
  'German thousands': joined(local('de-DE'), ';'),
  'French thousands': joined(local('fr-FR'), ';'),
  'Swedish minus signs': joined(local('sv-SE'), ';'),
  exponents: joined(spelt((value) => value.toExponential(18))),
  "Fortran's exponents": joined(
    spelt((value) => value.toExponential(8).replace('e', 'D')),
    '   ',
  ),
  'a byte-order mark': `\ufeff${clean}`,
  'Windows line ends': joined(table, ',', '\r\n'),
  'old Mac line ends': joined(table, ',', '\r'),
  'no last line end': clean.trimEnd(),
  'a delimiter after each row': joined(table, ';', ';\n'),
  'an empty first column': joined(table.map((row) => ['', ...row])),
  'a line for Excel': `sep=;\n${joined(table, ';')}`,
  'a title': `Leaves, batch 3\n\n${clean}`,
  'a title from a spreadsheet': `Leaves,,,\n,,,\n${clean},,,\n,,,\n`,
  'settings above and below': `Points,40\nExposure,0.5\n40\nDATA\n${clean}\nOperator,7\nEnd\n`,
  comments: `# 1,2,3,4\n% made on 2020-01-01\n${withLine(9, '# lamp changed')}`,
  'a comment after a row': clean.replace(/\n(?=1000,)/, ' # odd\n'),
  "NumPy's header": `# ${joined(table, ' ')}`,
  'empty rows': withLine(9, '\n,,,\n  '),
  'a row of units': joined([['Wavelength', ...names], ['nm', 'a.u.', 'a.u.', 'a.u.'], ...rows]),
  'a row of groups': `,Trees,,\n${clean}`,
  'a row of totals': `${clean}Total,1,2,3\n`,
  remarks: joined(table.map((row, t) => [...row, t ? '"fine, really"' : 'Remarks'])),
  'a remark with a number, beside the table': joined(
    table.map((row, t) => [...row, ...(t === 4 ? ['', 'gain', 3] : ['', '', ''])]),
  ),
  "pandas' index": joined(table.map((row, t) => [t ? t - 1 : '', ...row])),
  "R's row names": joined(
    table.map((row, t) => (t ? [`"r${t}"`, ...row] : row.map((cell) => `"${cell}"`))),
    ' ',
  ),
  'the axis last': joined(table.map(([first, ...rest]) => [...rest, first])),
  'the axis beside each spectrum': joined(table.map(([first, ...rest]) => rest.flatMap((cell) => [first, cell]))),
  Markdown: joined(
    [header, Array(4).fill('---:'), ...rows].map((row) => ['', ...row, '']),
    ' | ',
  ),
  'spectra in rows': joined(turned(table)),
  'spectra in rows, under an empty corner': joined(turned([['', ...names], ...rows]), '\t'),
  'spectra in rows, with their names last': joined(turned([...rows, ['sample', ...names]])),
  'spectra in rows, under a title': `Leaves\nCount;3\n${joined(turned(commas), ';')}`,
  'spectra in rows, with units': joined(turned([header, ...rows.map(([at, ...rest]) => [`${at} nm`, ...rest])])),
};

const nameless: Record<string, string> = {
  'no header': joined(rows),
  'no header, and a title': `Leaves, batch 3\n${joined(rows)}`,
  'no header, and decimal commas': joined(commas.slice(1), ' '),
  'no header, and its size above': `40 4\n${joined(rows, ' ')}`,
  'spectra in rows, and no names': joined(turned(rows)),
  'numbers for names': joined([['nm', 10, 20, 30], ...rows]),
  'numbered spectra in rows': joined(turned([['', 0, 1, 2], ...rows])),
  'numbered spectra in rows, with a 0 in the corner': joined(turned([[0, 1, 2, 3], ...rows])),
  'spectra in rows, after what describes them': joined(turned([['id', 7, 3, 5], ['pH', 6.5, 7, 5], ...rows])),
};

const bare = rows.map((row) => row.slice(1));
const axisless: Record<string, string> = {
  'no axis': joined([names, ...bare]),
  'no axis and no header': joined(bare),
  'no axis, in rows': joined(turned(bare)),
  'no axis, in named rows': joined(turned([['oak 1', 'ash 2', 'elm 3'], ...bare]), '\t'),
  "pandas' numbers for names": joined([[0, 1, 2], ...bare]),
  dates: joined([['when', ...names], ...bare.map((row, t) => [`2020-01-01 10:00:${10 + t}.5`, ...row])]),
};

test('a table gives the same numbers however it is saved', async () => {
  for (const [how, text] of Object.entries({ ...named, ...nameless, ...axisless })) {
    const check = expect.configure({ message: how, soft: true });
    const x = await read(text).catch((error) => check(error.message).toBeUndefined());
    if (!x) continue;
    check(valuesOf(x)).toEqual(channels);
    check(x.axes?.[0].values).toEqual(how in axisless ? undefined : axis);
    if (how in named) check(x.names).toEqual(names);
  }
});

test('the header names the axis, and the reading is recorded', async () => {
  const x = await read(joined(commas, ';'));
  expect(x.axes).toEqual([{ name: 'wavelength', unit: 'nm', step: 2.5, values: axis }]);
  expect(x.metadata?.table).toEqual({ channelsIn: 'columns', axisColumn: true, delimiter: ';', decimal: ',' });
  expect(await read(joined(commas, ';'), x.metadata?.table as ReadOptions)).toEqual(x);
});

test('a table in rows with decimal commas gives the sources of the clean one', async () => {
  const sourcesOf = async (text: string) => (await separate(await read(text), { method: 'fastica' })).sources.channels;
  expect(await sourcesOf(joined(turned(commas), ';'))).toEqual(await sourcesOf(clean));
});

test('an empty cell, or a word for one, makes its sample missing', async () => {
  for (const cell of ['', 'NaN', 'n/a', 'NA', '#DIV/0!', '-']) {
    for (const row of [1, 7, 40]) {
      const x = await read(withCell(row, 2, cell));
      expect(valuesOf(x)).toEqual(channels.with(1, channels[1].with(row - 1, Number.NaN)));
      expect([...(x.mask ?? [])]).toEqual(axis.map((_, t) => Number(t !== row - 1)));
    }
  }
  expect((await read(withLine(41, '1080,1'))).mask?.indexOf(0)).toBe(40);
  const unplaced = await read(withCell(7, 0, ''));
  expect(valuesOf(unplaced)).toEqual(channels.map((channel) => channel.toSpliced(6, 1)));
  expect(unplaced.metadata?.notes?.join()).toMatch(/no position/);
});

test('an axis may fall, be uneven, or step back between detectors', async () => {
  const forms = [axis.toReversed(), axis.map((_, t) => 2 ** t), axis.map((at, t) => (t < 20 ? at : at - 4))];
  for (const form of forms) {
    expect((await read(joined(bare.map((row, t) => [form[t], ...row])))).axes?.[0].values).toEqual(form);
  }
  expect((await read(joined(bare.map((row, t) => [t % 20, ...row])))).channels).toHaveLength(4);
});

test('many spectra under their wavelengths are the samples, and a map of them is a picture', async () => {
  const wavelengths = [400, 410, 420, 430, 440, 450, 460, 470];
  const spectra = axis.map((_, t) => wavelengths.map((_, c) => (t * t * 37 + c * c * 101) % 997));
  const tall = await read(joined([wavelengths, ...spectra]));
  expect([valuesOf(tall), tall.channelAxis?.values]).toEqual([turned(spectra), wavelengths]);
  const map = await read(joined([['X', 'Y', ...wavelengths], ...spectra.map((row, t) => [t % 8, t >> 3, ...row])]));
  expect([valuesOf(map), map.shape, map.channelAxis?.values]).toEqual([turned(spectra), [5, 8], wavelengths]);
});

test("LabSpec's comments give a map its units", async () => {
  const settings = '#AxisUnit[0]=Cnt\r\n#AxisUnit[1]=1/cm\r\n#AxisUnit[2]=µm\r\n#AxisUnit[3]=µm\r\n';
  const spectra = [0, 1, 2, 3, 4, 5].map((t) => [2 * Math.floor(t / 3), 1.5 * (t % 3), ...channels[t % 3]]);
  expect(await read(settings + joined([['', '', ...axis], ...spectra], '\t', '\r\n'))).toMatchObject({
    channelAxis: { name: 'raman shift', unit: '1/cm', values: axis },
    axes: [2, 1.5].map((step) => ({ unit: 'µm', step })),
  });
});

test('spectra of two columns come onto the axis of the first', async () => {
  const x = await load([
    new File(['Title\n1,5;10,5\n2,5;20,5\n3,5;30,5\n4,5;0\n'], 's10.txt'),
    new File(['#Wave\t\t#Intensity\n1\t5\n2\t7\n3\t6\n4\t9\n'], 's2.txt'),
    new File(['4 1\n3 2\n2 4\n1 8\n'], 's3.txt'),
  ]);
  expect(x.axes?.[0].values).toEqual([1, 2, 3, 4]);
  expect(valuesOf(x)).toEqual([
    [5, 7, 6, 9],
    [8, 4, 2, 1],
    [Number.NaN, 15.5, 25.5, 15.25],
  ]);
  expect(x.metadata?.notes?.at(-1)).toMatch(/s10.txt is interpolated.* covers 3 of those 4 positions/);
});

test('options overrule what is guessed', async () => {
  expect(valuesOf(await read(clean, { axisColumn: false }))).toEqual([axis, ...channels]);
  expect((await read(joined(bare), { axisColumn: true })).axes?.[0].values).toEqual(channels[0]);
  expect(valuesOf(await read(joined(bare), { channelsIn: 'rows' }))).toEqual(bare);
  const series = await read(joined([['Wavelength (nm)', 't0', 't1', 't2'], ...rows]), { channelsIn: 'rows' });
  expect(series.channelAxis).toEqual({ name: 'wavelength', unit: 'nm', values: axis });
  expect(valuesOf(await read('1,234\n987\n', { decimal: ',' }))).toEqual([[1.234, 987]]);
  expect(valuesOf(await read('1,234;5\n987;6\n', { decimal: '.' }))[0]).toEqual([1234, 987]);
  const picture = await read(joined(bare), { axes: ['y', 'x'] });
  expect([picture.shape, valuesOf(picture)]).toEqual([[40, 3], [bare.flat()]]);
});

test('what could be misread is refused, with the line and the way out', async () => {
  const refusals: [string, RegExp][] = [
    [withCell(1, 2, 'about 3.5'), /line 2 has "about 3.5" in column 3/],
    [withCell(2, 0, 'oops'), /line 3 has "oops" in column 1/],
    [withCell(20, 3, '<0.01'), /line 21 has "<0.01"/],
    [withCell(40, 1, '12 V'), /line 41 has "12 V"/],
    [withCell(20, 1, '1,5'), /line 21 has 5 cells where other lines have 4.*decimal comma/],
    [withCell(40, 1, '1,5'), /line 41 has 5 cells/],
    [`${joined(rows, ' ')}1080 1`, /line 41 has 2 cells.*cut off/],
    [joined(rows.with(3, [1, 2, 3]), ' '), /line 4 has 3 cells/],
    [
      joined(spelt((value) => value.toFixed(2).replace('.', ','))),
      /commas on line \d+ may separate cells.*'delimiter'/,
    ],
    ['a,b\n1,5,2,5\n3,5,1,5\n2,5,4,5\n', /commas on line 2/],
    ['1,05\n2,5\n0,25\n', /commas on line 1/],
    ['a;b\n1,234;5\n987;6\n', /"1,234" on line 2 may have a decimal mark or a thousands separator.*'decimal'/],
    [joined(table.map((row, t) => (t ? row.with(2, `${row[2]} mV` as never) : row))), /line 2 has ".* mV" in column 3/],
    [`${joined(rows)}\n${joined(rows)}`, /line 42 starts its axis again/],
    ['value\n3,5\n1,25\n2,5\n', /commas on line 2/],
    [joined(turned(bare).with(0, channels[0].slice(1))), /line 1 has 39 cells/],
    ['a\tb\n1,234\t5,678\n2,345\t4,567\n', /"1,234" on line 2 may have a decimal mark/],
    [clean + clean, /line 42.*separates two blocks/],
    [clean + joined(rows), /"Wavelength \(nm\)" is named like an axis.*'axisColumn'/],
    [joined(rows.map(([at, a, b]) => [at, a, at + 1, b])), /each have an axis of their own/],
  ];
  for (const [text, message] of refusals) {
    await expect.soft(read(text), `${message}`).rejects.toMatchObject(failure('ambiguous-file', message));
  }
  const strangers: [string | Buffer, RegExp][] = [
    ['', /is empty/],
    ['a,b,c\n', /holds no plain numbers/],
    ['a,b\n1%,2%\n3%,4%\n', /line 2 has "1%,2%"/],
    ['Mail\n##TITLE=x\n##JCAMP-DX=4.24\n1 2 3\n4 5 6\n', /JCAMP-DX/],
    [`Licence\n\n2019\n${'Anyone may copy this text.\n'.repeat(20)}`, /hardly any numbers/],
    ['[[1,2,3],\n[4,5,6]]', /JSON/],
  ];
  for (const [content, message] of strangers) {
    await expect.soft(load(new Blob([content]))).rejects.toMatchObject(failure('unsupported-format', message));
  }
});

test('every number is read as the nearest double', async () => {
  const digits = (most: number) => fc.stringMatching(new RegExp(`^[0-9]{1,${most}}$`));
  const exponent = fc.oneof(
    fc.constant(''),
    fc.integer({ min: -40, max: 40 }).map((power) => `e${power}`),
  );
  const decimal = fc.tuple(fc.constantFrom('', '-', '+'), digits(12), digits(14), exponent);
  const number = fc.oneof(
    decimal.map(([sign, whole, fraction, power]) => `${sign}${whole}.${fraction}${power}`),
    fc.double({ noNaN: true }).map(String),
    fc.double({ noNaN: true, min: -1e6, max: 1e6 }).map((value) => value.toExponential(18)),
  );
  const cells = fc.sample(number, { seed: 1, numRuns: 20_000 });
  const [values] = valuesOf(await read(cells.join('\n')));
  expect(cells.filter((cell, t) => !Object.is(values[t], Number(cell)))).toEqual([]);
});

test('names keep their letters in the encodings that spreadsheets save', async () => {
  const text = clean.replace('oak', 'Lösung µ');
  const utf16 = Buffer.from(`\ufeff${text}`, 'utf16le');
  for (const bytes of [Buffer.from(text, 'latin1'), utf16, Buffer.from(utf16).swap16()]) {
    const x = await load(new Blob([bytes]));
    expect([x.names, valuesOf(x)]).toEqual([['Lösung µ', 'ash', 'elm'], channels]);
  }
});

test('sorting a table does not make its first column an axis, and an index in any order is no channel', async () => {
  const sorted = bare.toSorted((a, b) => a[0] - b[0]);
  expect(valuesOf(await read(joined([names, ...sorted])))).toEqual(turned(sorted));
  const shuffled = joined([['', ...names], ...bare.map((row, t) => [(t * t * 17) % 101, ...row])]);
  expect(await read(shuffled)).toMatchObject({ names, shape: [40] });
});

test('a corner over the times of a chromatogram does not name its wavelengths', async () => {
  const x = await read(joined([['time (s)', ...axis], ...channels.map((channel, c) => [2.5 * c, ...channel])]));
  expect([valuesOf(x), x.names, x.axes?.[0].name]).toEqual([channels, ['0', '2.5', '5'], 'position']);
});

test('columns that describe the spectra are left out, on either side of them', async () => {
  const x = await read(joined([['pH', ...axis, 'class'], ...channels.map((channel, c) => [7, ...channel, c % 2])]));
  expect([valuesOf(x), x.axes?.[0].values]).toEqual([channels, axis]);
});

test('spectra in long form are read as spectra, and as a picture where they lie on a grid', async () => {
  const value = (pixel: number, t: number): number => (pixel * pixel * 37 + t * t * 101) % 997;
  const long = (places: (number | string)[][]): Cells =>
    places.flatMap((place, pixel) => axis.map((position, t) => [...place, position, value(pixel, t)]));
  const spectra = (count: number) => Array.from({ length: count }, (_, pixel) => axis.map((_, t) => value(pixel, t)));
  const grid = [0, 1, 2, 3, 4, 5].map((pixel) => [1.5 * (pixel % 3), 2.5 * Math.floor(pixel / 3)]);
  for (const title of ['', '#X\t\t#Y\t\t#Wave\t\t#Intensity\n']) {
    const map = await read(title + joined(long(grid), '\t'));
    expect([valuesOf(map), map.shape, map.channelAxis?.values]).toEqual([turned(spectra(6)), [2, 3], axis]);
  }
  const byColumns = [0, 3, 1, 4, 2, 5].flatMap((pixel) => long(grid).slice(40 * pixel, 40 * pixel + 40));
  const upright = await read(joined([['x', 'y', 'wavelength', 'counts'], ...byColumns]));
  expect([valuesOf(upright), upright.shape]).toEqual([turned(spectra(6)), [2, 3]]);
  const series = await read(joined(long([[0], [5.5], [11]]), '\t'));
  expect([valuesOf(series), series.axes?.[0].values]).toEqual([spectra(3), axis]);
  const tidy = await read(joined([['sample', 'wavelength', 'absorbance'], ...long(names.map((name) => [name]))]));
  expect([valuesOf(tidy), tidy.names, tidy.axes?.[0].name]).toEqual([spectra(3), names, 'wavelength']);
  await expect(read(joined(long(grid).slice(0, -3)))).rejects.toMatchObject(failure('ambiguous-file', /cut off/));
});

test('what a table leaves open comes as a question, and each answer settles it', async () => {
  const decays = axis.map((_, t) => [20, 30, 50].map((lifetime) => Math.exp(-t / lifetime).toFixed(6)));
  const nan = Number.NaN;
  const cases: [text: string, firstValues: number[][]][] = [
    [
      'a\tb\n1.234\t2.500\n987\t1.100\n12.000\t640\n',
      [
        [1.234, 2.5],
        [1234, 2500],
      ],
    ],
    [
      'nm,a,b\n400,OVER,2\n410,3,11\n420,24,7\n430,2,2\n',
      [
        [nan, 2],
        [3, 11],
        [3, 11],
      ],
    ],
    [
      'a,b\nOVER,2\n9,11\n3,7\n5,2\n',
      [
        [nan, 2],
        [9, 11],
        [9, 11],
      ],
    ],
    [withCell(20, 3, '<0.01'), [bare[0], bare[20]]],
    [`${clean}Second run\n${joined(rows.slice(9))}`, [bare[0]]],
    [`${joined(rows, ' ')}1080 1`, [bare[0]]],
    [
      joined(decays, ' '),
      [
        [1, 1],
        [1, 1, 1],
      ],
    ],
  ];
  for (const [text, firstValues] of cases) {
    const { code, question }: UnblendError = await read(text).catch((error) => error);
    expect([code, question?.text], text).toEqual(['ambiguous-file', expect.not.stringContaining('option')]);
    const readings = await Promise.all((question?.answers ?? []).map(({ options }) => read(text, options)));
    expect(readings.map((x) => x.channels.map(([first]) => first))).toEqual(firstValues);
  }
  const plain = await read(joined([[400, 410, 420, 430, 440, 450], ...bare.map((row) => [...row, ...row])]), {
    header: false,
  });
  expect(plain.shape).toEqual([41]);
  expect((await read(joined([[9, 2, 5], ...bare]), { header: true })).names).toEqual(['9', '2', '5']);
});

test('a channel is not left out because its neighbours have numbers in their names', async () => {
  const many = (first: (t: number) => number) =>
    axis.map((_, t) => [first(t), ...Array.from({ length: 9 }, (_, c) => (t * t * 37 + c * 101) % 997)]);
  const markers = ['FSC', ...[3, 4, 8, 14, 16, 19, 25, 45, 56].map((number) => `CD${number}`)];
  expect((await read(joined([markers, ...many((t) => (t * t) % 13)]))).names).toEqual(markers);
  const doses = ['blank', ...[1, 2, 5, 10, 20, 50, 100, 200].map(String)];
  expect((await read(joined([['nm', ...doses], ...many((t) => axis[t])]))).names).toEqual(doses);
});

test('a table with much text in another script is still text', async () => {
  for (const start of ['# ', '#  ']) {
    expect(valuesOf(await read(`${start}${'ёсэ'.repeat(1000)}\n${clean}`))).toEqual(channels);
  }
});

test('transposed, a table has the same numbers, and its names go to the samples', async () => {
  for (const [how, text] of Object.entries({ ...named, ...nameless, ...axisless })) {
    const check = expect.configure({ message: how, soft: true });
    const x = await read(text, { transpose: true });
    check(valuesOf(x)).toEqual(bare);
    check(x.channelAxis?.values).toEqual(how in axisless ? undefined : axis);
    if (how in named) check(x.axes).toEqual([{ name: 'sample', labels: names }]);
  }
  const picture = read(joined(bare), { axes: ['y', 'x'], transpose: true });
  await expect(picture).rejects.toMatchObject(failure('bad-option', /along one axis/));
});

test('a header in nanometres is a wavelength, be it along the channels or the samples', async () => {
  const titles = Array.from({ length: 40 }, (_, b) => `${200 + 2 * b} nm`);
  const times = [3, 3.5, 4].map((time, t) => [time, ...titles.map((_, b) => ((b + t) * 37) % 11)]);
  const x = await read(joined([['Time (min)', ...titles], ...times]));
  expect(x.axes?.[0]).toMatchObject({ name: 'wavelength', unit: 'nm' });
});

test('transposing keeps every spectrum of a series, be it a blank among doses or one that only rises', async () => {
  const doses = ['blank', ...[1, 2, 5, 10, 20, 50, 100, 200].map(String)];
  const uneven = axis.map((_, t) => 400 + t * t);
  const spectra = uneven.map((_, t) => doses.map((_, c) => (c + 1) * (1 + ((t * t * 37) % 97))));
  const x = await read(joined([['nm', ...doses], ...spectra.map((row, t) => [uneven[t], ...row])]), {
    transpose: true,
  });
  expect([valuesOf(x), x.axes?.[0].labels, x.channelAxis?.values]).toEqual([spectra, doses, uneven]);
});

test('channels that are said to lie the other way leave their names to the samples', async () => {
  const uneven = rows.map(([, ...values], t) => [400 + t * t, ...values]);
  const readings = [
    await read(joined([header, ...uneven]), { channelsIn: 'rows' }),
    await read(joined(turned(table)), { channelsIn: 'columns' }),
  ];
  for (const x of readings) expect([valuesOf(x), x.axes?.[0].labels]).toEqual([bare, names]);
});

test('the names of samples are written, and read back', async () => {
  const labels = axis.map((_, t) => ['Lösung', '=1+1', 'a, "b"', '#7'][t] ?? `leaf ${t}`);
  const x = {
    channels: channels.map((values) => Float64Array.from(values)),
    names,
    axes: [{ name: 'sample', labels }],
  };
  const back = await load(await encode(x, 'csv'));
  expect([valuesOf(back), back.names, back.axes, back.metadata?.notes]).toEqual([channels, names, x.axes, undefined]);
});
