// What a user does in a real browser. Everything is found by the label that the page shows or announces.
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { type Upload, upload } from '../page/support.ts';
import { type Engine, type Folders, type Session, startBrowser } from './webdriver.ts';

/** The key under which WebDriver gives an element's id, and its codes for some keys. */
const elementKey = 'element-6066-11e4-a52e-4f735466cecf';
const [enterKey, controlKey] = ['\uE007', '\uE009'];

const patience = { intervals: [100], timeout: 60_000 };

const control = (label: string): string =>
  `//*[self::button or self::a or self::summary][normalize-space()="${label}" or @aria-label="${label}"][not(@disabled)]`;

const box = (label: string): string => `//input[@aria-label="${label}"]`;

export class User {
  readonly #engine: Engine;
  readonly #folders: Folders & { files: string };
  #session?: Session;

  /** `folder` holds the browser's profile, and the files that the user opens and downloads. */
  constructor(engine: Engine, folder: string) {
    this.#engine = engine;
    this.#folders = {
      profile: join(folder, 'profile'),
      downloads: join(folder, 'downloads'),
      files: join(folder, 'files'),
    };
  }

  async #post<Value>(path: string, body?: object): Promise<Value> {
    if (!this.#session) {
      for (const folder of Object.values(this.#folders)) await mkdir(folder, { recursive: true });
      this.#session = await startBrowser(this.#engine, this.#folders);
      await this.#session.post('window/rect', { width: 1400, height: 1000 });
    }
    return this.#session.post(path, body);
  }

  /** Acts on an element, as soon as it is there and nothing covers it. */
  async #actOn(xpath: string, action: string, body?: object): Promise<void> {
    await expect(async () => {
      const element = await this.#post<Record<string, string>>('element', { using: 'xpath', value: xpath });
      await this.#post(`element/${element[elementKey]}/${action}`, body);
    }).toPass(patience);
  }

  /** Opens an address, and starts the browser if it is not running. */
  async visit(url: string): Promise<void> {
    await this.#post('url', { url });
  }

  async quit(): Promise<void> {
    await this.#session?.quit();
    this.#session = undefined;
  }

  /** Quits the browser and opens the address in a new one. A private window would lose everything, so it only navigates. */
  async comeBackTo(url: string): Promise<void> {
    await (this.#engine.isPrivate ? this.visit('about:blank') : this.quit());
    await this.visit(url);
  }

  /** Runs a function in the page. */
  evaluate<Value>(script: (...args: never[]) => Value, ...args: unknown[]): Promise<Awaited<Value>> {
    return this.#post('execute/sync', { script: `return (${script})(...arguments)`, args });
  }

  click(label: string): Promise<void> {
    return this.#actOn(control(label), 'click');
  }

  /** Answers the page's question with OK. */
  agree(): Promise<void> {
    return this.#post('alert/accept');
  }

  /** Types over what a box holds, and presses Enter. */
  async enter(label: string, text: string): Promise<void> {
    // Control stays down to the end of a command, so selecting the old text is a command of its own.
    await this.#actOn(box(label), 'value', { text: `${controlKey}a` });
    await this.#actOn(box(label), 'value', { text: text + enterKey });
  }

  valueOf(label: string): Promise<string | undefined> {
    return this.evaluate((label) => document.querySelector<HTMLInputElement>(`[aria-label="${label}"]`)?.value, label);
  }

  text(): Promise<string> {
    return this.evaluate(() => document.body.textContent);
  }

  async sees(text: string): Promise<void> {
    await expect.poll(() => this.text(), patience).toContain(text);
  }

  /** Waits until there is a result and nothing more is being computed. It fails if the page reports an error. */
  async waitForResult(): Promise<void> {
    const state = () => {
      const isBusy =
        !document.querySelector('[aria-label=Export]') || document.querySelector('[aria-busy=true], progress');
      return document.querySelector('[role=alert]')?.textContent ?? (isBusy ? 'busy' : 'ready');
    };
    await expect.poll(() => this.evaluate(state), patience).not.toBe('busy');
    expect(await this.evaluate(() => document.querySelector('[role=alert]')?.textContent ?? '')).toBe('');
  }

  /** Writes files to the disk, unless they are there already, and gives them to the picker that a button opens. */
  async choose(label: string, files: Upload[]): Promise<void> {
    const pathOf = ({ name }: Upload): string => join(this.#folders.files, name);
    for (const file of files) if (!existsSync(pathOf(file))) await writeFile(pathOf(file), file.buffer);
    await this.#actOn(`${control(label)}/following-sibling::input`, 'value', { text: files.map(pathOf).join('\n') });
  }

  /** Deletes every file that was chosen, so that only the browser's own copies are left. */
  async deleteChosenFiles(): Promise<void> {
    for (const name of await readdir(this.#folders.files)) await rm(join(this.#folders.files, name));
  }

  /** Clicks a button, and returns the file that the browser then saves. */
  async download(label: string): Promise<Upload> {
    if (this.#engine.isPrivate) return this.#interceptDownload(label);
    const { downloads } = this.#folders;
    await this.click(label);
    let file: Upload | undefined;
    // Until a download is whole, it has a temporary name, and Firefox keeps an empty file under the final one.
    await expect(async () => {
      const names = await readdir(downloads);
      expect(names).toEqual([expect.not.stringMatching(/^\.|\.(part|crdownload)$/)]);
      file = upload(names[0], await readFile(join(downloads, names[0])));
      expect(file.buffer.length).toBeGreaterThan(0);
    }).toPass(patience);
    await rm(join(downloads, file.name));
    return file;
  }

  /** Takes the file from the page just before the browser would ask where to save it. */
  async #interceptDownload(label: string): Promise<Upload> {
    await this.evaluate(() => {
      const { createObjectURL } = URL;
      const { click } = HTMLAnchorElement.prototype;
      let content: Blob;
      URL.createObjectURL = (blob: Blob) => {
        content = blob;
        return createObjectURL(blob);
      };
      globalThis.intercepted = new Promise((resolve, reject) => {
        HTMLAnchorElement.prototype.click = function () {
          HTMLAnchorElement.prototype.click = click;
          URL.createObjectURL = createObjectURL;
          const reader = new FileReader();
          reader.onload = () => resolve([this.download, String(reader.result).split(',').at(-1)]);
          reader.onerror = () => reject(reader.error);
          reader.readAsDataURL(content);
        };
      });
    });
    await this.click(label);
    const [name, base64] = await this.evaluate(() => globalThis.intercepted);
    return upload(name, Buffer.from(base64, 'base64'));
  }
}
