import { expect } from '@playwright/test';

/** What an UnblendError with this code and such a message looks like. */
export const failure = (code: string, message: RegExp) => ({ code, message: expect.stringMatching(message) });
