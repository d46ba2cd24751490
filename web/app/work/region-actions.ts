// What can be done with a region that the user has marked.
import { kinds } from '../kinds/index.ts';
import { fitAnew } from './fitting.ts';
import { addKnownFromRegion } from './known-sources.ts';
import { kindOf, type Work } from './session.ts';
import type { Region } from './settings.ts';

export interface RegionAction {
  label: string;
  run(region: Region): void;
}

export function regionActions(now: Work): RegionAction[] {
  return [
    { label: `This is one pure ${kinds[kindOf(now)].source}`, run: addKnownFromRegion },
    { label: 'Fit only here', run: (region) => fitAnew({ region }) },
  ];
}
