// The evidence on how many sources there are.
import type { SourceCount } from '../../lib/index.ts';
import { counted } from '../ui/format.ts';
import { type Line, Plot } from '../ui/plot.tsx';
import { token } from '../ui/theme.ts';

/** A component is plainly above the noise when it is this many times as strong. */
const clearOfNoise = 1.2;

/** Exact data have components of no strength, which a logarithmic axis draws at this share of the first. */
const plotFloor = 1e-9;

function explanation({ strengths, noise, suggested }: SourceCount): string {
  if (noise > 0 && (strengths[suggested] ?? 0) > clearOfNoise * noise) {
    return 'They explain nearly all the variance. Further components above the noise are most likely variation within them.';
  }
  const oneFewer = (strengths[suggested - 1] ?? noise) < clearOfNoise * noise;
  return `Each source adds one component above the noise${oneFewer ? ', less one if their amounts have a fixed sum' : ''}.`;
}

export function CountEvidence({ count, source }: { count: SourceCount; source: string }) {
  const { strengths, noise, suggested } = count;
  const floor = plotFloor * (strengths[0] ?? 1);
  const lines: Line[] = [{ name: 'Strength', values: strengths.map((each) => Math.max(each, floor)), points: true }];
  // A noise of 0 means that none could be told from the sources.
  if (noise > 0) {
    lines.push({
      name: 'Noise',
      values: strengths.map(() => Math.max(noise, floor)),
      dashed: true,
      colour: token('series-7'),
    });
  }
  return (
    <>
      <p class="muted">
        The data suggest {counted(suggested, source)}. {explanation(count)}
      </p>
      <Plot
        label="The strength of each principal component, beside the noise"
        x={strengths.map((_, i) => i + 1)}
        xLabel="Principal component"
        lines={lines}
        logY
        height={170}
      />
    </>
  );
}
