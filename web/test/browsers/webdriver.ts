// Starts a browser through its W3C WebDriver server. Playwright drives only its own builds of Firefox and WebKit.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { expect } from '@playwright/test';
import { findProgram, launchOptions } from '../../harness/browser.ts';

/** The folders that a browser keeps from one start to the next. */
export interface Folders {
  profile: string;
  downloads: string;
}

export interface Engine {
  /** The path of its WebDriver server, if that and the browser are installed. */
  driver: string | undefined;
  capabilities(folders: Folders): object;
  /** WebKit's driver opens only private windows, which keep nothing, and it cannot answer the dialog of a download. */
  isPrivate?: boolean;
}

const firefox = findProgram('firefox-esr', 'firefox');

/** No browser may make requests of its own: Chromium is told so by its flags, and Firefox reaches only localhost offline. */
export const engines: Record<string, Engine> = {
  chromium: {
    driver: findProgram('chromedriver'),
    capabilities: ({ profile, downloads }) => ({
      'goog:chromeOptions': {
        binary: launchOptions.executablePath,
        args: [
          ...launchOptions.args,
          '--headless',
          `--user-data-dir=${profile}`,
          // Chromium will not start as root with its sandbox.
          ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
        ],
        prefs: {
          'download.default_directory': downloads,
          'profile.default_content_setting_values.automatic_downloads': 1,
        },
      },
    }),
  },
  firefox: {
    driver: firefox && (findProgram('geckodriver') ?? ['.cache/geckodriver/bin/geckodriver'].find(existsSync)),
    capabilities: ({ profile, downloads }) => ({
      'moz:firefoxOptions': {
        binary: firefox,
        args: ['--headless', '--offline', '--profile', profile],
        prefs: {
          'browser.download.dir': downloads,
          'browser.download.folderList': 2,
          'browser.download.alwaysOpenPanel': false,
        },
      },
    }),
  },
  webkit: { driver: findProgram('WebKitWebDriver'), capabilities: () => ({}), isPrivate: true },
};

/** A running browser. */
export interface Session {
  /** Sends a command of the WebDriver standard, whose path is relative to the session's. */
  post<Value>(path: string, body?: object): Promise<Value>;
  /** Closes the browser as a user would, and then ends its driver. */
  quit(): Promise<void>;
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export async function startBrowser({ driver = '', capabilities }: Engine, folders: Folders): Promise<Session> {
  const port = await freePort();
  const server = spawn(driver, [`--port=${port}`], { stdio: 'ignore' });
  const ended = once(server, 'exit');
  async function send<Value>(method: string, path: string, body?: object): Promise<Value> {
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(`http://127.0.0.1:${port}/${path}`, { method, headers, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  }
  async function endDriver(): Promise<void> {
    server.kill();
    await ended;
  }
  try {
    await expect(() => send('GET', 'status')).toPass({ intervals: [50], timeout: 20_000 });
    const alwaysMatch = { unhandledPromptBehavior: 'ignore', ...capabilities(folders) };
    const { sessionId } = await send<{ sessionId: string }>('POST', 'session', { capabilities: { alwaysMatch } });
    return {
      post: (path, body = {}) => send('POST', `session/${sessionId}/${path}`, body),
      quit: () => send<void>('DELETE', `session/${sessionId}`).finally(endDriver),
    };
  } catch (error) {
    await endDriver();
    throw error;
  }
}
