// What can be done with a region that the user has marked.
import { kinds } from '../../kinds/index.ts';
import { takeOffsetFrom } from '../corrections/choosing.ts';
import { fitAnew } from '../fitting.ts';
import { kindOf, type Work } from '../session.ts';
import type { Region } from '../settings.ts';
import { addKnownFromRegion } from './known-sources.ts';

export interface RegionAction {
  label: string;
  run(region: Region): void;
}

export function regionActions(now: Work): RegionAction[] {
  const { source, corrections } = kinds[kindOf(now)];
  return [
    { label: `This is one pure ${source}`, run: addKnownFromRegion },
    ...(corrections.includes('offset') ? [{ label: 'This is background', run: takeOffsetFrom }] : []),
    { label: 'Fit only here', run: (region) => fitAnew({ region }) },
  ];
}
