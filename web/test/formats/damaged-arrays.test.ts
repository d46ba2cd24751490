// A table or array that is cut or altered gives data or a coded error: never a hang, a crash or a huge allocation.
import { expect, test } from '@playwright/test';
import fc from 'fast-check';
import { encode, load, type Signals } from 'unblend';
import { arrayFixture as fixture } from '../support/arrays.ts';
import {
  edfFile,
  jcampFile,
  omnicFile,
  opusFile,
  opusSeriesFile,
  spcFile,
  wdfFile,
  xlsxFile,
} from '../support/instruments.ts';
import { fixture as fixtureIn } from '../support/pictures.ts';

const runs = 200;
const codes = ['damaged-file', 'unsupported-format', 'ambiguous-file', 'too-large', 'bad-input'];

/** What is written over a file: any byte, the extremes of a length, and the characters that text gives meaning to. */
const patches = fc.oneof(
  fc.uint8Array({ minLength: 1, maxLength: 2 }),
  fc.constantFrom(0, 1, 2 ** 16, 2 ** 31 - 1, 2 ** 32 - 1).map((length) => Buffer.from(Uint32Array.of(length).buffer)),
  fc.constantFrom(...'",; \t\n\r#{}()-e.0', '9999999999').map((text) => Buffer.from(text)),
);

function altered(bytes: Uint8Array): fc.Arbitrary<Uint8Array> {
  const last = bytes.length - 1;
  const place = fc.noBias(fc.oneof(fc.nat(last), fc.nat(Math.min(last, 255))));
  const edits = fc.array(fc.tuple(place, patches, fc.nat(7)), { minLength: 1, maxLength: 3 });
  return edits.map((list) =>
    list.reduce(
      // One edit in eight inserts, and so shifts all that follows.
      (now, [at, patch, die]) =>
        Buffer.concat([now.subarray(0, at), patch, now.subarray(at + (die ? patch.length : 0))]),
      bytes,
    ),
  );
}

/** The signals, or nothing after a coded error. */
async function attempt(bytes: Uint8Array, beside: Blob[]): Promise<Signals | undefined> {
  const x = await load([new Blob([bytes.slice()]), ...beside]).catch((error) => {
    if (!codes.includes(error.code)) throw error;
  });
  const samples = x?.shape?.reduce((size, length) => size * length);
  if (x?.channels.some(({ length }) => length !== samples || length === 0))
    throw new Error('Channels miss their shape.');
  if (x && x.channels.length * (samples ?? 0) > 2000) throw new Error('There are more values than the file had.');
  return x ?? undefined;
}

const rows = Array.from({ length: 12 }, (_, t) => [t, Math.sin(t * t), Math.cos(t * t)].map((v) => v.toFixed(2)));
const odd = { channels: Array(4).fill(Float32Array.of(5, -7, 9)), mask: Uint8Array.of(1, 0, 1) };

const files: Record<string, () => Promise<Blob[]>> = {
  'a table with commas': async () => [new Blob([`# title\ntime,"a",b\n${rows.join('\n')}\n`])],
  'a table in rows': async () => [
    new Blob([[0, 1, 2].map((c) => `n ${rows.map((row) => row[c]).join(' ')}\n`).join('')]),
  ],
  npy: async () => [await encode(odd, 'npy')],
  'stored npz': async () => [fixture('stored.npz')],
  'compressed npz': async () => [fixture('pixels.npz')],
  'MATLAB 5': async () => [fixture('structure.mat')],
  'MATLAB 7': async () => [fixture('pixels.mat')],
  ...Object.fromEntries(
    ['old.h5', 'growable.h5', 'new.h5', 'map.nc', 'map.hspy', 'version-7.3.mat'].map((name) => [
      name,
      async () => [fixtureIn('hdf5', name)],
    ]),
  ),
  WAV: async () => [await encode(odd, 'wav')],
  'an ENVI header': async () => [fixture('bil.hdr'), fixture('bil.img')],
  EDF: async () => [edfFile(2)],
  BDF: async () => [edfFile(3)],
  'JCAMP-DX': async () => [jcampFile()],
  SPC: async () => [spcFile(6, 2)],
  WDF: async () => [wdfFile(6, 4)],
  OPUS: async () => [opusFile()],
  'an OPUS series': async () => [opusSeriesFile()],
  Omnic: async () => [omnicFile()],
  xlsx: async () => [xlsxFile()],
  'an ENVI zip': async () => [await encode(odd, 'envi')],
};

for (const [name, make] of Object.entries(files)) {
  test(`${name}, cut or altered, gives data or a coded error`, async () => {
    const [file, ...beside] = await make();
    const bytes = new Uint8Array(await file.arrayBuffer());
    const whole = await attempt(bytes, beside);
    expect(whole).toBeDefined();
    const survives = async (changed: Uint8Array) => void (await attempt(changed, beside));
    await fc.assert(fc.asyncProperty(altered(bytes), survives), { seed: 3, numRuns: runs });

    // A file other than a table that is cut off must not pass for a shorter one. Its first bytes alone may pass for text.
    const staysTrue = async (length: number) => {
      const x = await attempt(bytes.subarray(0, length), beside);
      if (x?.metadata?.format === 'table' || !x) return;
      const sorted = ({ channels }: Signals) => Float64Array.from(channels.flatMap((each) => [...each])).sort();
      expect(sorted(x)).toEqual(sorted(whole as Signals));
    };
    await fc.assert(fc.asyncProperty(fc.noBias(fc.nat(bytes.length)), staysTrue), { seed: 3, numRuns: runs / 4 });
  });
}
