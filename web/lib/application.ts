// The operations of the module that give channels under a model, in memory or from files.
import { toJson } from './client.ts';
import type { Model, Piecewise } from './generated/types.ts';
import type { Signals } from './signals.ts';

export interface Remix {
  /** The sources to leave out, counted from 0. */
  drop?: number[];
  /** A model with as many sources, in whose channels and colours the result is given. */
  as?: Model;
}

/** An operation and its request. All of it is JSON, so that later changes to the caller's objects do not reach it. */
export interface Application {
  operation: 'apply' | 'residual' | 'brightness' | 'remix';
  model: string;
  /** Only for 'remix'. */
  drop?: string;
  as?: string;
}

export const applicationOf = (operation: Application['operation'], model: Model): Application => ({
  operation,
  model: toJson(model, 'bad-model'),
});

export const remixOf = (model: Model, { drop = [], as }: Remix): Application => ({
  ...applicationOf('remix', model),
  drop: toJson(drop),
  as: as === undefined ? undefined : toJson(as, 'bad-model'),
});

/** The module's operation for `application`, and its request as one JSON text. */
export function orderOf({ operation, model, drop, as }: Application): { operation: string; request: string } {
  const request = operation === 'remix' ? `{"model":${model},"drop":${drop}${as ? `,"as":${as}` : ''}}` : model;
  return { operation, request };
}

/** `application` with its corrections as `plan` has measured them, so that every piece gets the same. */
export const withPlannedCorrections = (application: Application, { corrections }: Piecewise): Application => ({
  ...application,
  model: JSON.stringify({ ...JSON.parse(application.model), corrections }),
});

type Labels = Pick<Signals, 'names' | 'channelAxis'>;

/** The channels of a remix are the input's own, or those of the model whose colours it takes. */
export const remixedLabels = ({ names, channelAxis }: Labels, as: Model | undefined): Labels =>
  as ? { names: as.channels, channelAxis: as.channelAxis } : { names, channelAxis };
