// What the page stores. A change to these shapes needs a new version in migrations.ts.
import type { Model, Quality } from '../../lib/index.ts';
import type { RecordingPattern } from '../batch/recordings.ts';
import type { DisplayChoices } from '../viewer/choices.ts';
import type { Origin } from '../work/input.ts';
import type { Result } from '../work/result.ts';
import type { Settings } from '../work/settings.ts';

export interface StoredWork {
  origin: Origin;
  settings: Settings;
  result?: Result;
  /** The settings of a fit that had not ended. */
  unfinished?: Settings;
  display?: DisplayChoices;
}

/** The files are stored apart from this, since they are large and do not change. */
export interface WorkRecord extends Omit<StoredWork, 'origin'> {
  origin: Omit<Origin, 'files'>;
  bytes: number;
  time: number;
}

/** A model with what is needed to apply it to more files. */
export interface SavedModel {
  /** The same for the same model. */
  id: string;
  name: string;
  model: Model;
  pattern: RecordingPattern;
  /** How well it explained the data that it was fitted on. */
  quality: Quality;
  time: number;
}
