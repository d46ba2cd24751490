import { signal } from '@preact/signals';
import { useEffect } from 'preact/hooks';
import type { TypedArray } from '../../lib/index.ts';
import { levelsOf, medianOf } from '../../lib/levels.ts';
import { Button } from '../ui/controls.tsx';
import { isAudible } from '../work/layout.ts';

const playing = signal<{ values: TypedArray; context: AudioContext }>();

function stop(): void {
  void playing.value?.context.close();
  playing.value = undefined;
}

/** The rate at which data that are no sound are played. */
export const rateForListening = 8000;

const mostSeconds = 60;

/** A source has no scale of its own, so all are played with their peaks at this share of full scale. */
const peakLevel = 0.6;

function play(values: TypedArray, rate: number): void {
  stop();
  const part = values.subarray(0, mostSeconds * rate);
  const [[low, high], middle] = [levelsOf(part, 0), medianOf(part)];
  const scale = peakLevel / Math.max(high - middle, middle - low);
  const buffer = new AudioBuffer({ length: part.length, sampleRate: rate });
  const sound = buffer.getChannelData(0);
  for (let t = 0; t < part.length; t++) sound[t] = ((part[t] as number) - middle) * scale || 0;
  const context = new AudioContext();
  const source = new AudioBufferSourceNode(context, { buffer });
  source.onended = () => playing.value?.context === context && stop();
  source.connect(context.destination);
  source.start();
  playing.value = { values, context };
}

export function Listen({ name, values, rate }: { name: string; values: TypedArray; rate?: number }) {
  const on = playing.value?.values === values;
  useEffect(() => () => void (playing.value?.values === values && stop()), [values]);
  return (
    <Button
      kind="quiet"
      aria-label={`Listen to ${name}`}
      aria-pressed={on}
      onClick={() => (on ? stop() : play(values, rate && isAudible(rate) ? Math.round(rate) : rateForListening))}
    >
      {on ? 'Stop' : 'Listen'}
    </Button>
  );
}
