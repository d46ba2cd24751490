// What an ND2 file's settings say about its loops and channels.
import { sizeOf } from '../../../signals.ts';
import { damaged, unsupported } from '../../bytes/refusals.ts';
import type { Dimension } from '../../data/metadata.ts';
import { type Channel, inMicrometres } from '../../data/microscope.ts';
import { lengthsOf } from '../../data/stack.ts';
import { spacing, tidy } from '../../data/units.ts';
import { withFiji } from '../unsupported.ts';
import type { Setting } from './setting.ts';

export interface Loop extends Dimension {
  /** The names of stage positions. */
  labels?: string[];
}

const loopTypes = { none: 0, time: 1, position: 2, depth: 4, spectrum: 6, custom: 7, phases: 8 };

/** Nothing for a loop that makes no frames of its own. */
function loopOf(level: Setting): Loop | undefined {
  const settings = level.at('uLoopPars').unwrapped;
  const length = settings.number('uiCount');
  // A run with no delay between its frames plans a period of 0, and records the mean one. Both are in milliseconds.
  const period = (phase: Setting) =>
    spacing(tidy((phase.number('dPeriod') || phase.number('dAvgPeriodDiff')) / 1000), 's');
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
      const [points, names] = [settings.at('Points').children, settings.at('pPosName').children];
      const nameAt = (i: number): string =>
        points[i]?.text('dPosName') || points[i]?.text('pPosName') || `${names[i]?.value ?? ''}`;
      // Older files list the positions' coordinates, and their names, apart.
      const listed = points.length > 0 ? points : settings.at('dPosX').children;
      const labels = level.at('pItemValid').keep(listed.map((_, i) => nameAt(i)));
      return { name: 'position', length: labels.length || length, labels };
    }
    case loopTypes.custom:
      return { name: 'step', length };
    case loopTypes.phases: {
      const phases = settings.at('pPeriodValid').keep(settings.at('pPeriod').children);
      const total = phases.reduce((sum, phase) => sum + phase.number('uiCount'), 0);
      return { name: 'time', length: total, ...(phases.length === 1 && period(phases[0] as Setting)) };
    }
    default:
      return unsupported(`it is an ND2 file with a loop of the rare type ${level.number('eType')}. ${withFiji}`);
  }
}

/** A level's loop and those within it. Where it offers several inner loops, the frames run through the longest. */
function nestedLoops(level: Setting): Loop[] {
  const own = loopOf(level);
  const choices = level.at('ppNextLevelEx').children.map(nestedLoops);
  const [inner = []] = choices.sort((a, b) => sizeOf(lengthsOf(b)) - sizeOf(lengthsOf(a)));
  return own && own.length > 0 ? [own, ...inner] : inner;
}

/** The loops that the frames run through, outermost first. A run that was stopped is cut to its last whole round. */
export function loopsOf(experiment: Setting, frames: number): { loops: Loop[]; notes: string[] } {
  const loops = nestedLoops(experiment);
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

/** Bits of a channel's modality. */
const modalities = { fluorescence: 1, brightfield: 2, transmissionDetector: 2 ** 24 };
/** Older files number the modality instead. These are brightfield, phase contrast and DIC. */
const transmittedModalities = [1, 6, 7];

function isTransmitted(plane: Setting): boolean {
  const mask = plane.number('uiModalityMask');
  if (mask === 0) return transmittedModalities.includes(plane.number('eModality'));
  const has = (bit: number): boolean => (mask & bit) !== 0;
  return has(modalities.transmissionDetector) || (has(modalities.brightfield) && !has(modalities.fluorescence));
}

export function channelOf(plane: Setting): Channel {
  const filters = plane.at('pFilterPath', 'm_pFilter').children;
  const peaks = [plane.at('pFluorescentProbe'), ...filters].map((part) => peakOf(part.at('m_EmissionSpectrum')));
  return {
    name: plane.text('sDescription'),
    wavelength: peaks[0] || peaks[1],
    transmitted: isTransmitted(plane),
  };
}
