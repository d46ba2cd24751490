// EDF, EDF+ and BioSemi's BDF: a header in text, then records that hold some samples of each signal in turn.
// The fields that identify the patient and the recording are never read.
import { type Bytes, checkWithin, fieldText } from '../bytes/bytes.ts';
import { type NumberType, toNumbers, widthOf } from '../bytes/numbers.ts';
import { damaged, refuse, unsupported } from '../bytes/refusals.ts';
import { oneAhead } from '../data/source.ts';
import { type Context, overrideAxes, type Stack } from '../data/stack.ts';

interface Signal {
  label: string;
  unit: string;
  /** A physical value is `offset + gain × stored`. */
  gain: number;
  offset: number;
  /** Its samples in one record, and the place of the first of them. */
  samples: number;
  start: number;
}

interface Recording {
  type: NumberType;
  signals: Signal[];
  records: number;
  recordSeconds: number;
  recordBytes: number;
  headerBytes: number;
  /** Whether there may be pauses between records. */
  discontinuous: boolean;
}

/** The header has this many bytes for the file, and as many for each signal. */
const blockBytes = 256;
/** Where each field of the file's block starts, and its length. */
const fileFields = { kind: [192, 5], records: [236, 8], seconds: [244, 8], signals: [252, 4] } as const;
/** The same for a signal's block. Each field is stored for all signals in turn, so its start is multiplied by their number. */
const signalFields = {
  label: [0, 16],
  unit: [96, 8],
  physicalLow: [104, 8],
  physicalHigh: [112, 8],
  digitalLow: [120, 8],
  digitalHigh: [128, 8],
  samples: [216, 8],
} as const;
/** About the bytes that are read at once. */
const batchBytes = 2 ** 22;

/** Annotations and triggers are codes, not measurements. */
const isEvents = ({ label }: Signal): boolean =>
  /^([EB]DF Annotations|Status|Events?|Markers?|STI ?\d+)$|trig(ger)?$/i.test(label);

/** Some recorders write a decimal comma. */
const numberIn = (text: string): number => (text === '' ? Number.NaN : Number(text.replace(',', '.')));

async function signalsOf(file: Bytes, count: number): Promise<Signal[]> {
  const block = await file.read(blockBytes, count * blockBytes);
  let end = 0;
  return Array.from({ length: count }, (_, i) => {
    const text = (name: keyof typeof signalFields): string => {
      const [start, length] = signalFields[name];
      return fieldText(block.subarray(start * count + i * length, start * count + (i + 1) * length));
    };
    const number = (name: keyof typeof signalFields): number => numberIn(text(name));
    const samples = number('samples');
    if (!Number.isInteger(samples) || samples < 1) damaged(`its signal ${i + 1} has no possible number of samples`);
    const gain = (number('physicalHigh') - number('physicalLow')) / (number('digitalHigh') - number('digitalLow'));
    const offset = number('physicalLow') - gain * number('digitalLow');
    end += samples;
    return { label: text('label'), unit: text('unit'), gain, offset, samples, start: end - samples };
  });
}

async function recordingOf(file: Bytes): Promise<Recording> {
  const block = await file.read(0, blockBytes);
  const text = ([start, length]: readonly [number, number]): string => fieldText(block.subarray(start, start + length));
  const count = numberIn(text(fileFields.signals));
  if (!Number.isInteger(count) || count < 1) damaged('its header gives no number of signals');
  const signals = await signalsOf(file, count);
  const isBdf = block[0] === 0xff;
  const type = isBdf ? 'i3' : 'i2';
  const recordBytes = widthOf(type) * signals.reduce((sum, { samples }) => sum + samples, 0);
  const headerBytes = (count + 1) * blockBytes;
  // A recorder that was not stopped properly leaves -1.
  const stated = numberIn(text(fileFields.records));
  const records = stated === -1 ? Math.floor((file.size - headerBytes) / recordBytes) : stated;
  if (!Number.isInteger(records) || records < 1) damaged('it holds no records');
  checkWithin(file, headerBytes, records * recordBytes);
  const discontinuous = /^[EB]DF\+D$/.test(text(fileFields.kind));
  return {
    type,
    signals,
    records,
    recordSeconds: numberIn(text(fileFields.seconds)),
    recordBytes,
    headerBytes,
    discontinuous,
  };
}

