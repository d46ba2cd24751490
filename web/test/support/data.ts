import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { test } from '@playwright/test';

const folder = process.env.UNBLEND_DATA;

export const hasPublicData = !!folder && existsSync(folder);

/** The path of a file in the public data sets. Without them, the running test is skipped. */
export function publicData(...parts: string[]): string {
  test.skip(!hasPublicData, 'UNBLEND_DATA does not name the folder of public data sets');
  return resolve(folder ?? '', ...parts);
}
