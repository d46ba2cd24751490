// What an ND2 file's settings say about its loops and channels.
import { sizeOf } from '../../../signals.ts';
import { damaged, unsupported } from '../../bytes/refusals.ts';
import type { Dimension } from '../../data/metadata.ts';
import { type Channel, inMicrometres, tidy } from '../../data/microscope.ts';
import { lengthsOf } from '../../data/stack.ts';
import { spacing } from '../../data/units.ts';
import { withFiji } from '../unsupported.ts';
import type { Setting } from './chunks.ts';

export interface Loop extends Dimension {
  /** The names of stage positions. */
  labels?: string[];
}

const loopTypes = { none: 0, time: 1, position: 2, depth: 4, spectrum: 6, phases: 8 };

/** Nothing for a loop that makes no frames of its own. */
function loopOf(level: Setting): Loop | undefined {
  const settings = level.at('uLoopPars');
  const length = settings.number('uiCount');
  const period = (phase: Setting) => spacing(tidy(phase.number('dPeriod') / 1000), 's');
  switch (level.number('eType')) {
    case loopTypes.none:
    case loopTypes.spectrum:
      return undefined;
    case loopTypes.time:
      return { name: 'time', length, ...period(settings) };
    case loopTypes.depth: {
      const range = settings.number('dZHigh') - settings.number('dZLow');
      return { name: 'z', length, ...inMicrometres(settings.number('dZStep') || range / (length - 1)) };
    }
    case loopTypes.position: {
      const points = level.at('pItemValid').keep(settings.at('Points').children);
      const labels = points.map((point) => point.text('dPosName') || point.text('pPosName'));
      return { name: 'position', length: points.length || length, labels };
    }
    case loopTypes.phases: {
      const phases = settings.at('pPeriodValid').keep(settings.at('pPeriod').children);
      const total = phases.reduce((sum, phase) => sum + phase.number('uiCount'), 0);
      return { name: 'time', length: total, ...(phases.length === 1 && period(phases[0] as Setting)) };
    }
    default:
      return unsupported(`it is an ND2 file with a custom loop, of type ${level.number('eType')}. ${withFiji}`);
  }
}

/** The loops that the frames run through, outermost first. A run that was stopped is cut to its last whole round. */
export function loopsOf(experiment: Setting, frames: number): { loops: Loop[]; notes: string[] } {
  const loops: Loop[] = [];
  for (let level: Setting | undefined = experiment; level; level = level.at('ppNextLevelEx').children[0]) {
    const loop = loopOf(level);
    if (loop && loop.length > 0) loops.push(loop);
  }
  if (loops.length === 0) return { loops: [{ name: 'time', length: frames }], notes: [] };
  const planned = sizeOf(lengthsOf(loops));
  if (frames > planned) unsupported(`it is an ND2 file with more frames than its loops explain. ${withFiji}`);
  if (frames === 0) damaged('it has no frames');
  const recorded = loops.map((loop, i) => {
    const rounds = Math.floor(frames / sizeOf(lengthsOf(loops.slice(i + 1))));
    return { ...loop, length: Math.max(1, Math.min(loop.length, rounds)) };
  });
  const note = `${sizeOf(lengthsOf(recorded))} of the ${planned} planned frames are read. The recording stopped there.`;
  return { loops: recorded, notes: frames < planned ? [note] : [] };
}

function peakOf(spectrum: Setting): number {
  const points = spectrum.at('pPoint').children;
  const highest = points.reduce((most, point) => Math.max(most, point.number('dTValue')), 0);
  const peak = points.find((point) => point.number('dTValue') === highest);
  return peak?.number('dWavelength', peak.number('uiWavelength')) ?? 0;
}

const modalities = { fluorescence: 1, brightfield: 2 };

export function channelOf(plane: Setting): Channel {
  const filters = plane.at('pFilterPath', 'm_pFilter').children;
  const peaks = [plane.at('pFluorescentProbe'), ...filters].map((part) => peakOf(part.at('m_EmissionSpectrum')));
  const modality = plane.number('uiModalityMask') & (modalities.fluorescence | modalities.brightfield);
  return {
    name: plane.text('sDescription'),
    wavelength: peaks[0] || peaks[1],
    transmitted: modality === modalities.brightfield,
  };
}
