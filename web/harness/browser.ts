import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** The first of these programs that is on the PATH. */
export function findProgram(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** How to launch the machine's own Chrome or Chromium, or else Playwright's, with no traffic of its own. */
export const launchOptions = {
  executablePath:
    process.env.UNBLEND_BROWSER ||
    findProgram('chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable') ||
    ['/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'].find(existsSync),
  args: ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'],
};
