// Brings the database of any earlier release up to date. It all happens in one transaction, so a failure changes nothing.
import type { Kind, Model, Quality, ReadOptions, Report } from '../../lib/index.ts';
import { columnsOf, sourceNames } from '../work/mixing-columns.ts';
import type { Result } from '../work/result.ts';
import type { Settings } from '../work/settings.ts';
import type { SavedModel, WorkRecord } from './records.ts';

export const version = 2;

/** What each kind of version 1 is called now, and the transfer that version 1 stored with it by default. */
const kindsOfVersion1 = {
  fluorescence: ['fluorescence', 'linear'],
  stain: ['stains', 'absorbance'],
  spectral: ['spectral-image', 'linear'],
  photo: ['photographs', 'srgb'],
  page: ['page', 'absorbance'],
  pictures: ['pictures', 'linear'],
  spectra: ['spectra', 'linear'],
  signals: ['signals', 'linear'],
} as const satisfies Record<string, [Kind, Settings['transfer']]>;

interface WorkOfVersion1 extends Pick<WorkRecord, 'origin' | 'bytes' | 'time'> {
  settings: Omit<Settings, 'kind'> & { kind: keyof typeof kindsOfVersion1 };
  result: { model: Model; basis: Model; report?: Omit<Report, 'kind'> };
}

interface ModelOfVersion1 extends Omit<SavedModel, 'pattern' | 'quality'> {
  quality: Pick<Quality, 'residual' | 'negative' | 'saturated'>;
  habits: { filesEach: number; read: ReadOptions };
}

/** Version 1 kept no list of edits, so they are found by comparing the edited model with the fitted one. */
function resultFromVersion1({ model, basis, report }: WorkOfVersion1['result'], kind: Kind): Result {
  const [columns, names, fittedNames] = [columnsOf(model), sourceNames(model), sourceNames(basis)];
  const edits = columnsOf(basis).map((fitted, j) => ({
    fitted,
    name: names[j] === fittedNames[j] ? undefined : names[j],
    column: `${columns[j]}` === `${fitted}` ? undefined : columns[j],
  }));
  return { kind, basis, report: report && { ...report, kind }, edits, model };
}

function workFromVersion1({ settings, result, ...rest }: WorkOfVersion1): WorkRecord {
  const [kind, usualTransfer] = kindsOfVersion1[settings.kind];
  const transfer = settings.transfer === usualTransfer ? undefined : settings.transfer;
  const loaded = result.report ? undefined : { name: 'Loaded model', model: result.basis };
  const origin = rest.origin.example ? { ...rest.origin, kind } : rest.origin;
  return {
    ...rest,
    origin,
    settings: { ...settings, kind, transfer, loaded },
    result: resultFromVersion1(result, kind),
  };
}

function modelFromVersion1({ habits, quality, ...rest }: ModelOfVersion1): SavedModel {
  // Of several files a recording, only photographs were in colour.
  const colourFiles = habits.filesEach > 1 && rest.model.curves.kind === 'srgb';
  return {
    ...rest,
    quality: { ...quality, warnings: [] },
    pattern: { ...habits, channels: rest.model.mixing.length, colourFiles, fileNames: [] },
  };
}

function convertEach<Old, New>(store: IDBObjectStore, convert: (old: Old) => New): void {
  const request = store.openCursor();
  request.onsuccess = () => {
    request.result?.update(convert(request.result.value));
    request.result?.continue();
  };
}

export function upgrade(transaction: IDBTransaction, from: number): void {
  if (from < 1) {
    for (const name of ['results', 'files', 'models']) transaction.db.createObjectStore(name);
  }
  if (from < 2) {
    transaction.db.createObjectStore('batches');
    convertEach(transaction.objectStore('results'), workFromVersion1);
    convertEach(transaction.objectStore('models'), modelFromVersion1);
  }
}
