// What an action cannot keep of the user's work. They are asked before any of it is set aside.
import { listed } from '../ui/format.ts';
import { droppedSources, editedSources } from './result.ts';
import { currentSettings, work } from './session.ts';
import type { Settings } from './settings.ts';

const settingNames = {
  loaded: 'the model',
  known: 'your controls',
  leaks: 'the leaks that you fixed',
  white: 'the white that you picked',
  corrections: 'the corrections that you chose',
  exclude: 'your choice of channels',
  excludeRanges: 'the ranges that you left out',
  skippedRanges: 'the ranges that you left out',
  region: 'the region to fit on',
  together: 'the further recordings',
  unimodal: 'unimodality',
  library: 'the library',
  colours: 'the colours of the other slide',
} satisfies Partial<Record<keyof Settings, string>>;

/** The names of the settings that the user has now, and that `kept` lacks or has otherwise. */
export function lostSettings(kept: Settings): string[] {
  const now = currentSettings();
  const keys = Object.keys(settingNames) as (keyof typeof settingNames)[];
  return keys
    .filter((key) => now[key] !== undefined && now[key] !== kept[key])
    .map((key) => settingNames[key] + (key === 'loaded' ? ` “${now.loaded?.name}”` : ''));
}

/** The names of the settings that some changes would remove or replace. */
export const lossesWith = (changes: Settings): string[] => lostSettings({ ...currentSettings(), ...changes });

/** The name of the edits of the mixing, if the user has made any. */
export function mixingEdits(): string[] {
  const result = work.value?.result;
  return result && editedSources(result).length > 0 ? ['your edits of the mixing'] : [];
}

/** The names of all that the user has done to the sources. */
export function sourceEdits(): string[] {
  const result = work.value?.result;
  return [
    ...mixingEdits(),
    ...(result?.edits.some(({ name }) => name) ? ['your names'] : []),
    ...(result && droppedSources(result).length > 0 ? ['your choice of what to drop'] : []),
  ];
}

/** Asks whether an action may set these things aside. It asks nothing if there are none. */
export const mayDiscard = (action: string, losses: string[]): boolean =>
  losses.length === 0 || confirm(`${action} sets aside ${listed([...new Set(losses)])}. Undo brings that back. Go on?`);