/** The measured signals in groups of one sample rate, with the group that holds the most values first. */
function groupsOf({ signals }: Recording): Signal[][] {
  const measured = signals.filter((signal) => !isEvents(signal));
  const groups = [...new Set(measured.map(({ samples }) => samples))].map((rate) =>
    measured.filter(({ samples }) => samples === rate),
  );
  const sizeOf = (group: Signal[]): number => group.length * (group[0]?.samples ?? 0);
  return groups.sort((a, b) => sizeOf(b) - sizeOf(a));
}

function readerOf(file: Bytes, { type, headerBytes, recordBytes }: Recording, signals: Signal[]): Stack['read'] {
  const { samples } = signals[0] as Signal;
  const batch = Math.ceil(batchBytes / recordBytes);
  return async (layers, top, rows) => {
    const [first, end] = [Math.floor(top / samples), Math.ceil((top + rows) / samples)];
    const starts = Array.from({ length: Math.ceil((end - first) / batch) }, (_, i) => first + i * batch);
    const fetch = async (record: number) => {
      const count = Math.min(batch, end - record);
      const bytes = await file.read(headerBytes + record * recordBytes, count * recordBytes);
      return { record, count, stored: toNumbers(bytes, type, true) };
    };
    const pieces = layers.map((layer) => ({ signal: signals[layer] as Signal, values: new Float64Array(rows) }));
    for await (const { record, count, stored } of oneAhead(starts, fetch)) {
      for (const { signal, values } of pieces) {
        const { gain, offset, start } = signal;
        for (let r = 0; r < count; r++) {
          const to = (record + r) * samples - top;
          const from = (r * stored.length) / count + start;
          const last = Math.min(samples, rows - to);
          for (let t = Math.max(0, -to); t < last; t++) values[to + t] = offset + gain * (stored[from + t] as number);
        }
      }
    }
    return pieces.map(({ values }) => ({ values }));
  };
}

function notesOn({ signals: all, discontinuous }: Recording, signals: Signal[]): string[] {
  const events = all.filter(isEvents).map(({ label }) => label);
  const otherRates = all.length - events.length - signals.length;
  const units = [...new Set(signals.map(({ unit }) => unit || 'none'))];
  return [
    events.length > 0 && `Left out, as events rather than measurements: ${events.join(', ')}.`,
    otherRates > 0 && `Signals at other sample rates are left out: ${otherRates} of ${otherRates + signals.length}.`,
    units.length > 1 && `The signals have different units: ${units.join(', ')}.`,
    discontinuous && 'The recording may have pauses. Its time axis counts only what was recorded.',
  ].filter((note) => note !== false);
}

export async function open(file: Bytes, context: Context): Promise<Stack> {
  const recording = await recordingOf(file);
  const groups = groupsOf(recording);
  if (groups.length === 0) unsupported('it holds only annotations. Open the recording that they belong to');
  const signals =
    groups[context.series ?? 0] ?? refuse('bad-option', `the option 'series' must be from 0 to ${groups.length - 1}`);
  const uncalibrated = signals.find(({ gain, offset }) => !Number.isFinite(gain + offset));
  if (uncalibrated) damaged(`its signal "${uncalibrated.label}" has no possible range`);
  const { samples } = signals[0] as Signal;
  const step = recording.recordSeconds / samples;
  if (!(step > 0 && step < Infinity)) damaged('its records have no possible duration');
  const time = { name: 'time', unit: 's', step, length: recording.records * samples };
  const fileAxes = overrideAxes([{ name: 'channel', length: signals.length }, time], context.axes);
  if (fileAxes.length !== 2 || fileAxes[0]?.length !== signals.length) {
    refuse('bad-option', "for a recording, the option 'axes' can only rename its channels and its time");
  }
  const notes = notesOn(recording, signals);
  return {
    layers: fileAxes.slice(0, 1),
    plane: fileAxes.slice(1),
    names: signals.map(({ label }, c) => label || `Channel ${c + 1}`),
    metadata: {
      format: 'edf',
      bits: 8 * widthOf(recording.type),
      fileAxes,
      ...(groups.length > 1 && { seriesCount: groups.length }),
      ...(notes.length > 0 && { notes }),
    },
    read: readerOf(file, recording, signals),
  };
}
