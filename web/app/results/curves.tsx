import type { Model } from '../../lib/index.ts';
import { Plot } from '../ui/plot.tsx';
import type { Input } from '../work/input.ts';

export function Curves({ input, model: { curves } }: { input: Input; model: Model }) {
  if (curves.kind !== 'splines') return null;
  return (
    <section class="card stack" aria-label="Learnt curves">
      <div>
        <h2>Learnt curves</h2>
        <p class="muted">Each undoes the distortion of one channel. A straight line means that it had none.</p>
      </div>
      <div class="columns">
        {curves.splines.map(({ knots, values }, c) => {
          const name = input.channelNames[c] ?? '';
          return (
            <Plot
              key={c}
              label={`The curve of ${name}`}
              x={knots}
              lines={[{ name, values }]}
              xLabel={name}
              yLabel="Straightened"
              height={200}
            />
          );
        })}
      </div>
    </section>
  );
}
